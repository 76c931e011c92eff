// A block of code. One that can run does so while it is in view, and again after each edit.
import { make } from '../page.js';
import { asHtml, markupOf } from './as-html.js';
import { asReact } from './as-react.js';
import { copyButtons } from './copying.js';
import { runAgainstCore } from './core.js';
import { makeEditable } from './editor.js';
import { runInFrame } from './frame.js';
import { type Kind, messageOf, type Output } from './program.js';

const NAMES: Record<string, string> = {
  css: 'CSS',
  html: 'HTML',
  js: 'JS',
  json: 'JSON',
  jsx: 'React',
  rust: 'Rust',
  sh: 'shell',
  svelte: 'Svelte',
  ts: 'TypeScript',
  tsx: 'React',
  vue: 'Vue',
};
const TYPING_PAUSE_MS = 500;
/** A snippet that is only scrolled past never starts. */
const GLIMPSE_MS = 80;
const MOST_LINES = 6;
let count = 0;

/** What a run prints and what goes wrong in it, under its picture. */
function outputAfter(stage: HTMLElement): Output & { clear(): void } {
  const [lines, errors] = [make('div', { className: 'printed' }), make('div', { className: 'errors' })];
  errors.setAttribute('role', 'alert');
  stage.after(lines, errors);
  const add = (list: HTMLElement, text: string): void => {
    list.append(make('div', {}, text));
    if (list.children.length > MOST_LINES) list.firstChild?.remove();
  };
  return {
    print: (line) => add(lines, line),
    fail(message) {
      // One mistake can be both an event and a rejection.
      if (![...errors.children].some(({ textContent }) => textContent === message)) add(errors, message);
    },
    clear() {
      for (const list of [lines, errors]) list.replaceChildren();
    },
  };
}

/** Gives the controls of a snippet that runs. */
function bringToLife(stage: HTMLElement, code: HTMLElement, kind: Kind, language: string): HTMLElement[] {
  const original = code.textContent ?? '';
  const output = outputAfter(stage);
  let text = original;
  let [isInView, isStopped, timer] = [false, false, 0];
  let run: AbortController | undefined;
  stage.dataset.title = `Result of snippet ${++count}`;

  const restart = async (): Promise<void> => {
    clearTimeout(timer);
    run?.abort();
    if (!isInView || isStopped) return;
    run = new AbortController();
    output.clear();
    try {
      if (kind === 'core') await runAgainstCore(text, stage, output, run.signal);
      else await runInFrame(markupOf(kind, text), stage, output, run.signal);
    } catch (error) {
      output.fail(messageOf(error));
    }
  };
  const restartIn = (delay: number): void => {
    clearTimeout(timer);
    timer = setTimeout(restart, delay);
  };
  const setStopped = (value: boolean): void => {
    isStopped = value;
    toggle.textContent = isStopped ? 'Run' : 'Stop';
  };

  const toggle = make('button', { type: 'button' }, 'Stop');
  toggle.addEventListener('click', () => {
    setStopped(!isStopped);
    void restart();
  });
  const hint = make('span', { className: 'hint' }, 'Edit the code below');
  const reset = make('button', { type: 'button', hidden: true }, 'Reset');
  const replaceCode = makeEditable(code, language, () => {
    if (text === code.textContent) return;
    text = code.textContent ?? '';
    reset.hidden = text === original;
    hint.hidden = !reset.hidden;
    setStopped(false);
    restartIn(TYPING_PAUSE_MS);
  });
  reset.addEventListener('click', () => {
    toggle.focus();
    replaceCode(original);
  });

  new IntersectionObserver((entries) => {
    isInView = Boolean(entries.at(-1)?.isIntersecting);
    restartIn(isInView ? GLIMPSE_MS : 0);
  }).observe(stage.parentElement as HTMLElement);
  // A frame takes the theme's colours as it starts.
  let { theme } = document.documentElement.dataset;
  new MutationObserver(() => {
    if (theme !== document.documentElement.dataset.theme) void restart();
    ({ theme } = document.documentElement.dataset);
  }).observe(document.documentElement, { attributeFilter: ['data-theme'] });
  return [toggle, reset, hint];
}

export function workSnippet(block: HTMLElement): void {
  const { language = '', kind } = block.dataset as { language?: string; kind?: Kind };
  const [stage, tools, code] = ['.stage', '.tools', 'code'].map((part) => block.querySelector(part)) as [
    HTMLElement,
    HTMLElement,
    HTMLElement,
  ];
  const text = (): string => code.textContent ?? '';
  const forms = { [NAMES[language] ?? 'text']: text };
  if (kind) {
    Object.assign(forms, { HTML: () => asHtml(kind, text()), React: () => asReact(kind, text()) });
    tools.append(...bringToLife(stage, code, kind, language));
  }
  tools.append(copyButtons(forms));
}
