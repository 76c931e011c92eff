// Memory grows in proportion to the picture, in every engine and through every size.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { wasmMegabytes } from '../../benches/table.mjs';

const pool = [{ type: 'pool', shape: 'rectangle', top: 0.7 }];
const SCENES = {
  'the simple rule': { engine: 'water', options: { pressure: false }, objects: pool },
  'water with pressure': { engine: 'water', objects: pool },
  ink: { engine: 'ink', objects: [{ type: 'source', x: 0.5, y: 0.5 }] },
  water3d: { engine: 'water3d', options: { size: [32, 32, 32] } },
  liquid3d: {
    engine: 'liquid3d',
    options: { resolution: 8 },
    objects: [{ type: 'pool', from: [0, 0.5, 0], to: [1, 1, 1] }],
  },
  ripples: { engine: 'ripples', options: { rain: 100, caustics: 1 } },
  textbook: { engine: 'textbook' },
};

for (const [name, scene] of Object.entries(SCENES)) {
  test(`${name} takes memory in proportion to its pixels`, async () => {
    let least = Number.POSITIVE_INFINITY;
    for (const times of [1, 3, 7, 10, 20]) {
      // A copy of the module has a wasm memory of its own.
      const { createSimulation } = await import(`../../dist/core.js?${encodeURIComponent(name)}${times}`);
      const [width, height] = [640, 360].map((side) => Math.round(side * Math.sqrt(times)));
      const simulation = await createSimulation({ ...scene, width, height, seed: 1 });
      simulation.step(1 / 60);
      simulation.render();
      const each = wasmMegabytes() / times;
      assert.ok(each <= 1.5 * least, `${times} times the size takes ${each} MB for each, against ${least}`);
      least = Math.min(least, each);
    }
  });
}
