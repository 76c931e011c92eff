// The manual, as the tests that keep it true read it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../tools/lib/run.mjs';

const markdownIn = (folder) =>
  readdirSync(join(root, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => folder + name);

/** The text of each page, by its path in the checkout. */
export const pages = Object.fromEntries(
  [...markdownIn(''), ...markdownIn('docs/')].map((path) => [path, readFileSync(join(root, path), 'utf8')]),
);

const FENCED = /^ *```(\w*).*\n([\s\S]*?)^ *```/gm;

export const blocks = Object.entries(pages).flatMap(([page, text]) =>
  [...text.matchAll(FENCED)].map(({ 1: language, 2: code, index }) => {
    return { page, line: text.slice(0, index).split('\n').length, language, code };
  }),
);

/** Whether a page has `name` as a whole word of some code, inline or in a block. */
export function mentions(page, name) {
  const text = pages[page] ?? '';
  const code = [...(text.match(FENCED) ?? []), ...(text.replace(FENCED, '').match(/`[^`]+`/g) ?? [])].join('\n');
  return new RegExp(`(?<![\\w-])${name.replace(/[$.]/g, '\\$&')}(?![\\w-])`).test(code);
}
