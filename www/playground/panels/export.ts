// Handing code to the visitor: the clipboard, and Plash itself.
import { download, siteText } from '../dom.js';
import { showNotice } from '../messages.js';

/** The text of a one-file script. */
export const library = (script: string): Promise<string> => siteText(script, `text-of-${script}`);

export const downloadLibrary = (script: string): Promise<void> =>
  library(script).then(
    (text) => download(script, text, 'text/javascript'),
    (error) => showNotice('The download failed', error),
  );

/** Copies what `output` holds, and says on `button` how that went. */
export async function copy(output: HTMLTextAreaElement, button: HTMLElement): Promise<void> {
  output.select();
  // The clipboard API exists only on a secure page, which one on a local network is not.
  const done = await Promise.resolve()
    .then(() => navigator.clipboard.writeText(output.value))
    .then(
      () => true,
      () => document.execCommand('copy'),
    );
  button.textContent = done ? 'Copied' : 'Selected: copy it';
}
