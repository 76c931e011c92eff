// Turns a page of Markdown into HTML, and into the sections that the search and the page's outline list.
import Slugger from 'github-slugger';
import MarkdownIt from 'markdown-it';
import { codeBlock, escapeHtml } from './code.mjs';

/** @typedef {ReturnType<typeof markdown.parse>[number]} Token
 * @typedef {{ id: string, level: number, heading: string, text: string, terms: string[], markup: string }} Section
 *   `terms` are the names that its tables explain, and `markup` is its blocks of HTML. */

/** A table with a longer cell is prose, which a phone shows row under row. Any other scrolls sideways. */
const LONGEST_FIGURE = 60;

const markdown = new MarkdownIt();
const { rules } = markdown.renderer;
rules.fence = (tokens, at) => codeBlock(tokens[at]?.content ?? '', tokens[at]?.info.split(' ')[0] ?? '');
rules.table_close = () => '</table></div>\n';
rules.table_open = (tokens, at, options, _, renderer) =>
  `<div class="table" tabindex="0" role="group" aria-label="Table">${renderer.renderToken(tokens, at, options)}`;
rules.heading_close = (tokens, at) => {
  const { tag } = tokens[at] ?? {};
  const link = `<a class="anchor" href="#${tokens[at - 2]?.attrGet('id')}" aria-label="Link to this section"></a>`;
  return `${tag === 'h1' ? '' : link}</${tag}>\n`;
};
rules.code_inline = (tokens, at) => {
  const code = tokens[at]?.content ?? '';
  return `<code${code.length < 24 ? ' class="short"' : ''}>${escapeHtml(code)}</code>`;
};

/** @param {Token | undefined} inline */
const textOf = (inline) =>
  (inline?.children ?? [])
    .map(({ type, content }) => (type === 'softbreak' ? ' ' : type === 'image' ? '' : content))
    .join('');

/** Gives each cell its column's heading, for a phone to show beside it.
 * @param {Token[]} tokens from the table's start on */
function labelTable(tokens) {
  const table = tokens.slice(
    0,
    tokens.findIndex(({ type }) => type === 'table_close'),
  );
  const cellsOf = (/** @type {string} */ type) =>
    table.flatMap((token, at) => (token.type === type ? { token, text: textOf(table[at + 1]) } : []));
  const [headings, cells] = [cellsOf('th_open'), cellsOf('td_open')];
  // An empty corner heads nothing.
  table.forEach((token, at) => {
    if (token.type === 'th_open' && !table[at + 1]?.content)
      for (const end of [token, table[at + 2]]) Object.assign(end ?? {}, { tag: 'td' });
  });
  if (!cells.some(({ text }) => text.length > LONGEST_FIGURE)) return;
  table[0]?.attrSet('class', 'prose');
  if (headings.length < 3) return;
  for (const [at, { token }] of cells.entries())
    token.attrSet('data-label', headings[at % headings.length]?.text ?? '');
}

/** @param {string} text
 * @param {(link: string) => string} relink
 * @param {(heading: string, above: Section[]) => string} [slugOf] what a heading's anchor is made from */
export function renderMarkdown(text, relink, slugOf = (heading) => heading) {
  const tokens = markdown.parse(text, {});
  // The anchors are those that GitHub gives, so that a link works in both places.
  const slugger = new Slugger();
  /** @type {Section[]} */
  const sections = [];
  tokens.forEach((token, at) => {
    const section = sections.at(-1);
    if (token.type === 'table_open') labelTable(tokens.slice(at));
    if (token.type === 'heading_open') {
      const heading = textOf(tokens[at + 1]);
      const level = Number(token.tag[1]);
      const id = slugger.slug(
        slugOf(
          heading,
          sections.filter((above) => above.level < level),
        ),
      );
      token.attrSet('id', id);
      sections.push({ id, level, heading, text: '', terms: [], markup: '' });
    }
    for (const child of token.children ?? []) {
      const attribute = { link_open: 'href', image: 'src' }[child.type];
      if (attribute) child.attrSet(attribute, relink(`${child.attrGet(attribute)}`));
      if (/\/plash[\w-]*\.js$/.test(`${child.attrGet('href')}`)) child.attrSet('download', '');
      if (child.type === 'code_inline' && tokens[at - 2]?.type === 'tr_open') section?.terms.push(child.content);
    }
    if (section && token.type === 'fence' && token.info === 'html') section.markup += token.content;
    const isBody = token.type === 'inline' && !['heading_open', 'th_open'].includes(tokens[at - 1]?.type ?? '');
    if (section && isBody) section.text += `${textOf(token)} `;
  });
  return { html: markdown.renderer.render(tokens, markdown.options, {}), sections };
}

/** The same Markdown with other links. Code stays as it is.
 * @param {string} text
 * @param {(link: string) => string} relink */
export const relinkMarkdown = (text, relink) =>
  text.replace(/(`+)[\s\S]*?\1|\]\(([^)\s]+)\)/g, (whole, _, link) => (link ? `](${relink(link)})` : whole));
