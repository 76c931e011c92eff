// A block of code as HTML. www/docs/snippets/ brings it to life.
import hljs from 'highlight.js';
import MarkdownIt from 'markdown-it';

export const { escapeHtml } = new MarkdownIt().utils;

/** @type {Record<string, string>} */
const GRAMMARS = { vue: 'html', svelte: 'html' };
/** Room above and below a fluid of a stated height. */
const MARGIN = 32;
/** Room for a caption or a control beside it. */
const LINE = 40;

/** @param {string} code
 * @param {string} name of the language */
function highlight(code, name) {
  const language = GRAMMARS[name] ?? name;
  return hljs.getLanguage(language) ? hljs.highlight(code, { language }).value : escapeHtml(code);
}

/** How a block runs: as a `page`, as a `scene`, or against the `core`.
 * Any other needs a build step or Node, or is no program.
 * @param {string} code
 * @param {string} language */
function snippetKind(code, language) {
  if (language === 'html') return 'page';
  if (language === 'json') return /"engine"\s*:/.test(code) ? 'scene' : undefined;
  const imported = [...code.matchAll(/^import [^'"]*['"](.+?)['"]/gm)].map(([, name = '']) => name);
  return language === 'js' && imported.join() === 'plash/core' ? 'core' : undefined;
}

/** The place where a snippet runs. It has its size from the start, so that the text does not jump.
 * @param {string} code */
function stage(code) {
  const tags = code.match(/^<plash-fluid[^>]*>/gm) ?? [];
  const heights = tags.map((tag) => Number(/[" ]height: *(\d+)px/.exec(tag)?.[1]));
  if (!tags.length || !heights.every(Boolean)) return '<div class="stage"></div>';
  const lines = code.match(/^<(p|label|button)\b/gm)?.length ?? 0;
  const height = heights.reduce((sum, each) => sum + each + MARGIN, MARGIN + lines * LINE);
  return `<div class="stage" style="height: ${height}px"></div>`;
}

/** @param {string} text
 * @param {string} language */
export function codeBlock(text, language) {
  const code = text.trimEnd();
  const kind = snippetKind(code, language);
  return `<div class="snippet" data-language="${escapeHtml(language)}"${kind ? ` data-kind="${kind}"` : ''}>
${kind ? stage(code) : ''}<div class="tools"></div><pre><code>${highlight(code, language)}</code></pre></div>\n`;
}
