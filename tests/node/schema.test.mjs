// The published schema, held to the core's own readers.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import Ajv from 'ajv';
import { createSimulation, scenes } from '../../dist/core.js';

const readJson = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url), 'utf8'));
const schema = readJson('../../dist/scene.schema.json');
const validate = new Ajv({ allowUnionTypes: true, strictTypes: false }).compile(schema);

/** What the core says against a scene, or '' if it takes it. */
async function refusal(scene) {
  try {
    (await createSimulation(scene)).destroy();
    return '';
  } catch (error) {
    assert.ok(error instanceof TypeError || error instanceof RangeError, error);
    return error.message;
  }
}

/** The names that the core lists when it is given an unknown one. */
async function namesInCore(scene) {
  const message = await refusal(scene);
  assert.match(message, /Allowed: /);
  return message.split('Allowed: ')[1].split(', ').sort();
}

const POINTS = [
  [0, 0],
  [1, 0],
  [1, 1],
];
/** A valid value for each key that some object requires. */
const NEEDED = {
  x: 0.5,
  y: 0.5,
  points: POINTS,
  side: 'top',
  from: [0, 0, 0],
  to: [1, 1, 1],
  at: [1, 1, 1],
  body: 'tied',
};
const SMALL = { textbook: { size: 2 }, water3d: { size: [4, 4, 4] }, liquid3d: { resolution: 8 } };

/** Every map that a rule allows: the rule for it, and the least that it must state. */
function* variants(rule, stated = {}, pickers = {}) {
  if (!rule.allOf) {
    const needed = { ...NEEDED, data: stated.type === 'picture' ? 'ffffffff' : 'ff', ...stated };
    const least = { ...Object.fromEntries(rule.required.map((key) => [key, needed[key]])), ...stated };
    yield { rule: { ...rule, properties: { ...rule.properties, ...pickers } }, least, pickers };
    return;
  }
  const [key] = Object.keys(rule.properties);
  for (const each of rule.allOf) {
    yield* variants(
      each.then,
      { ...stated, [key]: each.if.properties[key].enum[0] },
      { ...pickers, ...rule.properties },
    );
  }
}

/** A joint needs a body, and some of its keys need a kind that has them. */
function withCompany(object) {
  if (object.type !== 'joint') return [object];
  const kind = 'angle' in object ? { kind: 'slider' } : 'stiffness' in object ? { kind: 'spring', toX: 0, toY: 0 } : {};
  return [
    { ...kind, ...object },
    { type: 'body', id: 'tied', x: 0.5, y: 0.5 },
  ];
}

/** `inScene` puts such a map in a scene. */
async function compare({ rule, least, pickers = {} }, inScene) {
  const agree = async (patch, isValid) => {
    const scene = inScene({ ...least, ...patch });
    const [message, label] = [await refusal(scene), JSON.stringify(scene)];
    assert.equal(!message, isValid, `the core on ${label}: ${message}`);
    assert.equal(validate(JSON.parse(label)), isValid, `the schema on ${label}`);
    return message;
  };
  await agree({}, true);
  await agree({ unheardOf: 1 }, false);
  const keys = await namesInCore(inScene({ ...least, unheardOf: 1 }));
  assert.deepEqual(Object.keys(rule.properties).sort(), keys, `the keys of ${JSON.stringify(least)}`);

  for (const [key, own] of Object.entries(rule.properties)) {
    if (['options', 'objects'].includes(key)) continue;
    const [type] = [own.type].flat();
    await agree({ [key]: type === 'string' ? 5 : 'text' }, false);
    if (!(key in pickers)) await agree({ [key]: null }, !rule.required.includes(key));
    if (own.default !== undefined) await agree({ [key]: own.default }, true);
    if (type === 'boolean') await agree({ [key]: true }, true);
    if (own.pattern) {
      for (const color of ['#abc', '#ABCD', '#11223344', 'transparent']) await agree({ [key]: color }, true);
      for (const color of ['#12345', 'red']) await agree({ [key]: color }, false);
    }
    if (own.enum) {
      assert.deepEqual(own.enum.filter(Boolean).sort(), await namesInCore(inScene({ ...least, [key]: '?' })), key);
    }
    // A refusal states the whole range, which spares making the largest of everything.
    const leaf = own.items?.items ?? own.items ?? own;
    if (leaf.minimum === undefined || key === 'version') continue;
    const wrapped = (rule, value) => (rule.items ? Array(rule.minItems).fill(wrapped(rule.items, value)) : value);
    const sort = [leaf.type].flat()[0] === 'integer' ? 'a whole number' : 'a number';
    for (const beyond of [leaf.minimum - 1, leaf.maximum + 1]) {
      const message = await agree({ [key]: wrapped(own, beyond) }, false);
      assert.ok(message.includes(`${sort} from ${leaf.minimum} to ${leaf.maximum},`), `${key}: ${message}`);
    }
    if (own.items) await agree({ [key]: Array(own.maxItems + 1).fill(wrapped(own.items, leaf.minimum)) }, false);
  }
}

for (const top of variants(schema)) {
  const { engine } = top.least;
  const base = { engine, width: 8, height: 8, options: SMALL[engine] };
  const { options, objects } = top.rule.properties;

  test(`${engine}: the schema and the core agree on the top level and the options`, async () => {
    await compare(top, (map) => ({ ...base, ...map }));
    await compare({ rule: options, least: SMALL[engine] }, (map) => ({ ...base, options: map }));
    for (const version of [0, 1, 2]) {
      assert.equal(validate({ ...base, version }), !(await refusal({ ...base, version })));
    }
  });

  test(`${engine}: the schema and the core agree on every key of every object`, async () => {
    for (const variant of variants(objects.items))
      await compare(variant, (map) => ({ ...base, objects: withCompany(map) }));
    const [{ least }] = variants(objects.items);
    for (const count of [objects.maxItems, objects.maxItems + 1]) {
      const scene = { ...base, objects: Array(count).fill(least) };
      assert.equal(validate(scene), !(await refusal(scene)), `${count} objects`);
    }
  });
}

test('the built-in scenes, what they say of themselves, and the fixtures are valid', async () => {
  const folder = '../fixtures/';
  const all = readdirSync(new URL(folder, import.meta.url), { recursive: true });
  const files = all.filter((name) => /^version-.*\.json$/.test(name));
  for (const scene of [...Object.values(scenes), ...files.map((name) => readJson(folder + name))]) {
    const simulation = await createSimulation(scene);
    for (const form of [scene, simulation.scene()]) assert.ok(validate(form), JSON.stringify(validate.errors));
    simulation.destroy();
  }
});
