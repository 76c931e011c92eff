// The experiments that the joints and the instruments of `liquid` are checked by.
import { oscillation } from './oscillation.mjs';
import { block, FRAME, GRAVITY, inTank, run, settle } from './tank.mjs';

/** @typedef {import('./tank.mjs').Simulation} Simulation */
/** @typedef {import('./tank.mjs').SceneObject} SceneObject */

/** @param {Simulation} simulation
 * @param {string} id */
function bodyOf(simulation, id) {
  const body = simulation.bodies().find((each) => each.id === id);
  if (!body) throw new Error(`there is no body ${id}`);
  return body;
}

/** A disc that swings in air. Gives its period over that of theory, which allows for the swing's size.
 * @param {number} resolution
 * @param {{ kind: 'hinge' | 'rope', density: number, degrees: number }} settings */
export function pendulum(resolution, { kind, density, degrees }) {
  const [length, radius, angle] = [0.4, 0.05, (degrees * Math.PI) / 180];
  const bob = { x: 0.5 + length * Math.sin(angle), y: 0.3 + length * Math.cos(angle), radius, density };
  const ends = kind === 'hinge' ? { x: 0.5, y: 0.3 } : { toX: 0.5, toY: 0.3 };
  /** @type {SceneObject[]} */
  const objects = [
    { type: 'body', id: 'bob', ...bob },
    { type: 'joint', kind, body: 'bob', ...ends },
  ];
  // The arithmetic-geometric mean gives the elliptic integral.
  let [high, low] = [1, Math.cos(angle / 2)];
  for (let round = 0; round < 5; round++) [high, low] = [(high + low) / 2, Math.sqrt(high * low)];
  const gyration = length ** 2 + (kind === 'hinge' ? radius ** 2 / 2 : 0);
  const theory = (2 * Math.PI * Math.sqrt(gyration / (GRAVITY * length))) / high;
  return inTank({ aspect: 1, resolution, objects }, (simulation) => {
    const { period, kept } = oscillation(simulation, 6, () => bodyOf(simulation, 'bob').x - 0.5);
    return { period: period / theory, kept };
  });
}

/** A box that bobs on a spring in air. Gives its period over 2π·√(m/k).
 * @param {number} resolution
 * @param {{ stiffness: number, density: number }} settings */
export function spring(resolution, { stiffness, density }) {
  /** @type {SceneObject[]} */
  const objects = [
    { ...block('body', [0.44, 0.4, 0.56, 0.52]), id: 'mass', density, vy: 0.2 },
    { type: 'joint', kind: 'spring', body: 'mass', toX: 0.5, toY: 0.05, stiffness },
  ];
  const theory = 2 * Math.PI * Math.sqrt((density * 0.12 ** 2) / stiffness);
  return inTank({ aspect: 1, resolution, objects }, (simulation) => {
    const { period, kept } = oscillation(simulation, 6, () => bodyOf(simulation, 'mass').vy);
    return { period: period / theory, kept };
  });
}

/** In cells: how far the point of a body that began at `pin` now is from it, in a square picture.
 * @param {import('../../dist/core.js').BodyState} start
 * @param {import('../../dist/core.js').BodyState} now
 * @param {[number, number]} pin
 * @param {number} resolution */
function strayOf(start, now, [x, y], resolution) {
  const [turn, across, down] = [((now.angle - start.angle) * Math.PI) / 180, x - start.x, y - start.y];
  const [cosine, sine] = [Math.cos(turn), Math.sin(turn)];
  return resolution * Math.hypot(now.x + across * cosine - down * sine - x, now.y + across * sine + down * cosine - y);
}

/** A paddle of a tenth of water's density, pinned off its centre under a heavy stream. Gives the furthest that it ever is
 * from its pin, in cells, and the degrees that it has swung through.
 * @param {number} resolution
 * @param {number} seconds */
export function paddle(resolution, seconds) {
  /** @type {SceneObject[]} */
  const objects = [
    { ...block('body', [0.3, 0.48, 0.7, 0.52]), id: 'paddle', density: 0.1 },
    { type: 'joint', body: 'paddle', x: 0.45, y: 0.5 },
    { type: 'source', x: 0.55, y: 0.08, radius: 0.05, rate: 0.15, vy: 2 },
    { type: 'edge', side: 'bottom', mode: 'open' },
  ];
  return inTank({ aspect: 1, resolution, objects }, (simulation) => {
    const start = bodyOf(simulation, 'paddle');
    let [cells, degrees] = [0, 0];
    run(simulation, seconds, () => {
      const now = bodyOf(simulation, 'paddle');
      [cells, degrees] = [
        Math.max(cells, strayOf(start, now, [0.45, 0.5], resolution)),
        degrees + Math.abs(now.spin) * FRAME,
      ];
    });
    return { cells, degrees };
  });
}

/** Ten links that hang from a pin, the last of which has `load` times the density of the rest.
 * @param {number} load
 * @returns {SceneObject[]} */
export const chain = (load) =>
  Array.from({ length: 10 }, (_, link) => {
    const top = 0.1 + 0.07 * link;
    return /** @type {SceneObject[]} */ ([
      { ...block('body', [0.485, top, 0.515, top + 0.07]), id: `link${link}`, density: link === 9 ? 2 * load : 2 },
      { type: 'joint', body: `link${link}`, to: link ? `link${link - 1}` : null, x: 0.5, y: top },
    ]);
  }).flat();

/** Keeps such a chain awake, once it has had a faint tap. Gives the furthest that a link moves, in cells.
 * @param {number} resolution
 * @param {number} load
 * @param {number} seconds */
export function hangingChain(resolution, load, seconds) {
  return inTank({ aspect: 1, resolution, objects: chain(load) }, (simulation) => {
    simulation.edit('link4', { vx: 0.002 });
    const before = simulation.bodies();
    let most = 0;
    run(simulation, seconds, () => {
      simulation.inject({ x: 0, y: 0, amount: 0 });
      const moves = simulation
        .bodies()
        .map(({ x, y }, at) => Math.hypot(x - (before[at]?.x ?? 0), y - (before[at]?.y ?? 0)));
      most = Math.max(most, ...moves);
    });
    return most * resolution;
  });
}

/** A flap hangs over a hole in a dam, and the water presses it shut. Gives the share of the water that gets through.
 * @param {number} resolution
 * @param {number} seconds */
export function flap(resolution, seconds) {
  /** @type {SceneObject[]} */
  const objects = [
    block('wall', [0.5, 0.2, 0.54, 0.65]),
    block('wall', [0.5, 0.85, 0.54, 1]),
    { ...block('body', [0.47, 0.6, 0.5, 0.9]), id: 'flap', density: 2 },
    { type: 'joint', body: 'flap', x: 0.485, y: 0.61 },
    block('pool', [0, 0.35, 0.5, 1]),
    { ...block('sensor', [0.54, 0, 1, 1]), id: 'beyond' },
  ];
  return inTank({ aspect: 1, resolution, objects }, (simulation) => {
    run(simulation, seconds, () => simulation.inject({ x: 0.9, y: 0.1, amount: 0 }));
    return (simulation.sensors()[0]?.volume ?? Number.NaN) / (simulation.stats().volume ?? 0);
  });
}

/** Oil on water on honey, at rest. Gives the worst error of the pressure at several depths, and of three sensors' volumes.
 * @param {number} resolution */
export function layers(resolution) {
  const strata = /** @type {const} */ ([
    ['oil', 0.8, 0.25, 0.5],
    ['water', 1, 0.5, 0.75],
    ['honey', 1.4, 0.75, 1],
  ]);
  /** @type {SceneObject[]} */
  const objects = strata.flatMap(([material, , top, bottom]) => [
    { ...block('pool', [0, top, 1, bottom]), material },
    { ...block('sensor', [0.13, 0.1, 0.71, 1]), material },
  ]);
  const weightAbove = (/** @type {number} */ y) =>
    GRAVITY *
    strata.reduce((sum, [, density, top, bottom]) => sum + density * Math.max(Math.min(y, bottom) - top, 0), 0);
  return inTank({ aspect: 1, resolution, objects }, (simulation) => {
    settle(simulation, 30);
    const pressures = [0.45, 0.6, 0.7, 0.85, 1].flatMap((y) =>
      [0.1, 0.5, 0.8].map((x) => (simulation.sample(x, y).pressure ?? 0) / weightAbove(y)),
    );
    const volumes = simulation.sensors().map(({ volume }) => volume / (0.58 * 0.25));
    const [pressure, volume] = [pressures, volumes].map((ratios) =>
      Math.max(...ratios.map((each) => Math.abs(each - 1))),
    );
    return { pressure: Number(pressure), volume: Number(volume) };
  });
}

/** Gives the lift on sunken things, each over the weight of the water that it displaces.
 * @param {number} resolution */
export function sunken(resolution) {
  const areas = { disc: Math.PI * 0.08 ** 2, box: 0.173 * 0.111, wedge: 0.02, ball: Math.PI * 0.07 ** 2 };
  /** @type {SceneObject[]} */
  const objects = [
    { type: 'wall', id: 'disc', x: 0.2, y: 0.5, radius: 0.08 },
    { ...block('wall', [0.6, 0.42, 0.773, 0.531]), id: 'box' },
    {
      type: 'wall',
      id: 'wedge',
      shape: 'polygon',
      points: [
        [0.15, 0.9],
        [0.35, 0.9],
        [0.22, 0.7],
      ],
    },
    { type: 'body', id: 'ball', x: 0.7, y: 0.78, radius: 0.07, density: 3 },
    { type: 'joint', kind: 'rope', body: 'ball', toX: 0.7, toY: 0.1 },
    block('pool', [0, 0.3, 1, 1]),
  ];
  return inTank({ aspect: 1, resolution, objects }, (simulation) => {
    settle(simulation, 30);
    return Object.fromEntries(
      Object.entries(areas).map(([id, area]) => [id, -simulation.force(id).fy / (GRAVITY * area)]),
    );
  });
}
