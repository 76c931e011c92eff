// The experiments that the bodies of `liquid` are checked by.
import { block, depthBetween, inTank, run, settle, volumeOf } from './tank.mjs';

/** @typedef {import('../../dist/core.js').Simulation} Simulation */

/** @param {Simulation} simulation */
function firstBody(simulation) {
  const [body] = simulation.bodies();
  if (!body) throw new Error('there is no body');
  return body;
}

/** The depth of the liquid, in whichever of two places is further from the body.
 * @param {Simulation} simulation */
const depthAside = (simulation) =>
  firstBody(simulation).x > 0.5 ? depthBetween(simulation, 0.02, 0.2) : depthBetween(simulation, 0.8, 0.98);

/** Drops a flat box into a square tank. Gives the share of it that ends up under, and the rise of the level over what
 * Archimedes says.
 * @param {number} resolution
 * @param {number} density */
export function floatingBox(resolution, density) {
  const [width, height] = [0.4, 0.15];
  /** @type {import('./tank.mjs').SceneObject[]} */
  const objects = [
    block('pool', [0, 0.5, 1, 1]),
    { ...block('body', [0.3, 0.33, 0.3 + width, 0.33 + height]), density },
  ];
  return inTank({ aspect: 1, resolution, objects }, (simulation) => {
    const before = depthBetween(simulation, 0, 1);
    settle(simulation, 30);
    const depth = depthAside(simulation);
    const under = Math.min((firstBody(simulation).y + height / 2 - (1 - depth)) / height, 1);
    const rise = (depth - before) / (width * height * Math.min(density, 1));
    return { under, rise, asleep: simulation.stats().asleep, kept: volumeOf(simulation) / 0.5 };
  });
}

/** Drops a square in at a slant. Gives the degrees by which it ends up from lying flat, from 0 to 45.
 * @param {number} resolution
 * @param {number} density */
export function floatingSquare(resolution, density) {
  /** @type {import('./tank.mjs').SceneObject[]} */
  const objects = [block('pool', [0, 0.5, 1, 1]), { ...block('body', [0.38, 0.22, 0.62, 0.46]), density, angle: 15 }];
  return inTank({ aspect: 1, resolution, objects }, (simulation) => {
    settle(simulation, 30);
    return Math.abs(((firstBody(simulation).angle + 405) % 90) - 45);
  });
}

/** Five boxes, each a little off the one below, kept awake for a minute. Gives the furthest that any moves, in cells.
 * @param {number} resolution */
export function stack(resolution) {
  const side = 0.15;
  /** @type {import('./tank.mjs').SceneObject[]} */
  const objects = [0, 1, 2, 3, 4].map((at) =>
    block('body', [0.42 + (at % 2) * 0.01, 1 - (at + 1) * side, 0.42 + side + (at % 2) * 0.01, 1 - at * side]),
  );
  return inTank({ aspect: 1, resolution, objects }, (simulation) => {
    const before = simulation.bodies();
    run(simulation, 60, () => simulation.inject({ x: 0, y: 0, amount: 0 }));
    const moves = simulation
      .bodies()
      .map(({ x, y }, at) => Math.hypot(x - (before[at]?.x ?? 0), y - (before[at]?.y ?? 0)));
    return { cells: Math.max(...moves) * resolution, sleepsAfter: settle(simulation, 20) };
  });
}
