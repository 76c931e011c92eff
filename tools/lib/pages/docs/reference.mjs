// The reference page, as Markdown, from the element's manifest.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { slug } from 'github-slugger';
import { root } from '../../run.mjs';

/** As much of a Custom Elements Manifest's entries as the page shows.
 * @typedef {{ name: string, kind?: string, description?: string, type?: { text: string }, default?: string,
 *   syntax?: string, fieldName?: string, readonly?: boolean, optional?: boolean, parameters?: Member[], return?: Member }} Member
 * @typedef {import('./markdown.mjs').Section & { source: string }} GuideSection */

/** What the members under each heading are. */
const KINDS = new Map([
  ['Attributes', 'attribute'],
  ['Properties', 'property'],
  ['Methods', 'method'],
  ['Events', 'event'],
  ['Slots', 'slot'],
  ['CSS properties', 'CSS property'],
  ['CSS parts', 'CSS part'],
]);

/** @param {{ heading: string }[]} above the sections above a heading */
export const memberKind = (above) => KINDS.get(above.at(-1)?.heading ?? '');

/** A name may be both an attribute's and an event's, so its anchor says which.
 * @param {string} heading
 * @param {{ heading: string }[]} above */
export const referenceSlug = (heading, above) => `${memberKind(above) ?? ''} ${heading.replace(/^-+/, '')}`.trim();

const code = (/** @type {string} */ text) =>
  text.includes('`') ? `\`\` ${text} \`\`` : `\`${text.replace(/\s+/g, ' ')}\``;

/** @param {Member} method */
function signature({ name, parameters = [], return: result }) {
  const list = parameters.map((each) => `${each.name}${each.optional ? '?' : ''}: ${each.type?.text}`);
  return code(`${name}(${list.join(', ')}): ${result?.type?.text ?? 'void'}`);
}

/** How a member looks in a snippet that uses it, where `NAME` is its name.
 * @type {Record<string, string>} */
const USES = {
  attribute: String.raw`<plash-fluid[^>]*\sNAME[=\s>]`,
  property: String.raw`\.NAME\b`,
  method: String.raw`\.NAME\(`,
  event: String.raw`Listener\('NAME'`,
  slot: 'slot="NAME"',
  'CSS property': 'NAME:',
  'CSS part': String.raw`::part\(NAME\)`,
};
const MOST_EXAMPLES = 3;

/** Links to the sections whose snippets use a member. Those that also speak of it come first.
 * @param {string} name
 * @param {string} kind
 * @param {GuideSection[]} guides */
function examplesOf(name, kind, guides) {
  const use = new RegExp(`${USES[kind]}`.replace('NAME', name));
  const speaks = (/** @type {GuideSection} */ { text }) => Number(text.includes(name));
  return guides
    .filter(({ markup }) => use.test(markup))
    .sort((one, other) => speaks(other) - speaks(one))
    .slice(0, MOST_EXAMPLES)
    .map(({ heading, source, id }) => `[${heading.replace(/[<[\]]/g, '\\$&')}](../${source}#${id})`)
    .join(', ');
}

/** @param {Member} member
 * @param {string} examples */
function entry(member, examples) {
  const facts = [
    member.kind === 'method' && signature(member),
    member.type && `*Type* ${code(member.type.text)}`,
    member.syntax && `*Syntax* ${code(member.syntax)}`,
    member.default && member.default !== 'null' && `*Default* ${code(member.default)}`,
    member.fieldName && `*Property* ${code(member.fieldName)}`,
    member.readonly && '*Read-only*',
    examples && `*Shown in* ${examples}`,
  ].filter(Boolean);
  const heading = member.name ? code(member.name) : 'The default slot';
  return [`### ${heading}`, member.description, facts.map((fact) => `- ${fact}`).join('\n')]
    .filter(Boolean)
    .join('\n\n');
}

/** @param {GuideSection[]} guides */
export function referenceMarkdown(guides) {
  /** @type {{ modules: { declarations?: (Record<string, Member[] | undefined> & { tagName?: string })[] }[] }} */
  const { modules } = JSON.parse(readFileSync(join(root, 'dist/custom-elements.json'), 'utf8'));
  const element = modules.flatMap(({ declarations = [] }) => declarations).find(({ tagName }) => tagName);
  const { attributes = [], members = [], events = [], slots = [], cssProperties = [], cssParts = [] } = element ?? {};
  const mirrors = attributes.filter(({ fieldName }) => fieldName);
  const properties = members.filter(
    ({ kind, name }) => kind === 'field' && !mirrors.some(({ fieldName }) => fieldName === name),
  );
  const methods = members.filter(({ kind }) => kind === 'method');
  const byName = (/** @type {Member[]} */ list) =>
    list.toSorted((one, other) => one.name.localeCompare(other.name, 'en'));
  const links = byName(mirrors).map(
    ({ name, fieldName = '' }) => `[${code(fieldName)}](#${slug(`attribute ${name}`)})`,
  );
  const lists = [attributes, properties, methods, events, slots, cssProperties, cssParts];
  const sections = [...KINDS].flatMap(([heading, kind], at) => [
    `## ${heading}`,
    ...(lists[at] === properties ? [`These are described with their attributes: ${links.join(', ')}.`] : []),
    ...byName(lists[at] ?? []).map((member) => entry(member, examplesOf(member.name, kind, guides))),
  ]);
  const opening = `This page lists all that ${code(`<${element?.tagName}>`)} has. It is made from the same source as the types, as is [custom-elements.json](../dist/custom-elements.json), which editors read.`;
  return `${['# All members', opening, ...sections].join('\n\n')}\n`;
}
