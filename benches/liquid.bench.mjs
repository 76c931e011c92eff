// The engine `liquid`, at its defaults, in a tank that is a third full and kept sloshing.
import { createSimulation, scenes } from '../dist/core.js';
import { CONTAINERS } from '../tools/validation/gauges.mjs';
import { measure, memoryRow, row, speedRow } from './table.mjs';

const BOTTOM = { type: 'pool', shape: 'rectangle', top: 2 / 3 };

/** Gravity swings a little faster than the tank would by itself, which keeps a wave of about a quarter of the depth.
 * @param {object} [options]
 * @param {import('../dist/core.js').SceneObject[]} [objects] */
async function sloshing(options, objects = [BOTTOM]) {
  const size = { width: 1024, height: 576 };
  const simulation = await createSimulation({
    engine: 'liquid',
    ...size,
    seed: 1,
    options: { sway: 4, tempo: 0.6, ...options },
    objects,
  });
  simulation.step(2);
  return simulation;
}

/** @param {import('../dist/core.js').Simulation} simulation
 * @param {() => void} [before] each frame */
const timeFrames = (simulation, before) =>
  measure(() => () => {
    before?.();
    simulation.step(1 / 60);
    return simulation.render();
  });

const plain = await timeFrames(await sloshing());
speedRow('liquid, 1024×576, a third full and sloshing, with its picture', plain, 5.5);
memoryRow('liquid: wasm memory', 32);

/** @param {string} workload
 * @param {import('../dist/core.js').SceneObject[]} objects
 * @param {number} limit */
async function ratioRow(workload, objects, limit) {
  const simulation = await sloshing({}, objects);
  const ratio = plain.speed / (await timeFrames(simulation)).speed;
  simulation.destroy();
  row(workload, `${ratio.toFixed(2)}×`, `${limit}×`, ratio <= limit);
}

const bodies = Array.from({ length: 20 }, (_, at) => {
  const [x, y] = [0.07 + (at % 10) * 0.095, 0.45 + Math.floor(at / 10) * 0.14];
  const box = { shape: 'rectangle', left: x - 0.022, right: x + 0.022, top: y - 0.04, bottom: y + 0.04 };
  return { type: 'body', density: [0.3, 0.5, 0.7, 2][at % 4], ...(at % 3 ? box : { x, y, radius: 0.045 }) };
});
await ratioRow('the same with 20 bodies', [BOTTOM, ...bodies], 1.3);
const layers = ['honey', 'water', 'oil'].map((material, at) => ({ ...BOTTOM, top: 1 - (at + 1) / 9, material }));
await ratioRow('the same of honey, water and oil', layers, 1.6);

const gauge = await createSimulation({ engine: 'liquid', ...scenes.gauge, ...CONTAINERS.box, seed: 1 });
const change = () => gauge.configure({ level: 0.5 + 0.3 * Math.sin(gauge.stats().time * 1.5) });
speedRow('a 200×300 gauge whose level changes in every frame', await timeFrames(gauge, change), 30);

const beer = await createSimulation({ engine: 'liquid', ...scenes.beer, width: 300, height: 450, seed: 1 });
beer.configure({ level: 0.85 });
speedRow('beer, 300×450, full and fizzing', await timeFrames(beer), 15);
const swirl = () => beer.inject({ x: 0.5, y: 0.6, radius: 0.06, amount: 0, vx: Math.sin(4 * beer.stats().time) });
speedRow('the same while it is stirred', await timeFrames(beer, swirl));

const costs = [];
for (const resolution of [90, 285]) {
  const simulation = await sloshing({ resolution });
  // Short enough to be one step on either grid.
  const { speed } = await measure(() => () => simulation.step(1 / 1200), 10, 5);
  costs.push(1 / speed / simulation.field('u').data.length);
  simulation.destroy();
}
const growth = costs[1] / costs[0];
row('liquid, ten times the cells: time for each cell and step', `${growth.toFixed(2)}×`, '1.5×', growth <= 1.5);
