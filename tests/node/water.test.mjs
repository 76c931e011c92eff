import assert from 'node:assert/strict';
import { test } from 'node:test';
import { wasmMegabytes } from '../../benches/table.mjs';
import { createSimulation, loadSimulation } from '../../dist/core.js';
import { damBreak } from '../../tools/validation/dam-break.mjs';

test("the dam break's front stays within 20% of Martin and Moyce's", async () => {
  const { simulated, published } = await damBreak();
  assert.equal(published.length, 15);
  for (const [time, front] of published) {
    const reached = simulated.find(([moment]) => moment >= time)?.[1] ?? Number.NaN;
    assert.ok(Math.abs(reached / front - 1) <= 0.2, `at T = ${time} it is ${reached}, against ${front}`);
  }
});

for (const name of ['tank', 'u-tube']) {
  test(`${name} continues from a save to the same bytes, through pouring and a live wall`, async () => {
    const original = await createSimulation(name);
    original.step(1);
    const copy = await loadSimulation(original.save());
    for (const simulation of [original, copy]) {
      simulation.inject({ x: 0.4, y: 0.2, vx: 0.5, color: '#ff0000' });
      simulation.edit('drawn', { type: 'wall', x: 0.4, y: 0.5, radius: 0.04 });
      simulation.step(0.5);
    }
    assert.ok(Buffer.from(copy.save()).equals(original.save()));
    assert.equal(copy.stats().lost, 0);
    for (const simulation of [original, copy]) simulation.destroy();
  });
}

test('recirculating water keeps its count and its memory', async () => {
  const objects = [
    { type: 'pool', shape: 'rectangle', top: 0.7 },
    { type: 'drain', shape: 'rectangle', top: 0.97, feeds: 'tap' },
    { type: 'source', id: 'tap', x: 0.3, y: 0.1, radius: 0.05 },
  ];
  const simulation = await createSimulation({ engine: 'water', width: 120, height: 100, seed: 1, objects });
  const run = (/** @type {number} */ frames) => {
    for (let frame = 0; frame < frames; frame++) {
      simulation.step(1 / 60);
      simulation.render();
    }
    return [simulation.stats().particles, wasmMegabytes()];
  };
  assert.deepEqual(run(300), run(1500));
  assert.equal(simulation.stats().asleep, false);
});
