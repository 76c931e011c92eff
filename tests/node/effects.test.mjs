// The core's half of the element's effects and of its following of a theme, and the legibility of `wash`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createSimulation, loadSimulation, scenes } from '../../dist/core.js';
import { leastContrast, leastContrastsOver } from '../../tools/lib/contrast.mjs';

const WITH_CORE = Symbol.for('plash.withCore');
const EFFECTS = ['flood', 'clear', 'dissolve', 'reform'];
const [WIDTH, HEIGHT] = [157, 90];
const PLAIN = { densityFade: 0, vorticity: 0, shading: 0, bloom: 0 };
const start = (scene) =>
  createSimulation({ engine: 'ink', width: WIDTH, height: HEIGHT, seed: 1, options: PLAIN, ...scene });
const alphas = (simulation) => simulation.render().filter((_, at) => at % 4 === 3);
const shareOf = (values, test) => values.filter(test).length / values.length;

let runs = 0;
/** Plays an effect in so many frames, and gives the alphas half-way. */
function play(simulation, name, frames, { left = 0, top = 0, right = 1, bottom = 1 } = { top: 1 }) {
  let halfWay;
  runs++;
  for (let frame = 1; frame <= frames; frame++) {
    simulation[WITH_CORE]((core) =>
      core.play_effect(EFFECTS.indexOf(name), frame / frames, runs, left, top, right, bottom),
    );
    if (2 * frame === frames) halfWay = alphas(simulation);
  }
  return halfWay;
}

test('flood and clear cross the picture as a sharp front that the flow has rolled up', async () => {
  const simulation = await start({ options: { ...PLAIN, resolution: 60 } });
  for (const name of ['flood', 'clear']) {
    const halfWay = play(simulation, name, 40);
    const [solid, bare] = [shareOf(halfWay, (alpha) => alpha === 255), shareOf(halfWay, (alpha) => alpha === 0)];
    assert.ok(solid > 0.3 && bare > 0.3 && solid + bare > 0.8, `${name}: ${[solid, bare]}`);
    const rows = Array.from({ length: HEIGHT }, (_, y) => halfWay.subarray(y * WIDTH, (y + 1) * WIDTH));
    assert.ok(shareOf(rows, (row) => row.includes(0) && row.includes(255)) > 0.2, `${name} is a straight wipe`);
  }
});

for (const name of ['ink', 'fire', 'wash', 'wind-tunnel', 'trail']) {
  test(`in ${name}, a flood of any number of frames is opaque through a save and a resize, and clear leaves nothing`, async () => {
    for (const frames of [1, 2, 15]) {
      let simulation = await start({ ...scenes[name], width: WIDTH, height: HEIGHT, warmup: 0.2 });
      simulation.configure({ wallColor: 'transparent', background: 'transparent' });
      play(simulation, 'flood', frames, { left: 0.2, right: 0.2, top: -0.5, bottom: -0.5 });
      assert.equal(Math.min(...alphas(simulation)), 255);
      simulation = await loadSimulation(simulation.save());
      simulation.step(0.5);
      simulation.resize(100, 70);
      assert.equal(Math.min(...alphas(simulation)), 255);
      play(simulation, 'clear', frames);
      assert.equal(Math.max(...simulation.field('density').data), 0);
      simulation.destroy();
    }
  });
}

test('dissolve and reform swirl the picture out of its outline, and reform ends exactly on it', async () => {
  const data = new Uint8Array(16 * 4 * 4).map((_, at) => (at % 4 === 3 ? 255 : at));
  const picture = {
    type: 'picture',
    left: 0.25,
    right: 0.75,
    top: 0.4,
    bottom: 0.6,
    columns: 16,
    rows: 4,
    data,
    restore: 5,
  };
  const simulation = await start({ objects: [picture] });
  const [original, outline] = [simulation.render().slice(), alphas(simulation)];
  const strayed = (halfWay) => halfWay.filter((alpha, at) => alpha > 40 && !outline[at]).length;
  assert.ok(strayed(play(simulation, 'dissolve', 40)) > 100);
  const loaded = await loadSimulation(simulation.save());
  loaded.step(1);
  assert.ok(Math.max(...alphas(loaded)) === 0 && loaded.stats().asleep);
  assert.ok(strayed(play(loaded, 'reform', 40)) > 50);
  loaded.step(0.5);
  assert.deepEqual(loaded.render(), original);
});

test('recolouring keeps each mixture and its density, and leaves foreign ink alone', async () => {
  const old = ['#ff0000', '#0000ff', '#00ff00', '#ffff00', '#000000'];
  const inks = [
    [255, 0, 0, 255],
    [0, 0, 255, 40],
    [128, 0, 127, 200],
    [255, 255, 255, 255],
  ];
  const simulation = await start({
    width: 4,
    height: 1,
    options: { ...PLAIN, colors: ['#102030', '#f0e0d0', '#fff', '#fff', '#fff'] },
  });
  simulation.setField('color', inks.flat());
  simulation[WITH_CORE]((core) => core.recolor(old));
  const expected = [16, 32, 48, 255, 240, 224, 208, 40, 128, 128, 128, 200, 255, 255, 255, 255];
  const { data } = simulation.field('color');
  assert.ok(
    data.every((value, at) => Math.abs(value - expected[at]) <= 2),
    `${data}`,
  );
});

test('text over wash keeps a contrast of 4.5 for ten minutes, and under any amount of the worst ink', async () => {
  const small = { ...scenes.wash, width: 96, height: 54, options: { ...scenes.wash.options, resolution: 18 } };
  const simulation = await start(small);
  const { onWhite, onBlack } = leastContrastsOver(simulation, 600);
  assert.ok(
    onWhite >= 4.5 && onBlack >= 4.5 && shareOf(alphas(simulation), (alpha) => alpha > 12) > 0.3,
    `${[onWhite, onBlack]}`,
  );
  for (const [ink, levels] of [
    [0, { text: 0x33, page: 255 }],
    [255, { text: 0xdd, page: 0 }],
  ]) {
    simulation.setField(
      'color',
      new Uint8Array(96 * 54 * 4).map((_, at) => (at % 4 === 3 ? at >> 2 : ink)),
    );
    assert.ok(leastContrast(simulation.render(), levels) >= 4.5);
    simulation.configure({ opacity: 1 });
    assert.ok(leastContrast(simulation.render(), levels) < 4.5);
    simulation.configure({ opacity: small.options.opacity });
  }
});
