// The experiments on `liquid3d`.
import { readFileSync } from 'node:fs';
import { createSimulation } from '../../dist/core.js';
import { oscillation } from './oscillation.mjs';
import { GRAVITY, run, settle, volumeOf } from './tank.mjs';

/** @typedef {import('../../dist/core.js').Simulation} Simulation */
/** @typedef {import('../../dist/core.js').ObjectOf<'liquid3d'>} SceneObject */

/** @template Result
 * @param {import('../../dist/core.js').OptionsOf<'liquid3d'>} options
 * @param {SceneObject[]} objects
 * @param {(simulation: Simulation) => Result} experiment */
async function inTank(options, objects, experiment) {
  const simulation = await createSimulation({ engine: 'liquid3d', width: 640, height: 480, seed: 1, options, objects });
  try {
    return experiment(simulation);
  } finally {
    simulation.destroy();
  }
}

/** @param {number} depth */
const pool = (depth, right = 1) => /** @type {const} */ ({ type: 'pool', from: [0, 1 - depth, 0], to: [right, 1, 1] });

/** The mean of the field `depth`, each column weighted by a function of its place in fractions of the tank.
 * @param {Simulation} simulation
 * @param {(x: number, z: number) => number} weight */
function weighedDepth(simulation, weight) {
  const { width, height, data } = simulation.field('depth');
  let sum = 0;
  data.forEach((depth, index) => {
    sum += depth * weight(((index % width) + 0.5) / width, (Math.floor(index / width) + 0.5) / height);
  });
  return sum / data.length;
}

/** Drags fast to and fro across the picture, low enough to be in the liquid.
 * @param {Simulation} simulation
 * @param {number} seconds */
function stir(simulation, seconds) {
  run(simulation, seconds, (time) => {
    const [x, y] = [0.5 + 0.22 * Math.sin(4 * time), 0.66 + 0.08 * Math.sin(7 * time)];
    simulation.inject({ x, y, radius: 0.07, amount: 0, vx: 2.5 * Math.cos(4 * time), vy: 2 * Math.cos(7 * time) });
  });
}

/** A standing wave along the tank, or across its diagonal. Gives its period over that of theory.
 * @param {number} resolution
 * @param {{ tank: [number, number], depth: number, isDiagonal: boolean }} settings */
export function sloshing(resolution, { tank, depth, isDiagonal }) {
  const wavenumber = Math.PI * Math.hypot(1 / tank[0], isDiagonal ? 1 / tank[1] : 0);
  const theory = (2 * Math.PI) / Math.sqrt(GRAVITY * wavenumber * Math.tanh(wavenumber * depth));
  /** @type {(x: number, z: number) => number} */
  const mode = (x, z) => Math.cos(Math.PI * x) * (isDiagonal ? Math.cos(Math.PI * z) : 1);
  return inTank({ tank, resolution }, [], (simulation) => {
    const { width, height, data } = simulation.field('depth');
    const place = (/** @type {number} */ index) =>
      mode(((index % width) + 0.5) / width, (Math.floor(index / width) + 0.5) / height);
    simulation.setField(
      'depth',
      data.map((_, index) => depth + 0.03 * place(index)),
    );
    const { period, kept } = oscillation(simulation, Math.min(5 * theory, 10), () => weighedDepth(simulation, mode));
    return { period: period / theory, kept };
  });
}

/** A column twice as high as it is wide. Gives the front's greatest error, as a share. The front is where half a cell stands.
 * @param {number} resolution
 * @param {number} delay that is allowed for the real gate, in the experiment's own time */
export function damBreak(resolution, delay = 0) {
  /** @type {{ front: { T: number[], Z: number[] } }} */
  const { front } = JSON.parse(readFileSync(new URL('../../tests/reference/dam-break.json', import.meta.url), 'utf8'));
  const [side, length] = [0.4, 2];
  return inTank({ tank: [length, side], resolution }, [pool(2 * side, side / length)], (simulation) => {
    const errors = front.T.map((time, index) => {
      simulation.step((time - delay) / Math.sqrt((2 * GRAVITY) / side) - simulation.stats().time);
      const { width, height, data } = simulation.field('depth');
      const cells = Array.from({ length: width }, (_, x) =>
        [...data].reduce((sum, depth, at) => sum + (at % width === x ? (depth * resolution) / height : 0), 0),
      );
      const last = cells.findLastIndex((depth) => depth > 0.5);
      const [wet = 0, dry = 0] = cells.slice(last);
      return ((last + 0.5 + (wet - 0.5) / (wet - dry)) * length) / width / side / (front.Z[index] ?? 0) - 1;
    });
    return errors.reduce((worst, error) => (Math.abs(error) > Math.abs(worst) ? error : worst));
  });
}

/** Drops a sphere in. Gives the share of it that is under once it sleeps, and the seconds until then.
 * @param {number} resolution
 * @param {number} density */
export function draught(resolution, density) {
  const radius = 0.15;
  /** @type {SceneObject} */
  const ball = { type: 'body', shape: 'sphere', at: [0.5, 0.3, 0.5], radius, density };
  return inTank({ tank: [0.8, 0.8], resolution }, [pool(0.5), ball], (simulation) => {
    const seconds = settle(simulation, 60);
    const isBeside = (/** @type {number} */ x, /** @type {number} */ z) => {
      const [body] = simulation.bodies();
      return Number(Math.hypot(x - (body?.x ?? 0), z - (body?.z ?? 0)) * 0.8 > radius + 2 / resolution);
    };
    const { width, height } = simulation.field('depth');
    let beside = 0;
    for (let column = 0; column < width * height; column++) {
      beside += isBeside(((column % width) + 0.5) / width, (Math.floor(column / width) + 0.5) / height);
    }
    const surface = 1 - (weighedDepth(simulation, isBeside) * width * height) / beside;
    const under = Math.min(((simulation.bodies()[0]?.y ?? 0) + radius - surface) / radius, 2);
    return { share: (under * under * (3 - under)) / 4, seconds };
  });
}

/** Stirs hard, and lets it settle. Gives the volume that is then drawn, over the volume at the start. That is read from the
 * liquid's area in a picture from the front, against the areas of a fuller and an emptier tank.
 * @param {number} resolution
 * @param {number} seconds */
export async function drawnVolume(resolution, seconds) {
  const [depth, options] = [0.35, { resolution, yaw: 0, pitch: 5, colors: ['#000'], floorColor: 'transparent' }];
  const areaOf = (/** @type {Simulation} */ simulation) => {
    simulation.configure({ foam: 0, shading: 0, refraction: 0 });
    return simulation.render().reduce((area, byte, index) => area + Number(index % 4 === 3 && byte > 190), 0);
  };
  const [low = 0, high = 0] = await Promise.all(
    [0.9, 1.1].map((share) => inTank(options, [pool(share * depth)], areaOf)),
  );
  return inTank(options, [pool(depth)], (simulation) => {
    stir(simulation, seconds);
    const asleepAfter = settle(simulation, 60);
    return { volume: 0.9 + (0.2 * (areaOf(simulation) - low)) / (high - low), asleepAfter };
  });
}

/** Stirs hard on one side of a wall one cell thick, which starts `offset` cells past a face. Gives the share that gets through.
 * @param {number} resolution
 * @param {number} offset
 * @param {number} seconds */
export function thinWall(resolution, offset, seconds) {
  const [from, to] = [0, 1].map((cells) => 0.7 + (offset + cells) / (2 * resolution));
  /** @type {SceneObject} */
  const wall = { type: 'wall', from: [from ?? 0, 0, 0], to: [to ?? 0, 1, 1] };
  return inTank({ tank: [2, 0.5], resolution, yaw: 0, sway: 60 }, [wall, pool(0.5, from)], (simulation) => {
    stir(simulation, seconds);
    // A particle against the wall counts in the column after its own too.
    return weighedDepth(simulation, (x) => Number(x > (from ?? 0) + 1 / (2 * resolution))) / volumeOf(simulation);
  });
}

/** Thick liquid that is let go as a wave sinks back without swinging. Gives its rate over that of lubrication theory.
 * @param {number} resolution */
export function levelling(resolution) {
  const [length, depth, viscosity] = [4, 0.25, 0.2];
  const wavenumber = Math.PI / length;
  const theory = (GRAVITY * depth ** 3 * wavenumber ** 2) / (3 * viscosity);
  return inTank({ tank: [length, 4], resolution, viscosity }, [], (simulation) => {
    const { width, data } = simulation.field('depth');
    simulation.setField(
      'depth',
      data.map((_, index) => depth + 0.06 * Math.cos((Math.PI * ((index % width) + 0.5)) / width)),
    );
    const [first = 0, last = 0] = [0.5, 3].map((seconds) => {
      simulation.step(seconds);
      return weighedDepth(simulation, (x, z) => Math.cos(Math.PI * x) * Number(Math.abs(z - 0.5) < 0.2));
    });
    return Math.log(first / last) / 3 / theory;
  });
}

/** Prints the figures of docs/validation.md. */
export async function reportLiquid3d() {
  const report = (/** @type {string} */ text) => console.log(`liquid3d, ${text}`);
  const percent = (/** @type {number} */ share) => `${(100 * share).toFixed(1)}%`;
  for (const [tank, depth] of /** @type {[[number, number], number][]} */ ([
    [[1.8, 0.9], 0.4],
    [[1, 1], 0.6],
    [[2, 1.2], 0.25],
  ])) {
    for (const isDiagonal of [false, true]) {
      const { period, kept } = await sloshing(24, { tank, depth, isDiagonal });
      const mode = isDiagonal ? 'across the diagonal' : 'along';
      report(
        `sloshing ${mode} of ${tank.join(' × ')}, ${depth} deep: ${percent(period - 1)}, keeping ${percent(kept)}`,
      );
    }
  }
  for (const resolution of [24, 40]) {
    const [sudden, late] = [await damBreak(resolution), await damBreak(resolution, 0.175)];
    report(`dam break at ${resolution}: ${percent(sudden)}, and ${percent(late)} with the gate's delay`);
  }
  for (const density of [0.1, 0.3, 0.5, 0.7, 0.9]) {
    const { share, seconds } = await draught(24, density);
    report(`a sphere of density ${density}: ${share.toFixed(3)} under, asleep after ${seconds.toFixed(0)} s`);
  }
  const { volume, asleepAfter } = await drawnVolume(24, 60);
  report(`after a minute of stirring: ${percent(volume)} is drawn, asleep after ${asleepAfter.toFixed(0)} s`);
  for (const offset of [0, 0.3, 0.5]) report(`through a wall at ${offset}: ${await thinWall(20, offset, 20)}`);
  report(`thick liquid levels at ${percent(await levelling(20))} of the rate of lubrication theory`);
}
