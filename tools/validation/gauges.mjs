// The experiments that the option `level` is checked by.
import { createSimulation, scenes } from '../../dist/core.js';
import { block, line, run, settle } from './tank.mjs';

/** @typedef {import('../../dist/core.js').Simulation} Simulation */
/** @typedef {import('./tank.mjs').SceneObject} SceneObject */

/** @param {number} width
 * @param {number} height
 * @param {Extract<SceneObject, { type: 'wall' }>[]} hollows */
const cutOut = (width, height, ...hollows) => ({
  width,
  height,
  objects: [block('wall', [-1, -1, 2, 2]), ...hollows.map((hollow) => ({ ...hollow, erase: true }))],
});

export const CONTAINERS = {
  box: cutOut(200, 300, { ...block('wall', [0.05, 0.03, 0.95, 0.97]), rounding: 0.08 }),
  circle: cutOut(300, 300, { type: 'wall', x: 0.5, y: 0.5, radius: 0.47 }),
  bottle: cutOut(
    150,
    300,
    { ...block('wall', [0.1, 0.4, 0.9, 0.97]), rounding: 0.12 },
    block('wall', [0.41, 0.03, 0.59, 0.5]),
  ),
  // "NUT", whose letters have arms and arches that trap liquid and air.
  word: cutOut(
    600,
    240,
    line(
      [
        [0.07, 0.85],
        [0.07, 0.15],
        [0.25, 0.85],
        [0.25, 0.15],
      ],
      0.16,
    ),
    line(
      [
        [0.4, 0.15],
        [0.4, 0.75],
        [0.44, 0.85],
        [0.54, 0.85],
        [0.58, 0.75],
        [0.58, 0.15],
      ],
      0.16,
    ),
    line(
      [
        [0.71, 0.15],
        [0.93, 0.15],
        [0.82, 0.15],
        [0.82, 0.85],
      ],
      0.16,
    ),
  ),
};

/** The greatest distance of the surface from the line, as a share of the container's height. It is averaged over each
 * stretch of surface, and leaves out the columns with a body in them. Liquid or air anywhere else counts too.
 * @param {Simulation} simulation
 * @param {number} level */
function errorOf(simulation, level) {
  const [{ width, height, data }, walls] = [simulation.field('liquid'), simulation.field('walls').data];
  const [top, bottom] = [Math.floor(walls.indexOf(0) / width), Math.floor(walls.lastIndexOf(0) / width) + 1];
  const [surface, bodies] = [bottom - level * (bottom - top), simulation.bodies()];
  const row = Math.min(Math.max(Math.floor(surface), top), bottom - 1);
  const isClear = (/** @type {number} */ x) => bodies.every((body) => Math.abs(body.x * width - x) > 0.09 * height);
  let [worst, total, columns] = [0, 0, 0];
  for (let x = 0; x <= width; x++) {
    if (x < width && !walls[row * width + x] && isClear(x)) {
      columns++;
      for (let y = top; y < bottom; y++) {
        if (!walls[y * width + x]) total += (data[y * width + x] ?? 0) - Math.min(Math.max(y + 1 - surface, 0), 1);
      }
    } else if (columns) {
      if (columns > 8) worst = Math.max(worst, Math.abs(total) / columns / (bottom - top));
      [total, columns] = [0, 0];
    }
  }
  return worst;
}

/** Opens a gauge, changes its level at random and at random times, and then takes it to each of `levels`. Gives the greatest
 * error at rest, and the longest that it took to sleep.
 * @param {keyof typeof CONTAINERS} name
 * @param {{ floats: boolean, changes: number, levels: number[] }} trial */
export async function gauge(name, { floats, changes, levels }) {
  const { objects, ...size } = CONTAINERS[name];
  /** @type {SceneObject[]} */
  const bodies = floats ? [{ type: 'body', x: 0.4, y: 0.6, radius: 0.05, density: 0.5 }] : [];
  const simulation = await createSimulation({
    ...scenes.gauge,
    ...size,
    seed: 1,
    objects: [...objects, ...bodies],
  });
  const opening = errorOf(simulation, Number(scenes.gauge?.options?.level));
  for (let change = 1; change <= changes; change++) {
    simulation.configure({ level: (change * change * 0.618034) % 1 });
    run(simulation, change % 10 ? 1 / 60 : 0.5);
  }
  const results = levels.map((level) => {
    simulation.configure({ level });
    const seconds = settle(simulation, 20);
    return { seconds, error: errorOf(simulation, level) };
  });
  simulation.destroy();
  return {
    opening,
    error: Math.max(...results.map(({ error }) => error)),
    seconds: Math.max(...results.map(({ seconds }) => seconds)),
  };
}
