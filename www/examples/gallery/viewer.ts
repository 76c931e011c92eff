// Works the buttons of the page that shows an example with its source.
const find = (id: string) => document.getElementById(id) as HTMLElement;
const [toggle, pane, copy] = [find('show-source'), find('source'), find('copy')];
/** The listing abbreviates a photo, so the whole file is kept beside it. */
const source: string = JSON.parse(find('whole-source').textContent);
const NOTICE_MS = 2000;

function showSource(isShown: boolean): void {
  pane.hidden = !isShown;
  toggle.setAttribute('aria-expanded', `${isShown}`);
}

toggle.addEventListener('click', () => showSource(Boolean(pane.hidden)));

copy.addEventListener('click', async () => {
  try {
    await navigator.clipboard.writeText(source);
    copy.textContent = 'Copied';
    setTimeout(() => copy.replaceChildren('Copy'), NOTICE_MS);
  } catch {
    // A page that is not secure has no clipboard.
    showSource(true);
    find('notice').textContent = 'This browser did not let the page copy, so download the file instead.';
  }
});

// A page that was opened from disk would show a linked file, and not save it.
find('download').setAttribute('href', URL.createObjectURL(new Blob([source], { type: 'text/html' })));

export {};
