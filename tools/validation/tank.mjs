// What the experiments on `liquid` are built and measured with.
import { createSimulation, describeOptions } from '../../dist/core.js';

/** @typedef {import('../../dist/core.js').Simulation} Simulation */
/** @typedef {import('../../dist/core.js').ObjectOf<'liquid'>} SceneObject */

export const FRAME = 1 / 60;
export const GRAVITY = Number((await describeOptions('liquid')).gravity?.default);

/** Runs `experiment` on a scene whose picture has four pixels to a cell.
 * @template Result
 * @param {{ aspect: number, resolution: number, objects: SceneObject[], options?: object, materials?: import('../../dist/core.js').SceneOf<'liquid'>['materials'] }} scene
 * @param {(simulation: Simulation) => Result} experiment */
export async function inTank({ aspect, resolution, objects, options, materials }, experiment) {
  const size = { width: 4 * Math.round(resolution * aspect), height: 4 * resolution };
  const simulation = await createSimulation({
    engine: 'liquid',
    ...size,
    seed: 1,
    options: { resolution, ...options },
    materials,
    objects,
  });
  try {
    return experiment(simulation);
  } finally {
    simulation.destroy();
  }
}

/** @param {Simulation} simulation
 * @param {number} seconds
 * @param {(time: number) => void} [before] each frame */
export function run(simulation, seconds, before) {
  for (let frame = 0; frame < Math.round(seconds / FRAME); frame++) {
    before?.(frame * FRAME);
    simulation.step(FRAME);
  }
}

/** The liquid that is drawn within a box of fractions, in heights².
 * @param {Simulation} simulation */
export function drawnArea(
  simulation,
  [left = 0, top = 0, right = 1, bottom = 1] = /** @type {number[]} */ ([]),
  field = 'liquid',
) {
  const { width, height, data } = simulation.field(field);
  let area = 0;
  for (let y = Math.round(top * height); y < Math.round(bottom * height); y++) {
    for (let x = Math.round(left * width); x < Math.round(right * width); x++) area += data[y * width + x] ?? 0;
  }
  return area / height ** 2;
}

/** How deep the liquid stands between two fractions of the width, in heights.
 * @param {Simulation} simulation
 * @param {number} left
 * @param {number} right */
export function depthBetween(simulation, left, right, bottom = 1) {
  const { width, height } = simulation;
  const columns = Math.round(right * width) - Math.round(left * width);
  return (drawnArea(simulation, [left, 0, right, bottom]) * height) / columns;
}

/** @param {Simulation} simulation */
export const volumeOf = (simulation) => simulation.stats().volume ?? 0;
/** @template {string} Type
 * @param {Type} type
 * @param {number[]} box */
export const block = (type, [left, top, right, bottom]) =>
  /** @type {const} */ ({ type, shape: 'rectangle', left, top, right, bottom });
/** @param {number[][]} points
 * @param {number} thickness */
export const line = (points, thickness) => /** @type {const} */ ({ type: 'wall', shape: 'line', points, thickness });

/** Runs until it sleeps, or for at most so many seconds more. Gives the seconds that it took.
 * @param {Simulation} simulation
 * @param {number} most */
export function settle(simulation, most) {
  let seconds = 0;
  for (; !simulation.stats().asleep && seconds < most; seconds += FRAME) simulation.step(FRAME);
  return seconds;
}
