// All that is tested in every browser. It is one file to the test runner, so that each browser starts once.
import assert from 'node:assert/strict';
import * as core from '../../dist/core.js';
import { inEveryBrowser, test } from '../support/other-browsers.mjs';
import { changes } from './everywhere/changes.mjs';
import { colors } from './everywhere/colors.mjs';
import { input } from './everywhere/input.mjs';
import { looks } from './everywhere/looks.mjs';
import { manual } from './everywhere/manual.mjs';

/** Hashes of the picture and of the save, after a seeded run of each engine. */
async function fingerprints({ createSimulation }) {
  const hash = async (bytes) => [...new Uint8Array(await crypto.subtle.digest('SHA-256', bytes.slice()))].join();
  const objects = [{ type: 'wall', x: 0.6, y: 0.6, radius: 0.1 }];
  const hashes = [];
  for (const scene of [
    { engine: 'ink', objects, options: { viscosity: 0.0001, diffusion: 0.0001 } },
    { engine: 'textbook' },
    { engine: 'water', objects, options: { pressure: false } },
    { engine: 'water', objects },
    { engine: 'water3d' },
    {
      engine: 'liquid3d',
      options: { resolution: 12, sway: 30, viscosity: 0.001 },
      objects: [
        { type: 'pool', from: [0, 0.3, 0], to: [0.4, 1, 1] },
        { type: 'wall', shape: 'sphere', at: [0.6, 1, 0.5], radius: 0.2 },
        { type: 'body', from: [0.1, 0.1, 0.3], to: [0.25, 0.3, 0.6] },
      ],
    },
    { engine: 'liquid', objects, options: { resolution: 36 } },
    { engine: 'ripples', objects, options: { rain: 20, wind: 1, caustics: 1, tiles: 0.1, colors: ['#08c'] } },
    { engine: 'ripples', objects: [{ type: 'edge', side: 'all', mode: 'open' }] },
  ]) {
    const simulation = await createSimulation({ ...scene, width: 192, height: 108, seed: hashes.length });
    for (let frame = 0; frame < 40; frame++) {
      simulation.inject({ x: 0.3 + frame / 100, y: 0.4, vx: 1, vy: 0.3, radius: 0.06 });
      simulation.step(1 / 60);
    }
    hashes.push(await hash(simulation.render()), await hash(simulation.save()));
    simulation.destroy();
  }
  return hashes;
}

async function tryElement() {
  const fluid = document.querySelector('plash-fluid');
  const frame = () => new Promise((resolve) => requestAnimationFrame(resolve));
  const color = async () => (await fluid.getScene()).options.colors[0];
  while ((await fluid.stats()).steps < 5) await frame();
  const first = await color();
  document.body.style.setProperty('--brand', 'hsl(120 100% 25%)');
  while ((await color()) === first) await frame();
  const { width, height, data } = await fluid.field('walls');
  const { left, right } = document.querySelector('h1').getBoundingClientRect();
  const wallAt = (clientX) =>
    data[Math.floor(height * 0.4) * width + Math.floor(fluid.toPicture(clientX, 0).x * width)];
  const canvas = fluid.shadowRoot.querySelector('canvas');
  return {
    colors: [first, await color()],
    // The stem of the U, and its hollow.
    walls: [wallAt(left + (right - left) * 0.2), wallAt((left + right) / 2)],
    drawn: canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean),
    height: fluid.offsetHeight,
  };
}

/** The element comes from the one-file script and the hashes from the module, since each loads the wasm its own way. */
const PAGE = `<body style="--brand:tomato">
<plash-fluid colors="var(--brand)" obstacles="h1" style="width:320px"></plash-fluid>
<h1 style="position:absolute;top:0;margin:0;font:bold 160px/1 sans-serif">U</h1>
<script src="/dist/plash.js"></script>
<script>
  window.result = import('/dist/index.js').then(async (plash) => ({
    element: await (${tryElement})(),
    hashes: await (${fingerprints})(plash),
  }));
</script>`;

const expected = {
  element: { colors: ['#ff6347', '#008000'], walls: [1, 0], drawn: true, height: 180 },
  hashes: await fingerprints(core),
};

inEveryBrowser((open, browser) => {
  test('the element runs, and the core gives the bytes that it gives in Node', {
    timeout: 180_000,
  }, async (t) => {
    assert.equal(new Set(expected.hashes).size, expected.hashes.length);
    const page = await open(t, PAGE, { script: '', wait: false });
    assert.deepEqual(await page.evaluate('window.result'), expected);
  });
  for (const suite of [colors, input, looks, changes, manual]) suite(open, browser);
});
