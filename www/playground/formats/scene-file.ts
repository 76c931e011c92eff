// Scene files: forgiving about how they were typed and saved, and as strict as the core about what they say.
import type { Node } from 'jsonc-parser';
import type { Refusal } from '../../core/index.js';
import { ownEngines } from '../../core/internals.js';
import { sceneSchema } from '../../generated/schema.js';
import { asScene, type Draft, type DraftObject } from './draft.js';
import { parseJson, placeOf } from './json.js';
import { MATERIALS } from './materials.js';
import type { Rule } from './rule.js';

const MAX_FILE_BYTES = 32 * 2 ** 20;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

type Path = Refusal['path'];

/** Turns a CSS colour into hex, where there is a browser to ask. */
export type ColorReader = (css: string) => string | undefined;

/** The name in `known` that differs only in letter case, else `name` itself. */
function respelled(name: string, known: readonly unknown[]): string {
  const lower = name.trim().toLowerCase();
  return (known.find((each) => typeof each === 'string' && each.toLowerCase() === lower) as string) ?? name;
}

/** Builds the value that a tree means, by the schema's types and names. What it cannot place is left for the core. */
class Tidier {
  /** Where each value lies in the text, by its path as JSON. */
  readonly offsets = new Map<string, number>();
  readonly #text: string;
  readonly #readColor: ColorReader | undefined;

  constructor(text: string, readColor?: ColorReader) {
    this.#text = text;
    this.#readColor = readColor;
  }

  value(node: Node, rule: Rule = {}, path: Path = []): unknown {
    if (node.type === 'object') return this.#map(node, rule, path);
    if (node.type === 'array')
      return node.children?.map((item, index) => this.value(item, rule.items, [...path, index]));
    if (node.type !== 'string') return node.value;
    const [types, word] = [[rule.type].flat(), (node.value as string).trim().toLowerCase()];
    if ((types.includes('number') || types.includes('integer')) && DECIMAL.test(word)) return Number(word);
    if (types.includes('boolean') && (word === 'true' || word === 'false')) return word === 'true';
    // Only a colour has a pattern.
    if (!rule.pattern) return respelled(node.value, rule.enum ?? []);
    return new RegExp(rule.pattern).test(word) ? word : (this.#readColor?.(word) ?? node.value);
  }

  #map(node: Node, general: Rule, path: Path): unknown {
    const pairs = (node.children ?? []).map((property) => property.children as [Node, Node]);
    const stated = (key: string): string | null => {
      const value = pairs.find(([name]) => respelled(name.value, [key]) === key)?.[1].value;
      return typeof value === 'string' ? value.trim().toLowerCase() : null;
    };
    let [rule, keys] = [general, general.properties];
    while (rule.allOf) {
      const [key] = Object.keys(rule.properties ?? {}) as [string];
      const [picker, name] = [rule.properties?.[key], stated(key)];
      rule = rule.allOf.find((each) => each.if.properties?.[key]?.enum?.includes(name))?.then ?? {};
      keys = { ...rule.properties, ...keys, ...(picker && { [key]: picker }) };
    }
    const entries = new Map<string, unknown>();
    const known = Object.keys(keys ?? {});
    this.offsets.set(JSON.stringify(path), node.offset);
    for (const [name, value] of pairs) {
      const key = respelled(name.value, known);
      if (entries.has(key)) {
        throw new TypeError(`${placeOf(this.#text, name.offset)}: ${JSON.stringify(key.slice(0, 40))} is stated twice`);
      }
      const own = [...path, key];
      // Keys that the scene's author names, such as materials, share one rule.
      entries.set(
        key,
        this.value(value, known.includes(key) ? keys?.[key] : rule.additionalProperties || undefined, own),
      );
      this.offsets.set(JSON.stringify(own), name.offset);
    }
    return Object.fromEntries(entries);
  }
}

/** A material's name in another letter case is that material, unless the scene has both spellings. */
function withMaterialsRespelled(scene: Draft): Draft {
  const isMap = (value: unknown): value is object =>
    Boolean(value) && typeof value === 'object' && !Array.isArray(value);
  const stated = isMap(scene.materials) ? Object.entries(scene.materials) : [];
  const rows = stated.map(([name, row]) => {
    const usual = respelled(name, Object.keys(MATERIALS));
    return [stated.filter(([other]) => respelled(other, [usual]) === usual).length > 1 ? name : usual, row] as const;
  });
  const names = [...Object.keys(MATERIALS), ...rows.map(([name]) => name)];
  const named = (object: DraftObject): DraftObject =>
    typeof object?.material === 'string' && !names.includes(object.material)
      ? { ...object, material: respelled(object.material, names) }
      : object;
  return {
    ...scene,
    ...(rows.length && { materials: Object.fromEntries(rows) }),
    ...(Array.isArray(scene.objects) && { objects: scene.objects.map(named) }),
  };
}

/** Reads a scene without starting it. `check` then has the core judge it. */
export async function parseScene(
  text: string,
  readColor?: ColorReader,
  respell = (scene: Draft): Draft => scene,
): Promise<{ scene: Draft; check(): Promise<void> }> {
  const tree = parseJson(text);
  if (tree.type !== 'object') throw new TypeError('a scene is a JSON object, such as { "engine": "ink" }');
  const tidier = new Tidier(text, readColor);
  const scene = respell(tidier.value(tree, sceneSchema) as Draft);
  const check = async (): Promise<void> => {
    try {
      await ownEngines.check(asScene(scene));
    } catch (error) {
      const { path = [], message } = error as Refusal;
      // A key that is missing has no place, so the map that lacks it is pointed at.
      const [own, around] = [path, path.slice(0, -1)].map((each) => tidier.offsets.get(JSON.stringify(each)));
      const offset = own ?? around;
      if (path.length && offset !== undefined) (error as Refusal).message = `${placeOf(text, offset)}: ${message}`;
      throw error;
    }
  };
  return { scene, check };
}

export function checkFileSize(bytes: number, limit = MAX_FILE_BYTES): void {
  if (bytes > limit)
    throw new RangeError(`it has ${Math.ceil(bytes / 2 ** 20)} MB, and the limit is ${limit / 2 ** 20} MB`);
}

/** The scene in a file's text, which the core has accepted. */
export async function readSceneFile(content: string, readColor?: ColorReader): Promise<Draft> {
  checkFileSize(content.length);
  // A scene that was copied from a chat or a README brings its code fence along. The lines keep their numbers.
  const text = content.replace(/^\ufeff+/, '').replace(/^```\w*$/gm, '');
  const { scene, check } = await parseScene(text, readColor, withMaterialsRespelled);
  await check();
  return scene;
}

/** JSON with one line for each option and each object. */
export function writeScene(scene: Draft): string {
  const { version: _, options = {}, objects = [], ...top } = scene;
  const pair = ([key, value]: [string, unknown]): string => `${JSON.stringify(key)}: ${JSON.stringify(value)}`;
  const block = (start: string, lines: string[], end: string): string[] =>
    lines.length ? [`${start}\n    ${lines.join(',\n    ')}\n  ${end}`] : [];
  const lines = [
    ...Object.entries({ version: 1, ...top }).map(pair),
    ...block('"options": {', Object.entries(options).map(pair), '}'),
    ...block(
      '"objects": [',
      objects.map((object) => JSON.stringify(object)),
      ']',
    ),
  ];
  return `{\n  ${lines.join(',\n  ')}\n}\n`;
}
