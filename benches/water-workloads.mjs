// The scenes that the water benchmarks run.
import { createSimulation } from '../dist/core.js';

export const RAIN = { width: 2000, height: 1000, particles: 1_000_000 };

/** Every other pixel is water, and what reaches the bottom starts again at the top. A step of 1 s is one tick. */
export async function rain() {
  const { width, height } = RAIN;
  const simulation = await createSimulation({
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
  simulation.setField('water', rainField());
  return simulation;
}

export function rainField() {
  const { width, height } = RAIN;
  return new Uint8Array(width * height).map((_, index) => (index + Math.floor(index / width)) % 2);
}

/** A pool on 1000×500 that gravity rocks from side to side. Returns the work of one frame, picture included.
 * @param {number} particles */
export async function sloshing(particles) {
  const simulation = await createSimulation({
    engine: 'water',
    width: 1000,
    height: 500,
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
