// The experiments that `liquid` is checked by, run on the built package. Each uses the default options unless it says so.
import { readFileSync } from 'node:fs';
import { createSimulation } from '../../dist/core.js';
import { block, depthBetween, drawnArea, FRAME, GRAVITY, inTank, line, run, settle, volumeOf } from './tank.mjs';

const measured = JSON.parse(readFileSync(new URL('../../tests/reference/dam-break.json', import.meta.url), 'utf8'));

/** Widths and depths, in heights. */
export const TANKS = [
  { aspect: 16 / 9, depth: 1 / 3 },
  { aspect: 1, depth: 0.5 },
  { aspect: 0.6, depth: 0.7 },
];
/** What the Lethe project adds to its simulated times before it compares them with Martin and Moyce's. */
export const GATE_DELAY = 0.175;

/** A tank's first mode, from a surface that starts as half a cosine, over three periods.
 * @param {{ aspect: number, depth: number, resolution: number }} tank */
export function sloshing({ aspect, depth, resolution }) {
  const [wavenumber, amplitude] = [Math.PI / aspect, Math.min(0.03 * aspect, 0.08 * depth)];
  const theory = (2 * Math.PI) / Math.sqrt(GRAVITY * wavenumber * Math.tanh(wavenumber * depth));
  const surface = Array.from({ length: 65 }, (_, at) => [
    at / 64,
    1 - depth - amplitude * Math.cos((Math.PI * at) / 64),
  ]);
  /** @type {import('./tank.mjs').SceneObject[]} */
  const objects = [{ type: 'pool', shape: 'polygon', points: [...surface, [1, 1], [0, 1]] }];
  return inTank({ aspect, resolution, objects }, (simulation) => {
    /** @type {[number, number][]} */
    const signal = [];
    /** @type {{ end: number, peak: number }[]} */
    const swings = [];
    for (let [time, last, peak] = [FRAME, 1, 0]; swings.length < 7 && time < 5 * theory; time += FRAME) {
      simulation.step(FRAME);
      const speed = simulation.sample(0.5, 1 - depth / 2).vx;
      signal.push([time, speed]);
      peak = Math.max(peak, Math.abs(speed));
      if (speed * last < 0 && time > theory / 4) {
        swings.push({ end: time - (FRAME * speed) / (speed - last), peak });
        peak = 0;
      }
      last = speed;
    }
    const [first, last] = [swings[0], swings[6]];
    if (!first || !last) throw new Error('it did not swing seven times');
    return { period: (last.end - first.end) / 3, theory, kept: Math.cbrt(last.peak / first.peak), signal };
  });
}

/** A narrow arm that starts full and a wide one, joined at the bottom. Gives how far their levels differ, in cells.
 * @param {number} resolution */
export function joinedVessels(resolution) {
  /** @type {import('./tank.mjs').SceneObject[]} */
  const objects = [
    block('wall', [0.25, 0.05, 0.45, 0.9]),
    block('pool', [0, 0.15, 0.25, 1]),
    block('pool', [0, 0.8, 1, 1]),
  ];
  return inTank({ aspect: 1, resolution, objects }, (simulation) => {
    run(simulation, 25);
    const difference = Math.abs(depthBetween(simulation, 0.02, 0.23) - depthBetween(simulation, 0.47, 0.98));
    return { cells: difference * resolution, asleep: simulation.stats().asleep };
  });
}

/** A primed tube over a vessel's rim. Gives the depth that is left above the inlet, in bores, and the share of the rest
 * that leaves in the next five seconds.
 * @param {number} resolution */
export function siphon(resolution) {
  const [inlet, exit, floor, bore] = [0.42, 0.7, 0.56, 0.045];
  const tube = [
    [0.5, inlet],
    [0.5, 0.14],
    [0.53, 0.1],
    [0.72, 0.1],
    [0.75, 0.14],
    [0.75, exit],
  ];
  /** @type {import('./tank.mjs').SceneObject[]} */
  const objects = [
    line(tube, bore + 0.03),
    { ...line(tube, bore), erase: true },
    { ...block('wall', [0.4, inlet, 0.6, inlet + 0.1]), erase: true },
    { ...block('wall', [0.65, exit, 0.85, exit + 0.1]), erase: true },
    { type: 'wall', shape: 'vessel', left: 0.05, top: 0.18, right: 0.62, bottom: floor, thickness: 0.02 },
    { ...line(tube, bore + 0.005), type: 'pool' },
    block('pool', [0.05, 0.22, 0.62, floor]),
    { type: 'edge', side: 'top', mode: 'open' },
    { type: 'edge', side: 'bottom', mode: 'open' },
  ];
  return inTank({ aspect: 1, resolution, objects }, (simulation) => {
    const above = () => (depthBetween(simulation, 0.07, 0.4, floor) - (floor - inlet)) / bore;
    const first = above();
    run(simulation, 10);
    const [left, volume] = [above(), volumeOf(simulation)];
    run(simulation, 5);
    return { first, left, lostAfter: 1 - volumeOf(simulation) / volume };
  });
}

/** A glass held upside down under water, which is stirred now and then so that it never sleeps.
 * Gives the share of its air that is left.
 * @param {number} resolution
 * @param {number} seconds */
export function upturnedGlass(resolution, seconds) {
  /** @type {import('./tank.mjs').SceneObject[]} */
  const objects = [
    line(
      [
        [0.35, 0.8],
        [0.35, 0.45],
        [0.65, 0.45],
        [0.65, 0.8],
      ],
      0.015,
    ),
    ...[
      [0, 0.2, 0.35, 1],
      [0.65, 0.2, 1, 1],
      [0, 0.2, 1, 0.45],
      [0, 0.68, 1, 1],
    ].map((box) => block('pool', box)),
  ];
  return inTank({ aspect: 1, resolution, objects }, (simulation) => {
    const air = () => 0.26 * 0.32 - drawnArea(simulation, [0.37, 0.47, 0.63, 0.79]);
    const before = air();
    for (let second = 0; second < seconds; second++) {
      simulation.inject({ x: 0.15, y: 0.5, amount: 0, vy: second % 2 ? 0.3 : -0.3 });
      run(simulation, 1);
    }
    return air() / before;
  });
}

/** Martin and Moyce's column, twice as high as it is wide, on a dry floor, at their Bond and Reynolds numbers. `delay`
 * is how long their gate is taken to have held it back, in their units of time.
 * @param {number} resolution */
export function damBreak(resolution, delay = 0) {
  const [aspect, side, real] = [2, 0.4, { side: 0.05715, gravity: 9.81, tension: 7.3e-5, viscosity: 1e-6 }];
  const [longer, heavier] = [side / real.side, GRAVITY / real.gravity];
  const options = {
    surfaceTension: real.tension * heavier * longer ** 2,
    viscosity: real.viscosity * Math.sqrt(heavier * longer ** 3),
  };
  /** @type {import('./tank.mjs').SceneObject[]} */
  const objects = [block('pool', [0, 1 - 2 * side, side / aspect, 1]), { type: 'edge', side: 'all', mode: 'sticky' }];
  return inTank({ aspect, resolution, objects, options }, (simulation) => {
    /** @type {[number, number][]} */
    const published = measured.front.T.map((/** @type {number} */ time, /** @type {number} */ index) => [
      time,
      measured.front.Z[index],
    ]);
    const pace = Math.sqrt((2 * GRAVITY) / side);
    /** @type {[number, number][]} */
    const simulated = [[0, 1]];
    for (const [time] of published) {
      simulation.step((time - delay) / pace - simulation.stats().time);
      const { width, height, data } = simulation.field('liquid');
      const floor = data.subarray((height - 2) * width, (height - 1) * width);
      simulated.push([time, (floor.findLastIndex((wet) => wet > 0.5) + 1) / height / side]);
    }
    const errors = published.map(([, front], index) => Math.abs((simulated[index + 1]?.[1] ?? 0) / front - 1));
    return { simulated, published, error: Math.max(...errors) };
  });
}

/** A slot in the thin floor of a wide tank. Gives its discharge over Torricelli's, while the depth falls by a third.
 * @param {number} resolution
 * @param {number} slot its width, in heights */
export function orifice(resolution, slot) {
  const [aspect, floor] = [1.5, 0.7];
  const half = slot / aspect / 2;
  /** @type {import('./tank.mjs').SceneObject[]} */
  const objects = [
    block('wall', [0, floor - 0.25 / resolution, 0.5 - half, floor + 0.25 / resolution]),
    block('wall', [0.5 + half, floor - 0.25 / resolution, 1, floor + 0.25 / resolution]),
    block('pool', [0, 0.05, 1, floor]),
    { type: 'edge', side: 'all', mode: 'open' },
    { type: 'edge', side: 'left' },
    { type: 'edge', side: 'right' },
  ];
  return inTank({ aspect, resolution, objects }, (simulation) => {
    const depth = () => depthBetween(simulation, 0, 1, floor);
    run(simulation, 0.5);
    const [first, seconds] = [depth(), Math.round((0.22 / slot) * 60) / 120];
    run(simulation, seconds);
    // The depth h follows d√h/dt = −C · slot · √(2g) / (2 · width).
    const elapsed = simulation.stats().time - 0.5;
    return (2 * aspect * (Math.sqrt(first) - Math.sqrt(depth()))) / (slot * Math.sqrt(2 * GRAVITY) * elapsed);
  });
}

/** Stirs hard on one side of a slanted wall half a cell thick. Gives the drawn area over `volume` at the end, and the
 * liquid that is drawn beyond the wall.
 * @param {number} resolution
 * @param {number} seconds */
export function stirring(resolution, seconds) {
  /** @type {import('./tank.mjs').SceneObject[]} */
  const objects = [
    line(
      [
        [0.76, 0],
        [0.84, 1],
      ],
      0.5 / resolution,
    ),
    block('pool', [0, 0.6, 0.75, 1]),
  ];
  return inTank({ aspect: 16 / 9, resolution, objects }, (simulation) => {
    const volume = volumeOf(simulation);
    run(simulation, seconds, (time) => {
      const [across, down] = [2.9 * time, 4.3 * time];
      const stroke = { x: 0.4 + 0.33 * Math.sin(across), y: 0.75 + 0.2 * Math.sin(down), radius: 0.08, amount: 0 };
      simulation.inject({ ...stroke, vx: 3 * Math.cos(across), vy: 2 * Math.cos(down) });
    });
    const beyond = drawnArea(simulation, [0.85, 0, 1, 1]) + drawnArea(simulation, [0.79, 0, 0.85, 0.3]);
    return { drawn: drawnArea(simulation) / volume, kept: volumeOf(simulation) / volume, beyond };
  });
}

/** Throws a ball of water into a pool. Gives the seconds until it sleeps, and how uneven its surface then is, in cells.
 * @param {number} resolution */
export function splash(resolution) {
  return inTank({ aspect: 16 / 9, resolution, objects: [block('pool', [0, 2 / 3, 1, 1])] }, (simulation) => {
    simulation.inject({ x: 0.25, y: 0.25, radius: 0.12, vx: 1, vy: 2 });
    settle(simulation, 60);
    const depths = Array.from({ length: 20 }, (_, at) => depthBetween(simulation, at / 20, (at + 0.1) / 20));
    return { seconds: simulation.stats().time, unevenness: (Math.max(...depths) - Math.min(...depths)) * resolution };
  });
}

/** Runs the same splash at 320×180 and 1920×1080. Gives the greatest difference between their velocities.
 * @param {number} resolution
 * @param {number} seconds */
export async function twoSizes(resolution, seconds) {
  /** @type {import('./tank.mjs').SceneObject[]} */
  const objects = [{ type: 'wall', x: 0.6, y: 0.7, radius: 0.1 }, block('pool', [0, 0.3, 0.3, 1])];
  const [small, large] = await Promise.all(
    [320, 1920].map(async (width) => {
      const size = { width, height: (width * 9) / 16 };
      const simulation = await createSimulation({
        engine: 'liquid',
        ...size,
        seed: 1,
        options: { resolution },
        objects,
      });
      simulation.inject({ x: 0.8, y: 0.3, radius: 0.1, vx: -1 });
      run(simulation, seconds);
      const velocities = [...simulation.field('u').data, ...simulation.field('v').data];
      simulation.destroy();
      return velocities;
    }),
  );
  if (!small?.some((velocity) => velocity !== 0)) throw new Error('nothing moved');
  return small.reduce((most, velocity, index) => Math.max(most, Math.abs(velocity - (large?.[index] ?? 0))), 0);
}
