// The manual's table of contents, which docs/README.md holds, and llms.txt, which is made from it.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { root } from '../../run.mjs';
import { CONTENTS, nameOf, REFERENCE } from './links.mjs';

/** @typedef {{ title: string, source: string, summary: string }} Entry
 * @typedef {{ title: string, entries: Entry[] }} Group
 * @typedef {{ introduction: string, groups: Group[] }} Contents */

/** The pages that only the site lists. Each goes in the group of that title, or else in the last.
 * @type {[group: string, place: 'unshift' | 'push', Entry][]} */
const ADDED = [
  [
    'Reference',
    'unshift',
    {
      title: 'All members',
      source: REFERENCE,
      summary: 'Every attribute, property, method, event, slot and CSS property of the element.',
    },
  ],
  ['The project', 'push', { title: 'Changelog', source: 'CHANGELOG.md', summary: 'What each release changed.' }],
];

/** @returns {Contents} */
export function readContents() {
  const [opening = '', ...parts] = readFileSync(join(root, CONTENTS), 'utf8').replaceAll('\r\n', '\n').split(/^## /m);
  const groups = parts.map((part) => ({
    title: part.slice(0, part.indexOf('\n')),
    entries: [...part.matchAll(/^- \[(.+?)\]\((.+?\.md)\): (.+(?:\n +.+)*)/gm)].map(
      ([, title = '', path = '', summary = '']) => ({
        title,
        source: posix.join('docs', path),
        summary: summary.replace(/\s+/g, ' '),
      }),
    ),
  }));
  const listed = groups.flatMap(({ entries }) => entries.map(({ source }) => source));
  for (const [title, place, entry] of ADDED) {
    const group = groups.find((each) => each.title === title) ?? groups.at(-1);
    if (!listed.includes(entry.source)) group?.entries[place](entry);
  }
  const introduction = opening.split('\n\n')[1]?.replace(/\s+/g, ' ').trim() ?? '';
  return { introduction, groups: groups.filter(({ entries }) => entries.length) };
}

/** An index for language models, in the form that llmstxt.org gives. Its links start at the site's root.
 * @param {Contents} contents */
export function llmsText({ introduction, groups }) {
  const line = (/** @type {Entry} */ { title, source, summary }) =>
    `- [${title}](dist/docs/${nameOf(source)}.md): ${summary}\n`;
  const lists = groups.map(({ title, entries }) => `\n## ${title}\n\n${entries.map(line).join('')}`);
  return `# Plash\n\n> ${introduction}\n${lists.join('')}`;
}
