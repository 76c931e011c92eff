// The scenes that the water benchmarks run.
import { createSimulation } from '../dist/core.js';

export const RAIN = { width: 2000, height: 1000, particles: 1_000_000 };

/** Every other pixel is water, and what reaches the bottom starts again at the top. A step of 1 s is one tick.
 * `zoom` scales each side. */
export async function rain(zoom = 1, create = createSimulation) {
  const [width, height] = [2 * Math.round((zoom * RAIN.width) / 2), Math.round(zoom * RAIN.height)];
  const simulation = await create({
    engine: 'water',
    width,
    height,
    seed: 1,
    options: { pressure: false, tickRate: 1 },
    objects: [
      { type: 'drain', shape: 'rectangle', top: 1 - 1 / height, feeds: 'cloud' },
      { type: 'source', id: 'cloud', shape: 'rectangle', bottom: 1 / height, rate: width },
    ],
  });
  simulation.setField('water', rainField(width, height));
  return simulation;
}

export function rainField(width = RAIN.width, height = RAIN.height) {
  return new Uint8Array(width * height).map((_, index) => (index + Math.floor(index / width)) % 2);
}

/** A pool on 1000×500 that gravity rocks from side to side. Returns the work of one frame, picture included.
 * @param {number} particles before `zoom`, which scales each side */
export async function sloshing(particles, zoom = 1, create = createSimulation) {
  const simulation = await create({
    engine: 'water',
    width: Math.round(1000 * zoom),
    height: Math.round(500 * zoom),
    seed: 1,
    objects: [{ type: 'pool', shape: 'rectangle', right: 0.5, top: 1 - particles / 250_000 }],
  });
  let frames = 0;
  function frame() {
    if (frames % 120 === 0) simulation.configure({ gravityAngle: frames % 240 === 0 ? 15 : -15 });
    frames++;
    simulation.step(1 / 60);
    simulation.render();
  }
  while (frames < 120) frame();
  return { simulation, frame };
}

/** Over 250,000 voxels in two vessels. The upper pours into the lower, whose drain takes what the tap brings.
 * @type {import('../dist/types/core/index.js').Scene} */
export const pouring = {
  engine: 'water3d',
  width: 1000,
  height: 500,
  seed: 1,
  options: { size: [128, 128, 128], background: '#0b1020', floorColor: '#222d4d' },
  objects: [
    { type: 'wall', shape: 'vessel', from: [8, 16, 24], to: [88, 60, 104] },
    { type: 'wall', from: [60, 60, 60], to: [66, 61, 66], erase: true },
    { type: 'pool', from: [8, 35, 24], to: [88, 60, 104] },
    { type: 'source', from: [22, 0, 60], to: [30, 2, 68], rate: 5400 },
    { type: 'wall', shape: 'vessel', from: [14, 96, 14], to: [114, 127, 114] },
    { type: 'pool', from: [14, 117, 14], to: [114, 127, 114] },
    { type: 'drain', from: [100, 126, 60], to: [104, 127, 63] },
  ],
};
