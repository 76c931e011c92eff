// Makes a block of code editable.
import { CodeJar } from 'codejar';
import hljs from 'highlight.js/lib/core';
import css from 'highlight.js/lib/languages/css';
import javascript from 'highlight.js/lib/languages/javascript';
import json from 'highlight.js/lib/languages/json';
import xml from 'highlight.js/lib/languages/xml';

const HIGHLIGHT_DELAY_MS = 200;

for (const [name, grammar] of Object.entries({ css, javascript, json, xml })) hljs.registerLanguage(name, grammar);

/** Gives a function that replaces the code. `onEdit` may also be called when nothing has changed. */
export function makeEditable(code: HTMLElement, language: string, onEdit: () => void): (text: string) => void {
  const highlight = (): void => {
    code.innerHTML = hljs.highlight(code.textContent ?? '', { language }).value;
  };
  // Tab is left to move the focus, so that the keyboard is never trapped.
  const jar = CodeJar(code, highlight, { tab: '  ', catchTab: false, addClosing: false });
  const attributes = {
    role: 'textbox',
    'aria-multiline': 'true',
    'aria-label': 'Code',
    autocapitalize: 'off',
    autocorrect: 'off',
  };
  for (const [name, value] of Object.entries(attributes)) code.setAttribute(name, value);
  jar.onUpdate(onEdit);
  let timer = 0;
  // CodeJar hears only keys and the clipboard, and so would miss dictated or dropped text.
  code.addEventListener('input', (event) => {
    onEdit();
    clearTimeout(timer);
    if ((event as InputEvent).isComposing) return;
    timer = setTimeout(() => {
      const caret = document.activeElement === code && jar.save();
      highlight();
      if (caret) jar.restore(caret);
    }, HIGHLIGHT_DELAY_MS);
  });
  return (text) => jar.updateCode(text);
}
