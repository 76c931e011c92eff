// The buttons that copy a block of code.
import { make } from '../page.js';

const SHOWN_MS = 1500;

/** `navigator.clipboard` is missing where the site is served without TLS, as to a phone on the same network. */
async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const fill = (event: ClipboardEvent): void => {
      event.clipboardData?.setData('text/plain', text);
      event.preventDefault();
    };
    addEventListener('copy', fill);
    const isCopied = document.execCommand('copy');
    removeEventListener('copy', fill);
    return isCopied;
  }
}

/** A button for each form of the code, by the form's name. */
export function copyButtons(forms: Record<string, () => string>): HTMLElement {
  const status = make('span', {}, 'Copy as');
  status.setAttribute('role', 'status');
  let timer = 0;
  const buttons = Object.entries(forms).map(([name, write]) => {
    const onclick = async (): Promise<void> => {
      status.textContent = (await copy(write())) ? 'Copied' : 'The browser refused';
      clearTimeout(timer);
      timer = setTimeout(() => status.replaceChildren('Copy as'), SHOWN_MS);
    };
    const button = make('button', { type: 'button', onclick }, name);
    button.setAttribute('aria-label', `Copy as ${name}`);
    return button;
  });
  return make('div', { className: 'copy' }, status, ...buttons);
}
