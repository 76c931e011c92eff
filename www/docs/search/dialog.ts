// The search's dialog: a field, and a list of results that the arrow keys move through.
import { loadGlobal, make } from '../page.js';
import { type Entry, type Match, searcherOf } from './ranking.js';

const dialog = document.getElementById('search') as HTMLDialogElement;
const field = dialog.querySelector('input') as HTMLInputElement;
const list = document.getElementById('results') as HTMLElement;
const status = dialog.querySelector('[role="status"]') as HTMLElement;
let searcher: Promise<(query: string) => Match[]> | undefined;
let selected = 0;

/** The text round the first word that matched, with the matches marked. Words hold only letters and digits. */
function excerpt({ entry: { text }, words }: Match): (Node | string)[] {
  if (!words.length) return [text];
  const pattern = new RegExp(`\\b(${words.join('|')})\\b`, 'i');
  const start = text.lastIndexOf(' ', text.search(pattern) - 40) + 1;
  const parts = `${start ? '… ' : ''}${text.slice(start, start + 240)}`.split(pattern);
  return parts.map((part, at) => (at % 2 ? make('mark', {}, part) : part));
}

function result(match: Match, at: number): HTMLElement {
  const { address, heading, kind, page } = match.entry;
  const place = make('small', {}, kind ?? (page === heading ? '' : page));
  const parts = [make(kind ? 'code' : 'strong', {}, heading), ' ', place, make('span', {}, ...excerpt(match))];
  const link = make('a', { id: `result-${at}`, href: address, tabIndex: -1 }, ...parts);
  link.setAttribute('role', 'option');
  return link;
}

function select(at: number): void {
  const options = [...list.children];
  selected = (at + options.length) % options.length;
  for (const option of options) option.setAttribute('aria-selected', `${option === options[selected]}`);
  field.setAttribute('aria-activedescendant', options[selected]?.id ?? '');
  options[selected]?.scrollIntoView({ block: 'nearest' });
}

async function showResults(): Promise<void> {
  searcher ??= loadGlobal<Entry[]>('dist/docs/search-entries.js', 'plashSearchEntries').then(searcherOf);
  try {
    const search = await searcher;
    const query = field.value.trim();
    const matches = search(query);
    list.replaceChildren(...matches.map(result));
    list.hidden = !matches.length;
    field.setAttribute('aria-expanded', `${!list.hidden}`);
    status.textContent = query && list.hidden ? `Nothing was found for “${query}”.` : '';
    select(0);
  } catch (error) {
    searcher = undefined;
    status.textContent = (error as Error).message;
  }
}

function open(): void {
  if (!dialog.open) dialog.showModal();
  field.select();
  void showResults();
}

export function workSearch(): void {
  document.getElementById('open-search')?.addEventListener('click', open);
  addEventListener('keydown', (event) => {
    const isTyping = (event.target as HTMLElement).isContentEditable || event.target === field;
    if (event.ctrlKey || event.metaKey ? event.key !== 'k' : event.key !== '/' || isTyping) return;
    event.preventDefault();
    open();
  });
  field.addEventListener('input', showResults);
  field.addEventListener('keydown', (event) => {
    const actions: Record<string, () => void> = {
      ArrowDown: () => select(selected + 1),
      ArrowUp: () => select(selected - 1),
      // The entries may still be on their way.
      Enter: () =>
        searcher?.then(
          () => (list.children[selected] as HTMLElement | undefined)?.click(),
          () => {},
        ),
      Escape: () => dialog.close(),
    };
    if (event.isComposing || !actions[event.key]) return;
    event.preventDefault();
    actions[event.key]?.();
  });
  dialog.addEventListener('click', ({ target }) => {
    if (target === dialog || (target as Element).closest('a')) dialog.close();
  });
}
