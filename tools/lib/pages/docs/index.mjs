// Builds the docs into dist/docs/: a page for each file of Markdown, and whatever else those link to.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { extname, join, posix } from 'node:path';
import { build } from 'esbuild';
import { SHARED } from '../../bundle.mjs';
import { progress, root } from '../../run.mjs';
import { llmsText, readContents } from './contents.mjs';
import { layOut } from './layout.mjs';
import { addressOf, kindOf, REFERENCE, relink } from './links.mjs';
import { relinkMarkdown, renderMarkdown } from './markdown.mjs';
import { memberKind, referenceMarkdown, referenceSlug } from './reference.mjs';

const folder = join(root, 'dist/docs');

/** The Markdown of a page. Source code is one block of it, and a folder is a list of links.
 * @param {string} source */
function markdownOf(source) {
  const path = join(root, source);
  if (statSync(path).isDirectory()) {
    const links = readdirSync(path).map((name) => `- [\`${name}\`](${posix.basename(source)}/${name})\n`);
    return `# \`${source}\`\n\n${links.join('')}`;
  }
  const text = readFileSync(path, 'utf8');
  if (kindOf(source) === 'page') return text;
  // In capitals, a language is coloured but does not run.
  return `# \`${source}\`\n\n~~~~~~${extname(source).slice(1).toUpperCase()}\n${text}\n~~~~~~\n`;
}

/** What the search knows of a page, as www/docs/search/ranking.ts reads it.
 * @param {string} source
 * @param {import('./markdown.mjs').Section[]} sections */
function searchEntries(source, sections) {
  return sections.map(({ id, level, heading, text, terms }, at) => ({
    address: addressOf(source) + (level === 1 ? '' : `#${id}`),
    page: sections[0]?.heading,
    heading,
    text: text.trim(),
    terms: terms.join(' '),
    kind: source === REFERENCE ? memberKind(sections.slice(0, at).filter((above) => above.level < level)) : undefined,
  }));
}

function bundleScripts() {
  const licences = ['codejar/LICENSE', 'highlight.js/LICENSE', 'minisearch/LICENSE.txt'].map(
    (file) => `${posix.dirname(file)}:\n${readFileSync(join(root, 'node_modules', file), 'utf8').trim()}`,
  );
  return build({
    ...SHARED,
    entryPoints: [
      { in: 'www/docs/main.ts', out: 'docs' },
      { in: 'www/docs/styles/index.css', out: 'docs' },
      { in: 'www/docs/snippets/core-worker.ts', out: 'docs-worker' },
    ],
    outdir: 'dist/site',
    format: 'iife',
    footer: { js: `/*! The docs' scripts include these libraries.\n\n${licences.join('\n\n')}\n*/` },
  });
}

export async function buildDocs() {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const contents = readContents();
  const listed = contents.groups.flatMap(({ entries }) => entries.map(({ source }) => source));
  const manual = readdirSync(join(root, 'docs')).filter((name) => name.endsWith('.md'));
  // It grows while it is read, as links are found.
  const linked = new Set(['README.md', ...listed, ...manual.map((name) => `docs/${name}`)]);
  /** @type {Map<string, import('./markdown.mjs').Section[]>} */
  const sectionsOf = new Map();

  const writePage = (/** @type {string} */ source, /** @type {string} */ text) => {
    const slugOf = source === REFERENCE ? referenceSlug : undefined;
    const page = renderMarkdown(text, (link) => relink(link, source, linked), slugOf);
    sectionsOf.set(source, page.sections);
    writeFileSync(join(folder, addressOf(source)), layOut({ source, ...page }, contents.groups));
    if (kindOf(source) !== 'page') return;
    const copy = relinkMarkdown(text, (link) => relink(link, source, linked, 'md'));
    writeFileSync(join(folder, addressOf(source, 'md')), copy);
  };
  for (const source of linked) {
    if (source === REFERENCE || kindOf(source) === 'site') continue;
    if (source.startsWith('..') || !existsSync(join(root, source))) {
      progress(`the docs link to ${source}, which the project does not have`);
    } else if (kindOf(source) === 'picture') cpSync(join(root, source), join(folder, addressOf(source)));
    else writePage(source, markdownOf(source));
  }
  const guides = listed.flatMap((source) => (sectionsOf.get(source) ?? []).map((section) => ({ ...section, source })));
  writePage(REFERENCE, referenceMarkdown(guides));

  const entries = listed.flatMap((source) => searchEntries(source, sectionsOf.get(source) ?? []));
  // A script, since a page that was opened from disk can fetch nothing.
  writeFileSync(join(folder, 'search-entries.js'), `globalThis.plashSearchEntries = ${JSON.stringify(entries)};\n`);
  writeFileSync(join(root, 'dist/site/llms.txt'), llmsText(contents));
  await bundleScripts();
}
