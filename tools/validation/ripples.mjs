// The experiments that the engine `ripples` is checked by. Lengths here are in cells, and a pixel is a cell.
import { createSimulation, scenes } from '../../dist/core.js';

/** @typedef {import('../../dist/core.js').Simulation} Simulation */
/** @typedef {import('../../dist/core.js').ObjectOf<'ripples'>} SceneObject */
/** @typedef {{ gravity: number, depth: number, surfaceTension: number }} Water */

const TAU = 2 * Math.PI;
/** Gravity and surface tension count alike at a wavelength of 10 cells. */
const WATER = { gravity: 1000, depth: 3, surfaceTension: 2500 };

/** @param {number} wavelength
 * @param {Water} water */
function frequencyOf(wavelength, { gravity, depth, surfaceTension }) {
  const k = TAU / wavelength;
  return Math.sqrt((gravity * k + surfaceTension * k ** 3) * Math.tanh(k * depth));
}

/** @param {number} width
 * @param {number} height
 * @param {Partial<Water> & { viscosity?: number }} stated
 * @param {SceneObject[]} objects */
function tank(width, height, stated = {}, objects = []) {
  const { gravity, depth, surfaceTension, viscosity = 0 } = { ...WATER, ...stated };
  const options = {
    resolution: height,
    gravity: gravity / height,
    depth: depth / height,
    surfaceTension: surfaceTension / height ** 3,
    viscosity: viscosity / height ** 2,
    damping: 0,
  };
  return createSimulation({ engine: 'ripples', width, height, seed: 1, options, objects });
}

/** @param {Simulation} simulation */
const heightsOf = (simulation) => /** @type {Float32Array} */ (simulation.field('height').data);

/** @param {Simulation} simulation
 * @param {(x: number, y: number) => number} shape */
function release(simulation, shape) {
  const { width, height } = simulation;
  const at = (/** @type {number} */ cell) => 1e-3 * shape((cell % width) + 0.5, Math.floor(cell / width) + 0.5);
  simulation.setField(
    'height',
    Float32Array.from({ length: width * height }, (_, cell) => at(cell)),
  );
}

/** Reads between the cells.
 * @param {{ width: number, data: ArrayLike<number> }} field
 * @param {number} x
 * @param {number} y */
function between({ width, data }, x, y) {
  const [left, top] = [Math.floor(x - 0.5), Math.floor(y - 0.5)];
  const row = (/** @type {number} */ first) =>
    (data[first] ?? 0) * (left + 1.5 - x) + (data[first + 1] ?? 0) * (x - 0.5 - left);
  return row(top * width + left) * (top + 1.5 - y) + row((top + 1) * width + left) * (y - 0.5 - top);
}

/** The period of a standing wave over theory's, less 1. It lies along the tank, or across its diagonal.
 * @param {{ wavelength: number, depth: number, isDiagonal?: boolean }} trial */
export async function standingWave({ wavelength, depth, isDiagonal }) {
  const length = Math.round(isDiagonal ? wavelength * Math.SQRT2 : wavelength);
  const side = length * Math.ceil(100 / length);
  const simulation = await tank(side, isDiagonal ? side : 100, { depth });
  const wave = (/** @type {number} */ at) => Math.cos((TAU * at) / length);
  release(simulation, (x, y) => wave(x) * (isDiagonal ? wave(y) : 1));
  const period = TAU / frequencyOf(isDiagonal ? length / Math.SQRT2 : length, { ...WATER, depth });
  const crossings = [];
  for (let tick = 0, last = 1; crossings.length < 5 && tick < 200; tick++) {
    simulation.step(period / 23);
    const height = heightsOf(simulation)[0] ?? 0;
    if (height * last < 0) crossings.push(tick + last / (last - height));
    last = height;
  }
  simulation.destroy();
  return ((crossings[4] ?? NaN) - (crossings[0] ?? NaN)) / 46 - 1;
}

/** The rate at which viscosity lowers a wave, over Lamb's 2·ν·k². */
export async function viscousDecay() {
  const [simulation, k] = [await tank(100, 100, { viscosity: 2 }), TAU / 20];
  release(simulation, (x) => Math.cos(k * x));
  const [first = 0, second = 0] = [0, 1].map(() => {
    const heights = Array.from({ length: 180 }, () => [simulation.step(1 / 60), heightsOf(simulation)[0]][1] ?? 0);
    return Math.hypot(...heights);
  });
  simulation.destroy();
  return Math.log(first / second) / 3 / (2 * 2 * k * k);
}

/** How much the outer foot of a drop's highest ring varies in radius, as a share of that.
 * @param {number} radius */
export async function ring(radius) {
  const simulation = await tank(201, 201, { surfaceTension: 0 });
  simulation.inject({ x: 0.5, y: 0.5, radius: radius / 201 });
  simulation.step(1.5);
  const field = simulation.field('height');
  const along = (/** @type {number} */ angle) =>
    Array.from({ length: 1960 }, (_, step) =>
      between(field, 100.5 + (step / 20) * Math.cos(angle), 100.5 + (step / 20) * Math.sin(angle)),
    );
  const crest = along(0).indexOf(Math.max(...along(0).slice(300)));
  // The cells would show in the place of a crest, which is flat.
  const radii = Array.from({ length: 24 }, (_, turn) =>
    along((turn * TAU) / 24).findIndex((height, step) => step > crest && height < 0),
  );
  simulation.destroy();
  return (Math.max(...radii) - Math.min(...radii)) / crest;
}

/** What an open edge returns, over the height of what reached it: the difference from a tank that goes on. The wave is a straight
 * train of that length, or with none a drop's rings, which meet the edge at every angle.
 * @param {{ wavelength?: number, depth: number }} trial */
export async function openEdge({ wavelength, depth }) {
  const [width, height] = wavelength ? [6 * wavelength, 64] : [120, 200];
  /** @type {SceneObject[]} */
  const edge = [{ type: 'edge', side: 'right', mode: 'open' }];
  const both = [await tank(width, height, { depth }, edge), await tank(5 * width, height, { depth })];
  for (const simulation of both) {
    if (wavelength)
      release(simulation, (x) => Math.cos((TAU * x) / wavelength) * Math.exp(-((x / (1.7 * wavelength)) ** 2)));
    else simulation.inject({ x: 70 / simulation.width, y: 0.5, radius: 8 / height });
  }
  const [length = 0, water] = [wavelength ?? 12, { ...WATER, depth }];
  const groupSpeed = (frequencyOf(length / 1.01, water) - frequencyOf(length, water)) / ((0.01 * TAU) / length);
  let [arrived, returned] = [0, 0];
  for (let tick = 0; tick < 120; tick++) {
    for (const simulation of both) simulation.step(((wavelength ? 2 : 1.3) * width) / groupSpeed / 120);
    const [open, endless] = both.map(heightsOf);
    open?.forEach((own, cell) => {
      const free = endless?.[Math.floor(cell / width) * 5 * width + (cell % width)] ?? 0;
      returned = Math.max(returned, Math.abs(own - free));
      if (cell % width === width - 1) arrived = Math.max(arrived, Math.abs(free));
    });
  }
  for (const simulation of both) simulation.destroy();
  return returned / arrived;
}

/** Drops fall on one side of a wall one cell thick. Gives the greatest height beyond it, and the mean level before it over
 * the greatest height there.
 * @param {number} degrees */
export async function thinWall(degrees) {
  const [across, down] = [Math.cos((degrees * TAU) / 360), Math.sin((degrees * TAU) / 360)];
  const points = [-1, 1].map((end) => [0.503 + end * across, 0.497 + end * down]);
  const simulation = await tank(80, 80, {}, [{ type: 'wall', shape: 'line', points, thickness: 1 / 80 }]);
  for (const [aside = 0, along = 0] of [
    [0.03, 0],
    [0.2, 0.1],
    [0.05, -0.3],
  ]) {
    simulation.inject({ x: 0.5 - aside * down + along * across, y: 0.5 + aside * across + along * down, radius: 0.1 });
    simulation.step(2);
  }
  let [beyond, greatest, sum] = [0, 0, 0];
  heightsOf(simulation).forEach((height, cell) => {
    const side = ((Math.floor(cell / 80) + 0.5) / 80 - 0.497) * across - (((cell % 80) + 0.5) / 80 - 0.503) * down;
    if (side < 0) beyond = Math.max(beyond, Math.abs(height));
    else [greatest, sum] = [Math.max(greatest, Math.abs(height)), sum + height];
  });
  simulation.destroy();
  return { beyond, level: Math.abs(sum) / 3200 / greatest };
}

/** In degrees, for each peak of the scene `double-slit` from the second on one side to that on the other: where theory has
 * it, and where it is on an arc about the slits. */
export async function twoSlits() {
  const scene = scenes['double-slit'];
  const simulation = await createSimulation({ ...scene, seed: 1 });
  const { gravity = 0, depth = 0, surfaceTension = 0 } = /** @type {Partial<Water>} */ (scene.options);
  const [paddle, upper, lower] = ['paddle', 'upper', 'lower'].map(
    (name) =>
      /** @type {Record<'frequency' | 'top' | 'right', number>} */ (scene.objects?.find(({ id }) => id === name)),
  );
  if (!paddle || !upper || !lower) throw new Error('the scene lacks a part');
  let wavelength = 0.02;
  while (frequencyOf(wavelength, { gravity, depth, surfaceTension }) > TAU * paddle.frequency) wavelength *= 1.001;
  const angles = Array.from({ length: 881 }, (_, step) => step / 10 - 44);
  const energies = angles.map(() => 0);
  simulation.step(10);
  for (let tick = 0; tick < 16; tick++) {
    simulation.step(1 / 16 / paddle.frequency);
    const field = simulation.field('height');
    angles.forEach((degrees, index) => {
      const [angle, radius] = [(degrees * TAU) / 360, 0.7 * field.height];
      const height = between(
        field,
        upper.right * field.width + radius * Math.cos(angle),
        field.height / 2 + radius * Math.sin(angle),
      );
      energies[index] = (energies[index] ?? 0) + height * height;
    });
  }
  simulation.destroy();
  return [-2, -1, 0, 1, 2].map((order) => {
    const theory = (Math.asin((order * wavelength) / (lower.top - upper.top)) * 360) / TAU;
    const near = energies.map((energy, index) => (Math.abs((angles[index] ?? 0) - theory) < 8 ? energy : 0));
    return { theory, found: angles[near.indexOf(Math.max(...near))] ?? NaN };
  });
}

/** Prints the figures of docs/validation.md. */
export async function reportRipples() {
  const report = (/** @type {string} */ text) => console.log(`ripples, ${text}`);
  const worst = (/** @type {number[]} */ shares) => `${(100 * Math.max(...shares.map(Math.abs))).toFixed(1)}%`;
  const wavelengths = [6, 8, 11, 16, 25, 40, 64, 100];
  for (const depth of [1, 3, 8, 20, 500]) {
    const trials = wavelengths.flatMap((wavelength) =>
      [false, true].map((isDiagonal) => ({ wavelength, depth, isDiagonal })),
    );
    report(`${depth} cells deep: periods within ${worst(await Promise.all(trials.map(standingWave)))}`);
  }
  for (const depth of [1, 3, 8, 30]) {
    const trains = await Promise.all(wavelengths.map((wavelength) => openEdge({ wavelength, depth })));
    report(
      `${depth} cells deep: an open edge returns ${worst(trains)} of a train, and ${worst([await openEdge({ depth })])} of a ring`,
    );
  }
  report(`viscosity: ${(await viscousDecay()).toFixed(3)} of Lamb's rate`);
  report(`a ring: round to ${worst(await Promise.all([4, 8, 16].map(ring)))}`);
  const peaks = (await twoSlits()).map(({ theory, found }) => `${found.toFixed(1)}° for ${theory.toFixed(1)}°`);
  report(`two slits: ${peaks.join(', ')}`);
  const walls = await Promise.all(Array.from({ length: 60 }, (_, step) => thinWall(3 * step)));
  const most = (/** @type {'beyond' | 'level'} */ key) => Math.max(...walls.map((wall) => wall[key])).toExponential(0);
  report(`a thin wall: ${most('beyond')} passes, and the level is ${most('level')} of the waves' height`);
}
