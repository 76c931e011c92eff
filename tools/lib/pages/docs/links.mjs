// Where each file of the checkout stands on the site. The docs' own files all stand in dist/docs/.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { root } from '../../run.mjs';

export const CONTENTS = 'docs/README.md';
/** It is made from the manifest, and is no file of the checkout. */
export const REFERENCE = 'docs/reference.md';
export const START = existsSync(join(root, 'docs/start.md')) ? 'docs/start.md' : 'README.md';

/** What a file of the checkout is to the site: a page of the docs, a picture in one, a file that the site has anyway,
 * or source code, which gets a page that shows it.
 * @param {string} path */
export function kindOf(path) {
  if (path.endsWith('.md')) return 'page';
  if (/^([\w-]+\.html$|dist\/|www\/examples(\/|$))/.test(path)) return 'site';
  return /\.(svg|webp|png|jpg|gif)$/.test(path) ? 'picture' : 'source';
}

/** @param {string} path of a page or of source code */
export function nameOf(path) {
  if (path === START) return 'index';
  if (path === CONTENTS) return 'contents';
  if (kindOf(path) === 'source') return `source-${path.replace(/\W+/g, '-')}`;
  return path
    .replace(/^docs\/|\.md$/g, '')
    .replaceAll('/', '-')
    .toLowerCase();
}

/** The way to a file from dist/docs/.
 * @param {string} path
 * @param {'html' | 'md'} format of the pages */
export function addressOf(path, format = 'html') {
  const kind = kindOf(path);
  if (kind === 'picture') return path.replace(/^docs\//, '');
  // An example is shown with its source.
  if (/^www\/examples\/(?!index)[\w-]+\.html$/.test(path)) return `../examples/${posix.basename(path)}`;
  if (kind === 'site') return `../../${path}${posix.extname(path) ? '' : '/index.html'}`;
  return `${nameOf(path)}.${kind === 'page' ? format : 'html'}`;
}

/** Turns a link of the page `from` into one that works on the site.
 * @param {string} link
 * @param {string} from
 * @param {Set<string>} linked gains the file that the link names
 * @param {'html' | 'md'} [format] */
export function relink(link, from, linked, format) {
  if (/^(#|\/\/|[a-z]+:)/.test(link)) return link;
  const [, file = '', fragment] = /^([^#?]*)(.*)$/.exec(link) ?? [];
  const path = posix.join(posix.dirname(from), decodeURI(file)).replace(/\/$/, '');
  linked.add(path);
  return addressOf(path, format) + fragment;
}
