// Everything outside Rust that users may rely on, read from the built package.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { createSimulation, describeOptions, PlashFluidElement, scenes } from '../../dist/index.js';
import { pages } from './docs.mjs';

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const captures = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const ANYWHERE = Object.keys(pages).filter((page) => page !== 'CHANGELOG.md');
const CORE = ['docs/api.md'];
const ELEMENT = ['docs/element.md', 'docs/install.md', 'docs/threads.md'];
/** What the browser calls, and users do not. */
const CALLBACKS = /^(constructor|\w+Callback)$/;

/** One item for each name: its `line` in the snapshot, and the pages `where` one must mention the `name`. */
function group(title, names, where, detail = () => '') {
  assert.ok(names.length > 0, `nothing was found for "${title}"`);
  return names.map((name) => ({ line: `${title}: ${name} ${detail(name)}`.trim(), name, where }));
}

function membersOf(prototype) {
  if (prototype === Object.prototype) return [];
  const own = Object.getOwnPropertyNames(prototype).filter((name) => !CALLBACKS.test(name));
  return [...own, ...membersOf(Object.getPrototypeOf(prototype))];
}

/** The names that the core lists when it refuses an unknown one. */
function allowedBy(call) {
  try {
    call();
  } catch ({ message }) {
    return message.split('Allowed: ')[1].split(', ');
  }
  assert.fail(`${call} was not refused`);
}

function typesOf(file) {
  const text = read(`dist/types/${file}.d.ts`);
  const listed = captures(text, /^export type \{(.*)\}/gm).flatMap((names) => names.match(/\w+/g));
  const passedOn = captures(text, /^export (?:type )?\* from '\.\/(.*)\.js'/gm);
  return [
    ...captures(text, /^export (?:interface|type) (\w+)/gm),
    ...listed,
    ...passedOn.flatMap((other) => typesOf(file.replace(/[\w-]+$/, other))),
  ];
}

async function* packageItems() {
  const { exports, scripts } = JSON.parse(read('package.json'));
  const entries = Object.keys(exports).map((path) => path.replace('.', 'plash'));
  // Tools ask for these by convention.
  const isOwn = (name) => !['dependencies', 'prepack', 'plash/package.json'].includes(name);
  for (const item of [...group('entry', entries, ANYWHERE), ...group('script', Object.keys(scripts), ANYWHERE)]) {
    yield isOwn(item.name) ? item : { line: item.line };
  }
  for (const [entry, file, types] of [
    ['plash', 'index', 'index'],
    ['plash/core', 'core', 'core/index'],
    ['plash/ink', 'ink', 'one-engine'],
  ]) {
    yield* group(`${entry} export`, Object.keys(await import(`../../dist/${file}.js`)), [...CORE, ...ELEMENT]);
    yield* group(`${entry} type`, typesOf(types), [...CORE, ...ELEMENT]);
  }
  const global = runInNewContext(`${read('dist/plash.js')};Plash`, { TextDecoder, TextEncoder });
  yield* group('global Plash', Object.keys(global), [...CORE, ...ELEMENT]);
  yield* group('built-in scene', Object.keys(scenes), ANYWHERE, (name) => `(${scenes[name].engine})`);
}

function* elementItems() {
  const declared = (file, pattern) => read(`dist/types/element/${file}.d.ts`).match(pattern)[1];
  yield* group('element member', membersOf(PlashFluidElement.prototype), ELEMENT);
  yield* group('element attribute', PlashFluidElement.observedAttributes, ELEMENT);
  for (const [attribute, file, list] of [
    ['pointer', 'input/input', /POINTER_MODES: (.*)/],
    ['quality', 'display/quality', /QUALITIES: (.*)/],
    ['fit', 'display/layout', /FITS: (.*)/],
    ['thread', '../core/threads/open', /THREADS: (.*)/],
  ]) {
    yield* group(`element ${attribute}`, captures(declared(file, list), /["']([\w-]+)["']/g), ELEMENT);
  }
  for (const [title, members] of [
    ['element event', /interface PlashFluidEventMap .*([^}]*)/],
    ['element frame detail', /interface FrameDetail .*([^}]*)/],
  ]) {
    yield* group(title, captures(declared('element', members), /^ +(\w+):/gm), ELEMENT);
  }
  const view = read('www/element/display/view.ts');
  yield* group('element part', captures(view, /\bpart: '(\w+)'/g), ELEMENT);
  const slots = view.match(/name of \[(.*)\]\) \{\s+const slot/)[1].toLowerCase();
  yield* group('element slot', slots.match(/\w+/g), ELEMENT);
}

function limitsOf({ type, minimum, maximum, min = minimum, max = maximum, items, restarts }) {
  const range = min === undefined ? '' : ` ${min} to ${max}`;
  return `${[type].flat()[0]}${range}${items ? ` of ${limitsOf(items)}` : ''}${restarts ? ', restarts' : ''}`;
}

/** Keys with their limits. Each choice has a line of its own, so that a new one is a mere addition. */
function* keyItems(title, rules, where) {
  for (const [name, rule] of Object.entries(rules)) {
    yield* group(title, [name], where, () => `(${limitsOf(rule)})`);
    const choices = (rule.choices ?? rule.enum)?.filter((choice) => choice !== null);
    if (choices) yield* group(`${title} ${name}`, choices, where);
  }
}

const casesOf = (rule, key) => rule.allOf.map((each) => [each.if.properties[key].enum[0], each.then]);

function* objectItems(engine, objects, where) {
  for (const [type, rule] of casesOf(objects.items, 'type')) {
    yield* group(`${engine} object`, [type], where);
    const shapes = rule.allOf ? casesOf(rule, 'shape') : [[undefined, rule]];
    for (const [shape, { properties }] of shapes) {
      if (shape) yield* group(`${engine} ${type} shape`, [shape], where);
      for (const [key, limits] of Object.entries(properties)) {
        // A shape's own keys are the same for every type of object.
        const isShared = shapes.every(([, other]) => key in other.properties);
        yield* keyItems(isShared ? `${engine} ${type} key` : `${engine} ${shape} key`, { [key]: limits }, where);
      }
    }
  }
}

async function* engineItems() {
  for (const [engine, { properties }] of casesOf(JSON.parse(read('dist/scene.schema.json')), 'engine')) {
    const { options: _, objects, ...top } = properties;
    const where = [...CORE, 'docs/scenes.md', 'docs/machines.md', 'docs/instruments.md', `docs/${engine}.md`];
    yield* group('engine', [engine], where);
    yield* keyItems('scene key', top, where);
    yield* group(
      'scene key',
      ['options', 'objects'].filter((key) => key in properties),
      where,
    );
    const options = await describeOptions(engine);
    yield* keyItems(`${engine} option`, options, where);
    for (const description of Object.values(options)) {
      yield* group('option description key', Object.keys(description), CORE);
      yield* group('option description type', [description.type], CORE);
    }
    yield* objectItems(engine, objects, where);

    const simulation = await createSimulation({ engine, width: 16, height: 16 });
    const [fields, splat] = [() => simulation.field('?'), () => simulation.inject({ x: 0, y: 0, '?': 0 })];
    yield* group(`${engine} field`, allowedBy(fields), where);
    yield* group(`${engine} stats`, Object.keys(simulation.stats()), where);
    yield* group('sample key', Object.keys(simulation.sample(0, 0)), CORE);
    yield* group('field key', Object.keys(simulation.field(allowedBy(fields)[0])), CORE);
    yield* group('splat key', allowedBy(splat), CORE);
    yield* group('Simulation member', membersOf(Object.getPrototypeOf(simulation)), CORE);
    simulation.destroy();
  }
}

export async function packageSurface() {
  const items = [];
  for (const source of [packageItems, elementItems, engineItems]) for await (const item of source()) items.push(item);
  return items;
}
