// Runs HTML in a frame of its own, where `position: fixed` and selectors mean what they would in an empty page.
import { loadGlobal, make, siteAddress } from '../page.js';
import { PLASH_SCRIPT } from './as-html.js';
import { messageOf, type Output, printed, type Runner } from './program.js';

/** A stage grows to hold its snippet. One that is taller than this is meant to scroll. */
const TALLEST = 560;
const LOGO = `<svg xmlns="http://www.w3.org/2000/svg" width="240" height="240" viewBox="2 2 20 20"><linearGradient id="a" x2="0" y2="1"><stop stop-color="#00b8ff"/><stop offset="1" stop-color="#7048ff"/></linearGradient><path fill="url(#a)" d="M12 3.5c3.2 4 6 7.3 6 10.8a6 6 0 0 1-12 0c0-3.5 2.8-6.8 6-10.8z"/></svg>`;

/** Puts the site's files in place of those that a snippet takes to be the reader's own. */
async function withSiteFiles(markup: string): Promise<string> {
  // A page that was opened from disk may show a photo from there, but not read it.
  const photo = location.protocol === 'file:' && (await loadGlobal<string>('dist/site/photo.js', 'plashPhoto'));
  const files: Record<string, string> = {
    'photo.jpg': photo || siteAddress('www/examples/photo.jpg'),
    'logo.png': `data:image/svg+xml;base64,${btoa(LOGO)}`,
  };
  return markup
    .replace(PLASH_SCRIPT, '')
    .replace(/(?<=^|["'(])(?:\.?\/[\w/]*\/|\.?\/)?(\w+\.\w+)(?=["')])/g, (whole, name: string) => files[name] ?? whole)
    .replaceAll('https://example.com/plash/', siteAddress(''));
}

/** It centres the snippet, in the site's theme. Any rule of the snippet's own outranks these. */
function frameStyle(stage: HTMLElement): string {
  const { color, colorScheme, fontFamily } = getComputedStyle(stage);
  return `:where(html) { color: ${color}; color-scheme: ${colorScheme}; font-family: ${fontFamily}; }
:where(body) { display: grid; grid-template-columns: 100%; justify-items: center; align-content: center; gap: 12px; box-sizing: border-box; min-height: 100vh; margin: 0; }
:where(body:has(> :is(p, button, label))) { padding-block: 20px 8px; }
:where(body > div:has(plash-fluid)) { width: calc(100% - 64px); }
:where(body > :is(plash-fluid, header, section, iframe)) { box-sizing: border-box; width: 100%; }
:where(body > header:only-of-type:first-child:has(> plash-fluid)) { min-height: 100vh; align-content: center; }
:where(body > plash-fluid[style*="height"]:not([style*="width"], [style*="position"])) { width: calc(100% - 64px); }
:where(body > iframe) { height: 100vh; border: 0; color-scheme: light; }
:where(body > p:empty) { display: none; }
:where(body > :is(h1, p)) { margin: 12px; text-align: center; }
:where(img, video) { max-width: 100%; }
:where(button, input:not([type])) { padding: 8px 16px; font: inherit; }`;
}

/** Passes on what the frame prints and what goes wrong in it, and keeps its links from leading away. */
function watch(view: Window & typeof globalThis, output: Output): void {
  const onError = (event: Event): void => {
    const address = (event.target as Element).getAttribute?.('src');
    output.fail((event as ErrorEvent).message ?? `${address ?? 'A file'} could not be loaded.`);
    event.preventDefault();
  };
  view.addEventListener('error', onError, true);
  view.addEventListener('unhandledrejection', (event) => {
    output.fail(messageOf(event.reason));
    event.preventDefault();
  });
  view.console.log = view.console.info = view.console.warn = (...values) => output.print(printed(values));
  view.console.error = (...values) => output.fail(printed(values));
  view.addEventListener('submit', (event) => event.preventDefault());
  view.addEventListener('click', (event) => {
    const link = (event.target as Element).closest?.('a[href]:not([download])');
    if (!link || event.defaultPrevented) return;
    event.preventDefault();
    output.print(`The link to ${link.getAttribute('href')} was clicked.`);
  });
}

export const runInFrame: Runner = async (markup, stage, output, signal) => {
  const body = await withSiteFiles(markup);
  if (signal.aborted) return;
  const srcdoc = `<!doctype html><html lang="en"><title>Result</title><style>${frameStyle(stage)}</style>
<script>frameElement.dispatchEvent(new Event('open'))</script>
<script src="${siteAddress('dist/plash.js')}"></script><body>${body}`;
  const frame = make('iframe', { title: stage.dataset.title, srcdoc });
  frame.addEventListener('open', () => watch(frame.contentWindow as Window & typeof globalThis, output));
  frame.addEventListener('load', () => {
    const needed = frame.contentDocument?.body.offsetHeight ?? 0;
    if (needed > stage.offsetHeight + 1 && needed < TALLEST) stage.style.height = `${needed}px`;
  });
  stage.append(frame);
  signal.addEventListener('abort', () => frame.remove());
};
