// Finds the sections of the docs that best answer a query.
import MiniSearch from 'minisearch';

/** A section, as tools/lib/pages/docs/index.mjs writes it. */
export interface Entry {
  address: string;
  page: string;
  heading: string;
  text: string;
  /** The names that its tables explain. */
  terms: string;
  /** For a member of the element, what it is: `attribute`, `event` and so on. */
  kind?: string;
}

export interface Match {
  entry: Entry;
  /** The words of it that matched. */
  words: string[];
}

const MOST_MATCHES = 12;

/** `pointer-ignore`, `pointerIgnore` and `pointer ignore` are one name. */
const plain = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');

export function searcherOf(entries: Entry[]): (query: string) => Match[] {
  const index = new MiniSearch({
    fields: ['heading', 'terms', 'page', 'text'],
    tokenize: (text) => text.split(/[^\p{L}\p{N}]+/u),
    searchOptions: { boost: { heading: 5, terms: 4, page: 2 }, prefix: true },
  });
  index.addAll(entries.map((entry, id) => ({ ...entry, id })));
  return (query) => {
    // Whoever types a member's name wants its own entry, however often other pages use the word.
    const named = entries.filter(({ kind, heading }) => kind && plain(heading) === plain(query));
    const withAll = index.search(query, { combineWith: 'AND' });
    const others = (withAll.length ? withAll : index.search(query, { fuzzy: 0.2 }))
      .map(({ id, terms }) => ({ entry: entries[id] as Entry, words: terms }))
      .filter(({ entry }) => !named.includes(entry));
    return [...named.map((entry) => ({ entry, words: [] })), ...others].slice(0, MOST_MATCHES);
  };
}
