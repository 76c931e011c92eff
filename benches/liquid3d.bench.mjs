// The engine `liquid3d`: a 60th of a second with its picture. With PLASH_PROFILE=1, each stage's share of that too.
import { Session } from 'node:inspector/promises';
import { createSimulation, scenes } from '../dist/core.js';
import { measure, memoryRow, row, speedRow } from './table.mjs';

/** Each takes the functions that those before it have left. */
const STAGES = {
  'particles to grid': /transfer::(splat|particles_to_grid)|Particles/,
  'grid to particles, with collisions': /advection|solid::Solid>::(local|deflect|distance|placed)/,
  'pressure, drift and bodies': /poisson|flow::|surface::|bodies::|boundary::|check_quads/,
  whitewater: /whitewater/,
  'density and mesh': /picture::(field|mesh)/,
  'ripples and caustics': /picture::(relief|light|map)|photons|sine/,
  'rays from the vertices': /picture::vertices/,
  rasterising: /picture::facets|mark_convex/,
  'shading the liquid': /picture::shade/,
  'floor, bodies, outlines and spray': /picture::(direct|props|outline|spray)/,
  'glass and the finished pixels': /picture::glass|view3d/,
  'the rest': /./,
};

/** @param {() => unknown} frame */
async function reportStages(frame) {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.start');
  for (let count = 0; count < 600; count++) frame();
  const { nodes } = (await session.post('Profiler.stop')).profile;
  const stageOf = (/** @type {string} */ name) => Object.entries(STAGES).find(([, names]) => names.test(name))?.[0];
  const hitsOf = (/** @type {typeof nodes} */ some) => some.reduce((sum, { hitCount = 0 }) => sum + hitCount, 0);
  for (const stage of Object.keys(STAGES)) {
    const hits = hitsOf(nodes.filter(({ callFrame }) => stageOf(callFrame.functionName) === stage));
    row(`  ${stage}`, `${((100 * hits) / hitsOf(nodes)).toFixed(0)}%`);
  }
}

const tank = scenes['tank-3d'];
const simulation = await createSimulation({ ...tank, width: 1024, height: 576, seed: 1 });
simulation.step(3);
const frame = () => [simulation.step(1 / 60), simulation.render()];
speedRow(`liquid3d, tank-3d, ${simulation.stats().particles} particles, 1024×576`, await measure(() => frame), 2);
memoryRow('liquid3d, tank-3d: wasm memory', 64);
speedRow('liquid3d, its step alone', await measure(() => () => simulation.step(1 / 60)));
if (process.env.PLASH_PROFILE) await reportStages(frame);
let yaw = 0;
const turning = () => [simulation.configure({ yaw: ++yaw % 360 }), frame()];
speedRow('liquid3d, the whole frame while the camera turns', await measure(() => turning));

/** In yardsticks, for each particle and step. */
async function costAt(/** @type {number} */ resolution) {
  const finer = await createSimulation({ ...tank, seed: 1, options: { ...tank.options, resolution } });
  const [before, counter] = [finer.stats().steps, { frames: 0 }];
  const { speed } = await measure(() => () => [finer.step(1 / 60), counter.frames++], 10, 5);
  const { steps, particles = 0 } = finer.stats();
  return counter.frames / (steps - before) / speed / particles;
}
const growth = (await costAt(52)) / (await costAt(24));
row('liquid3d, ten times the particles: time for each and step', `${growth.toFixed(2)}×`, '1.5×', growth <= 1.5);
