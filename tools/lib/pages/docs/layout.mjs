// The HTML round a page of the docs: the sidebar, the outline, the neighbouring pages and the search.
import { escapeHtml } from './code.mjs';
import { addressOf, kindOf, REFERENCE } from './links.mjs';

/** @typedef {import('./contents.mjs').Entry} Entry
 * @typedef {import('./contents.mjs').Group} Group
 * @typedef {import('./markdown.mjs').Section} Section */

const icon = (/** @type {string} */ path) => `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${path}"/></svg>`;
const LENS = icon('M10.5 4a6.5 6.5 0 1 0 0 13a6.5 6.5 0 0 0 0-13zM15.5 15.5 20 20');
const LINES = icon('M4.5 7h15M4.5 12h15M4.5 17h15');
const FAVICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="2 2 20 20"><path fill="#00b8ff" d="M12 3.5c3.2 4 6 7.3 6 10.8a6 6 0 0 1-12 0c0-3.5 2.8-6.8 6-10.8z"/></svg>`;

const SEARCH = `<dialog id="search" aria-label="Search">
<form method="dialog">${LENS}<input type="search" role="combobox" aria-label="Search the docs" aria-controls="results" aria-expanded="false" aria-autocomplete="list" placeholder="An attribute, an option or a job" autocomplete="off" autocapitalize="off" spellcheck="false"><button>Close</button></form>
<div id="results" role="listbox" aria-label="Results" hidden></div>
<p role="status"></p>
</dialog>`;

/** @param {Group[]} groups
 * @param {string} current */
function sidebar(groups, current) {
  const item = (/** @type {Entry} */ { title, source }) =>
    `<li><a href="${addressOf(source)}"${source === current ? ' aria-current="page"' : ''}>${escapeHtml(title)}</a></li>`;
  const lists = groups.map(({ title, entries }) => `<p>${escapeHtml(title)}</p><ul>${entries.map(item).join('')}</ul>`);
  return `<nav id="pages" aria-label="Pages">${lists.join('\n')}</nav>`;
}

/** @param {Section[]} sections */
function outline(sections) {
  const items = sections.map(
    ({ id, level, heading }) => `<li class="level-${level}"><a href="#${id}">${escapeHtml(heading)}</a></li>`,
  );
  return `<nav id="outline" aria-label="On this page"><p>On this page</p><ul>${items.join('')}</ul></nav>`;
}

/** @param {Entry | undefined} entry
 * @param {string} rel
 * @param {string} word */
const neighbour = (entry, rel, word) =>
  entry
    ? `<a rel="${rel}" href="${addressOf(entry.source)}"><small>${word}</small> ${escapeHtml(entry.title)}</a>`
    : '';

/** @param {{ source: string, html: string, sections: Section[] }} page
 * @param {Group[]} groups */
export function layOut({ source, html, sections }, groups) {
  const entries = groups.flatMap((group) => group.entries);
  const at = entries.findIndex((entry) => entry.source === source);
  const group = groups.find((each) => each.entries.some((entry) => entry.source === source));
  const neighbours = neighbour(entries[at - 1], 'prev', 'Previous') + neighbour(entries[at + 1], 'next', 'Next');
  const outlined = sections.filter(({ level }) => level === 2 || level === 3);
  const toggle = (/** @type {string} */ id, /** @type {string} */ label) =>
    `<button type="button" aria-controls="${id}" aria-expanded="false">${label}</button>`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(sections[0]?.heading ?? source)} · Plash</title>
<meta name="description" content="${escapeHtml(entries[at]?.summary ?? 'The manual of Plash.')}">
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(FAVICON)}">
${kindOf(source) === 'page' ? `<link rel="alternate" type="text/markdown" href="${addressOf(source, 'md')}">` : ''}
<script src="../site/site.js"></script>
<link rel="stylesheet" href="../site/site.css">
<link rel="stylesheet" href="../site/docs.css">
<script defer src="../site/docs.js"></script>
</head>
<body>
<a class="skip" href="#page-text">Skip to the text</a>
<site-header current="docs"></site-header>
<div class="docs">
<aside aria-label="Contents and search">
<div class="finders">${toggle('pages', `${LINES}Pages`)}<button type="button" id="open-search" aria-keyshortcuts="/">${LENS}Search<kbd aria-hidden="true">/</kbd></button>${outlined.length ? toggle('outline', 'On this page') : ''}</div>
${sidebar(groups, source)}
</aside>
${outlined.length ? outline(outlined) : ''}
<main id="page-text"${source === REFERENCE ? ' class="reference"' : ''}>
${group ? `<p class="group">${escapeHtml(group.title)}</p>` : ''}
${html}
${at < 0 ? '' : `<nav class="neighbours" aria-label="Previous and next">${neighbours}</nav>`}
</main>
</div>
${SEARCH}
</body>
</html>
`;
}
