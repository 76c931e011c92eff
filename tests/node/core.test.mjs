import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { createSimulation, describeOptions, loadSimulation, scenes } from '../../dist/core.js';

const small = (more = {}) => createSimulation({ engine: 'ink', width: 64, height: 36, seed: 1, ...more });
const refusal =
  (type, ...parts) =>
  (error) => {
    assert.equal(error.constructor, type, error.message);
    for (const part of parts) assert.ok(error.message.includes(part), `"${error.message}" lacks "${part}"`);
    return true;
  };

test('a bad call names the key, the value and what is allowed, and changes nothing', async () => {
  const simulation = await small({ objects: [{ type: 'wall', id: 'disc', x: 0.2, y: 0.2 }] });
  simulation.inject({ x: 0.5, y: 0.5, vx: 1 });
  simulation.step(1 / 60);
  const before = simulation.save();
  const loop = {};
  loop.self = loop;
  for (const [call, type, ...parts] of [
    [() => simulation.configure({ vorticty: 5 }), TypeError, 'vorticty', 'Did you mean "vorticity"'],
    [() => simulation.configure({ bloom: 0, resolution: -5 }), RangeError, 'resolution', '-5', '2 to 1024'],
    [() => simulation.configure({ viscosity: 'abc' }), TypeError, 'viscosity', '"abc"', 'number'],
    [() => simulation.configure({ viscosity: Number.NaN }), RangeError, 'viscosity', 'NaN'],
    [() => simulation.configure({ view: 'sped' }), RangeError, 'view', 'Did you mean "speed"'],
    [() => simulation.configure({ colors: [] }), RangeError, 'colors'],
    [() => simulation.configure({ background: 'red' }), RangeError, 'background', '"red"', 'hex'],
    [() => simulation.configure({ speed: () => 1 }), TypeError, 'speed'],
    [() => simulation.configure(loop), RangeError, 'holds itself'],
    [() => simulation.configure({ colors: new Array(2 ** 31) }), RangeError, 'colors', 'limit'],
    [() => simulation.configure(), TypeError, 'options', 'object'],
    [() => simulation.step(11), RangeError, 'dt', '11', '0 to 10'],
    [() => simulation.step(Number.NaN), RangeError, 'dt', 'NaN'],
    [() => simulation.step('1'), TypeError, 'dt', '"1"'],
    [() => simulation.step(), TypeError, 'dt', 'undefined'],
    [() => simulation.inject(), TypeError, 'splat'],
    [() => simulation.inject({ x: 0.5 }), TypeError, 'splat.y', 'missing'],
    [() => simulation.inject({ x: 0.5, y: 0.5, radus: 1 }), TypeError, 'radus', 'Did you mean "radius"'],
    [() => simulation.inject({ x: 0.5, y: 0.5, vx: Number.NaN }), RangeError, 'vx', 'NaN'],
    [() => simulation.inject({ x: 0.5, y: 0.5, amount: 2 }), RangeError, 'amount', '0 to 1'],
    [() => simulation.inject({ x: 0.5, y: 0.5, color: '#12345g' }), RangeError, 'color', '#12345g'],
    [() => simulation.edit('dics', { x: 0.3 }), RangeError, 'dics', 'Did you mean "disc"'],
    [() => simulation.edit('disc', { radius: -1 }), RangeError, '"disc"', 'radius', '-1'],
    [() => simulation.edit('disc'), TypeError, 'patch'],
    [() => simulation.edit(5, null), TypeError, 'id'],
    [() => simulation.resize(0, 10), RangeError, 'width', '0'],
    [() => simulation.resize(10.5, 10), RangeError, 'width', 'whole'],
    [() => simulation.resize(8192, 8192), RangeError, '16777216'],
    [() => simulation.sample(Number.NaN, 0), RangeError, 'x', 'NaN'],
    [() => simulation.field('densty'), RangeError, 'Did you mean "density"'],
    [() => simulation.setField('density', [1, 2]), RangeError, '2304', '2'],
    [() => simulation.setField('density', new Float32Array(2304).fill(Number.NaN)), RangeError, 'NaN'],
    [() => simulation.setField('walls', new Uint8Array(2304).fill(2)), RangeError, 'walls', '0 to 1'],
    [() => simulation.setField('u', simulation.field('u').data), TypeError, 'read-only'],
    [() => simulation.setField('density', 'abc'), TypeError, 'data'],
  ]) {
    assert.throws(call, refusal(type, ...parts), `${call}`);
    assert.deepEqual(simulation.save(), before, `${call}`);
  }
});

test('a bad scene or save is refused by its cause', async () => {
  await assert.rejects(createSimulation('smoek'), refusal(RangeError, 'Did you mean "smoke"'));
  await assert.rejects(createSimulation('constructor'), refusal(RangeError, 'constructor'));
  await assert.rejects(createSimulation({}), refusal(TypeError, 'engine', 'missing'));
  await assert.rejects(createSimulation({ engin: 'ink' }), refusal(TypeError, 'Did you mean "engine"'));
  await assert.rejects(createSimulation(null), refusal(TypeError, 'scene', 'object'));
  await assert.rejects(small({ version: 2 }), refusal(RangeError, 'version', 'update'));
  await assert.rejects(small({ objects: [{ type: 'wal' }] }), refusal(RangeError, 'objects[0]', '"wall"'));
  await assert.rejects(describeOptions('inc'), refusal(RangeError, '"ink"'));
  await assert.rejects(loadSimulation('abc'), refusal(TypeError, 'Uint8Array'));
  await assert.rejects(loadSimulation(new Uint8Array(40)), refusal(TypeError, 'not a Plash save'));
});

test('every form of a colour gives the same splat', async () => {
  const drawn = async (color) => {
    const simulation = await small();
    simulation.inject({ x: 0.5, y: 0.5, radius: 0.3, color, vx: undefined });
    return simulation.field('color').data;
  };
  for (const color of ['#AA6699', '#a69', '#a69f', '#aa6699ff'])
    assert.deepEqual(await drawn(color), await drawn('#aa6699'));
  assert.notDeepEqual(await drawn('#aa6698'), await drawn('#aa6699'));
});

test('a scene without a seed gets a fresh one, and the same seed gives the same bytes', async () => {
  const run = async (seed) => {
    const simulation = await createSimulation({ ...scenes.ink, width: 64, height: 36, seed });
    simulation.step(1);
    return { seed: simulation.scene().seed, picture: simulation.render().slice() };
  };
  const [first, second] = [await run(), await run()];
  assert.notDeepEqual(first.picture, second.picture);
  assert.deepEqual(await run(first.seed), first);
});

test('render views the same buffer each frame, and again after memory has grown', async () => {
  const simulation = await small({ options: { background: '#102030' } });
  const view = simulation.render();
  assert.ok(view instanceof Uint8ClampedArray && simulation.render() === view);
  (await small({ width: 2048, height: 2048 })).destroy();
  assert.equal(view.length, 0);
  assert.deepEqual([...simulation.render().subarray(-4)], [16, 32, 48, 255]);
});

test('destroy is safe twice, frees the memory, and makes other calls throw', async () => {
  const cycle = async () => {
    const simulation = await small({ width: 1024, height: 576 });
    const bytes = simulation.render().buffer.byteLength;
    simulation.destroy();
    simulation.destroy();
    assert.throws(() => simulation.step(0.1), refusal(Error, 'destroyed'));
    return bytes;
  };
  const first = await cycle();
  for (let again = 0; again < 20; again++) assert.equal(await cycle(), first);
});

test('null puts an option back to its default, and speed scales time', async () => {
  const simulation = await small({ options: { speed: 2 } });
  simulation.step(0.5);
  simulation.configure({ speed: null });
  simulation.step(0.5);
  assert.equal(simulation.stats().time, 1.5);
  assert.deepEqual(simulation.scene().options, {});
  assert.deepEqual((await describeOptions('ink')).speed, {
    type: 'number',
    default: 1,
    min: 0,
    max: 10,
    restarts: false,
  });
});

test('setWasmSource takes each of its forms, and a load that failed is tried again', async () => {
  const address = new URL('../../dist/plash.wasm', import.meta.url);
  const bytes = readFileSync(address);
  const forms = [address, address.href, bytes, new WebAssembly.Module(bytes), () => bytes, async () => bytes];
  for (const [index, form] of forms.entries()) {
    // A copy of the module has loaded nothing yet.
    const copy = await import(`../../dist/core.js?${index}`);
    copy.setWasmSource(new URL('missing.wasm', address));
    await assert.rejects(copy.createSimulation('textbook'), /could not load .*missing\.wasm/);
    copy.setWasmSource(form);
    (await copy.createSimulation('textbook')).destroy();
  }
});
