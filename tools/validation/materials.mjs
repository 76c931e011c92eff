// The experiments that the materials of `liquid` are checked by.
import { createSimulation, scenes } from '../../dist/core.js';
import { block, depthBetween, drawnArea, GRAVITY, inTank, run, settle } from './tank.mjs';

/** @typedef {import('../../dist/core.js').Simulation} Simulation */

/** Seconds, and the bubble's height in a box of 2. From Zahedi, Kronbichler and Kreiss (2012), as transcribed in the Lethe
 * project.
 * @type {[number, number][]} */
const HYSING = [
  [0.508, 0.557],
  [0.97, 0.663],
  [1.524, 0.791],
  [1.985, 0.886],
  [2.539, 0.993],
  [2.979, 1.078],
];

/** The mean height of a material above the floor, in heights.
 * @param {Simulation} simulation
 * @param {string} material */
function meanHeight(simulation, material) {
  const { width, height, data } = simulation.field(material);
  let [total, moment] = [0, 0];
  data.forEach((cover, pixel) => {
    total += cover;
    moment += cover * (Math.floor(pixel / width) + 0.5);
  });
  return 1 - moment / total / height;
}

/** Case 1 of Hysing and others (2009). Gives the greatest error of the bubble's height.
 * @param {number} resolution */
export function risingBubble(resolution) {
  const options = { gravity: 0.49, viscosity: 0.0025, surfaceTension: 0.0030625 };
  /** @type {import('./tank.mjs').SceneObject[]} */
  const objects = [
    { type: 'pool', material: 'bubble', x: 0.5, y: 0.75, radius: 0.125 },
    block('pool', [0, 0, 1, 1]),
    { type: 'edge', side: 'top', mode: 'sticky' },
    { type: 'edge', side: 'bottom', mode: 'sticky' },
  ];
  return inTank(
    { aspect: 0.5, resolution, objects, options, materials: { bubble: { density: 0.1 } } },
    (simulation) => {
      const errors = HYSING.map(([time, height]) => {
        simulation.step(time - simulation.stats().time);
        return (2 * meanHeight(simulation, 'bubble')) / height - 1;
      });
      return errors.reduce((worst, error) => (Math.abs(error) > Math.abs(worst) ? error : worst));
    },
  );
}

/** Three layers that start upside down are shaken for five seconds, and left for twenty. Gives for each the share of it
 * that is then in its own layer, and its drawn area over the one that it started with.
 * @param {number} resolution */
export function shakenLayers(resolution) {
  const [names, depth] = [['honey', 'water', 'oil'], 0.2];
  /** @type {import('./tank.mjs').SceneObject[]} */
  const objects = names.map((material, at) => ({
    ...block('pool', [0, 0.4 + at * depth, 1, 0.4 + (at + 1) * depth]),
    material,
  }));
  return inTank({ aspect: 1, resolution, objects }, (simulation) => {
    const before = names.map((name) => drawnArea(simulation, [], name));
    run(simulation, 5, (time) => simulation.accelerate(14 * Math.sin(7 * time), 14 * Math.sin(11 * time)));
    simulation.accelerate(0, 0);
    run(simulation, 20);
    return names.map((name, at) => {
      const area = drawnArea(simulation, [], name);
      const own = drawnArea(simulation, [0, 1 - (at + 1) * depth, 1, 1 - at * depth], name) / area;
      return { name, own, kept: area / (before[at] ?? 0) };
    });
  });
}

/** A viscous film on a sticky floor, under gravity at 30°. Gives its mean speed over Nusselt's, g h² sin θ / 3ν.
 * @param {number} resolution */
export function film(resolution) {
  const [thickness, viscosity, angle] = [0.12, 0.1, 30];
  /** @type {import('./tank.mjs').SceneObject[]} */
  const objects = [block('pool', [0, 1 - thickness, 1, 1]), { type: 'edge', side: 'bottom', mode: 'sticky' }];
  return inTank({ aspect: 4, resolution, objects, options: { viscosity, gravityAngle: angle } }, (simulation) => {
    run(simulation, 1);
    const depth = depthBetween(simulation, 0.5, 0.6);
    const speeds = Array.from({ length: 40 }, (_, at) => simulation.sample(0.55, 1 - (depth * (at + 0.5)) / 40).vx);
    const nusselt = (GRAVITY * Math.sin((angle * Math.PI) / 180) * depth ** 2) / (3 * viscosity);
    return speeds.reduce((sum, speed) => sum + speed) / speeds.length / nusselt;
  });
}

/** Pours sand from a low tap. Gives the slope of the heap in degrees, and how far its outline then moves in a minute of
 * being kept awake, in cells.
 * @param {number} resolution */
export function heap(resolution, seconds = 60) {
  /** @type {import('./tank.mjs').SceneObject[]} */
  const objects = [{ type: 'source', id: 'tap', material: 'sand', x: 0.5, y: 0.55, radius: 0.025, rate: 0.02 }];
  return inTank({ aspect: 2, resolution, objects }, (simulation) => {
    const outline = () => Array.from({ length: 50 }, (_, at) => depthBetween(simulation, at / 50, (at + 1) / 50));
    run(simulation, 9);
    simulation.edit('tap', null);
    settle(simulation, 3);
    const before = outline();
    run(simulation, seconds, () => simulation.inject({ x: 0, y: 0, amount: 0 }));
    const after = outline();
    // A line through the flanks, from a fifth of the height to four fifths.
    const top = Math.max(...after);
    const flanks = after
      .map((depth, at) => [Math.abs(at - 24.5) / 25, depth])
      .filter(([, y = 0]) => y > 0.2 * top && y < 0.8 * top);
    const mean = (/** @type {(x: number, y: number) => number} */ of) =>
      flanks.reduce((sum, [x = 0, y = 0]) => sum + of(x, y), 0) / flanks.length;
    const slope =
      (mean((x, y) => x * y) - mean((x) => x) * mean((_, y) => y)) / (mean((x) => x * x) - mean((x) => x) ** 2);
    const cells = Math.max(...after.map((depth, at) => Math.abs(depth - (before[at] ?? 0)))) * resolution;
    return { degrees: (Math.atan(-slope) * 180) / Math.PI, cells };
  });
}

/** Runs the scene `lava-lamp`. Gives the least and the greatest share of its wax that is in the upper half over the next
 * minute, and the wax's drawn area over the one that it started with.
 * @param {number} seconds
 * @param {number} [resolution] */
export async function lavaLamp(seconds, resolution) {
  const scene = { ...scenes['lava-lamp'], width: 200, height: 300, seed: 1 };
  const simulation = await createSimulation({
    ...scene,
    options: { ...scene.options, ...(resolution && { resolution }) },
  });
  const before = drawnArea(simulation, [], 'wax');
  run(simulation, seconds);
  const shares = Array.from({ length: 60 }, () => {
    run(simulation, 1);
    return drawnArea(simulation, [0, 0, 1, 0.5], 'wax') / before;
  });
  const kept = drawnArea(simulation, [], 'wax') / before;
  simulation.destroy();
  return { least: Math.min(...shares), most: Math.max(...shares), kept };
}
