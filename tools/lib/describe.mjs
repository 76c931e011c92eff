// Writes what the core says of the scene format: the JSON Schema, the TypeScript types and each engine's capabilities.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cargoTarget, output, Refusal, root } from './run.mjs';

/** @typedef {import('../../www/playground/formats/rule.js').Rule} Rule */

/** The rules that a key picks among, each with the value that picks it.
 * @param {Rule} rule */
function casesOf({ properties = {}, required = [], allOf = [] }) {
  const [key = ''] = Object.keys(properties);
  return allOf.map(({ if: test, then }) => {
    const [name, isUsual] = [test.properties?.[key]?.enum?.[0], !required.length && !test.required?.length];
    const picker = { type: 'string', enum: [name] };
    return { name: `${name}`, rule: then, key, picker, isUsual };
  });
}

/** @param {Rule} rule
 * @param {Record<string, Rule>} picked the keys that have picked this rule
 * @param {string[]} needed those of them that must be stated
 * @returns {string} */
function typeOf(rule, picked = {}, needed = []) {
  const [sort, ...others] = [rule.type].flat();
  let type = sort === 'integer' ? 'number' : `${sort}`;
  if (rule.enum) return rule.enum.map((choice) => JSON.stringify(choice)).join(' | ');
  if (rule.items) type = `${sort === 'array' ? '' : `${type} | `}readonly (${typeOf(rule.items)})[]`;
  else if (typeof rule.additionalProperties === 'object') type = `Record<string, ${typeOf(rule.additionalProperties)}>`;
  else if (rule.allOf) {
    const cases = casesOf(rule).map(({ rule, key, picker, isUsual }) =>
      typeOf(rule, { ...picked, [key]: picker }, isUsual ? needed : [...needed, key]),
    );
    type = cases.join(' | ');
  } else if (rule.properties) {
    const members = Object.entries({ ...rule.properties, ...picked }).map(([key, own]) => {
      const range = own.minimum !== undefined && `From ${own.minimum} to ${own.maximum}.`;
      const notes = [own.description, range, own.default !== undefined && `@default ${JSON.stringify(own.default)}`];
      const comment = notes.some(Boolean) ? `/** ${notes.filter(Boolean).join(' ')} */\n` : '';
      const mark = [...needed, ...(rule.required ?? [])].includes(key) ? '' : '?';
      // In code, a bitmap may be bytes as well as the text that JSON holds.
      return `${comment}${key}${mark}: ${typeOf(own)}${key === 'data' ? ' | Uint8Array | Uint8ClampedArray' : ''};`;
    });
    type = `{\n${members.join('\n')}\n}`;
  }
  return others.includes('null') ? `${type} | null` : type;
}

/** The options of all the engines as one type. One that they do not agree on has each of its types, and no comment.
 * @param {Rule} schema */
function anyOptions(schema) {
  const all = casesOf(schema).flatMap(({ rule }) => Object.entries(rule.properties?.options?.properties ?? {}));
  const members = [...new Set(all.map(([key]) => key))].map((key) => {
    const rules = all.filter(([name]) => name === key).map(([, rule]) => rule);
    const alike = new Set(rules.map((rule) => typeOf({ properties: { [key]: rule } }).slice(2, -2)));
    return alike.size === 1
      ? [...alike][0]
      : `${key}?: ${[...new Set(rules.map((rule) => typeOf(rule)))].join(' | ')};`;
  });
  return `export type AnyOptions = {\n${members.join('\n')}\n}\n`;
}

/** @param {Record<string, { capabilities: string[], objects: string[] }>} engines */
function capabilitiesModule(engines) {
  const all = [...new Set(Object.values(engines).flatMap(({ capabilities }) => capabilities))];
  const keyOf = (/** @type {string} */ name) => name.replace(/^./, (letter) => letter.toLowerCase());
  const table = Object.entries(engines).map(([name, { capabilities, objects }]) => [
    name,
    { ...Object.fromEntries(all.map((each) => [keyOf(each), capabilities.includes(each)])), objects },
  ]);
  return `import type { Scenes } from './scene-types.js';
export interface Capabilities { ${all.map((name) => `${keyOf(name)}: boolean;`).join(' ')} objects: string[] }
export const engines: Record<keyof Scenes, Capabilities> = ${JSON.stringify(Object.fromEntries(table))};\n`;
}

export function describeFormat() {
  const described = output(join(cargoTarget, 'debug/plash-describe'), []);
  if (!described) throw new Refusal('`plash-describe` failed.');
  const { schema, engines } = JSON.parse(described);
  const scenes = casesOf(schema).map(({ name, rule, picker }) => `${name}: ${typeOf(rule, { engine: picker })};`);
  for (const [file, text] of Object.entries({
    'dist/scene.schema.json': `${JSON.stringify(schema)}\n`,
    'www/generated/schema.ts': `export const sceneSchema: object = JSON.parse(${JSON.stringify(JSON.stringify(schema))});\n`,
    'www/generated/scene-types.ts': `export interface Scenes {\n${scenes.join('\n')}\n}\n${anyOptions(schema)}`,
    'www/generated/engines.ts': capabilitiesModule(engines),
  })) {
    writeFileSync(join(root, file), text);
  }
}
