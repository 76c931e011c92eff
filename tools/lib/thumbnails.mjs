// A picture of each built-in scene, taken by running it.
import { join } from 'node:path';
import jpeg from 'jpeg-js';
import { loadCore } from './built.mjs';
import { landscape } from './landscape.mjs';
import { root } from './run.mjs';

/** @typedef {import('../../www/core/index.js').Simulation} Simulation */

const [WIDTH, HEIGHT] = [480, 270];
const [DARK_PAGE, LIGHT_PAGE] = [
  [7, 8, 13],
  [250, 248, 243],
];
const FRAME_RATE = 30;
/** The frames that are looked at. The busiest one is kept. */
const CANDIDATES = [36, 60, 90, 130, 180];
/** Samples along each side of a thumbnail's pixel. */
const SAMPLES = 3;

/** @param {string} scene its name */
export const thumbnailOf = (scene) => join(root, `www/thumbnails/${scene}.jpg`);

/** The whole picture, laid over the page's colour and fitted into a thumbnail.
 * @param {Simulation} simulation
 * @param {number[]} page */
function snapshot(simulation, page) {
  const { width, height } = simulation;
  const source = simulation.render();
  const scale = Math.max(width / WIDTH, height / HEIGHT);
  const data = new Uint8ClampedArray(WIDTH * HEIGHT * 4);
  const samples = scale > 1 ? SAMPLES : 1;
  for (let pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
    let [red, green, blue, cover] = [0, 0, 0, 0];
    for (let sample = 0; sample < samples * samples; sample++) {
      const across = (pixel % WIDTH) + ((sample % samples) + 0.5) / samples;
      const down = Math.floor(pixel / WIDTH) + (Math.floor(sample / samples) + 0.5) / samples;
      const x = Math.floor((across - WIDTH / 2) * scale + width / 2);
      const y = Math.floor((down - HEIGHT / 2) * scale + height / 2);
      if (x < 0 || x >= width || y < 0 || y >= height) continue;
      const at = 4 * (y * width + x);
      const weight = (source[at + 3] ?? 0) / 255 / (samples * samples);
      red += (source[at] ?? 0) * weight;
      green += (source[at + 1] ?? 0) * weight;
      blue += (source[at + 2] ?? 0) * weight;
      cover += weight;
    }
    [red, green, blue].forEach((sum, channel) => {
      data[4 * pixel + channel] = sum + (page[channel] ?? 0) * (1 - cover);
    });
  }
  return data;
}

/** How much there is to see: the sum of the differences between neighbours.
 * @param {Uint8ClampedArray} data */
function detail(data) {
  let sum = 0;
  for (let index = 4; index < data.length; index++) sum += Math.abs((data[index] ?? 0) - (data[index - 4] ?? 0));
  return sum;
}

/** Draws a wave, as a visitor would in a scene that is empty until touched.
 * @param {Simulation} simulation */
function scribble(simulation) {
  /** @param {number} part */
  const at = (part) => ({ x: 0.12 + 0.72 * part, y: 0.5 - 0.22 * Math.sin(part * 7) });
  for (let dab = 0; dab < 24; dab++) {
    const [from, to] = [at(dab / 24), at((dab + 1) / 24)];
    simulation.inject({ ...to, fromX: from.x, fromY: from.y, vx: (to.x - from.x) * 30, vy: (to.y - from.y) * 20 });
    simulation.step(1 / 60);
  }
}

/** The bytes of a JPEG file, which are the same on every machine.
 * @param {import('../../www/core/index.js').Scene} scene */
export async function photograph(scene) {
  const { createSimulation } = await loadCore();
  const size = scene.width || scene.height ? {} : { width: WIDTH, height: HEIGHT };
  const simulation = await createSimulation({ seed: 1, ...scene, ...size });
  const showsBackdrop =
    (scene.engine === 'ink' && !scene.options?.gradient && (scene.options?.distortion || scene.options?.reveal)) ||
    (scene.engine === 'ripples' && !scene.options?.colors && !scene.options?.view);
  const page = scene.engine === 'ink' && scene.options?.paper ? LIGHT_PAGE : DARK_PAGE;
  const awaitsTouch = showsBackdrop && !scene.warmup;
  if (showsBackdrop) simulation.setField('backdrop', landscape(simulation.width, simulation.height));
  if (awaitsTouch) scribble(simulation);
  let [best, mostDetail] = [snapshot(simulation, page), awaitsTouch ? Infinity : 0];
  for (let frame = 1; frame <= Math.max(...CANDIDATES); frame++) {
    simulation.step(1 / FRAME_RATE);
    if (!CANDIDATES.includes(frame)) continue;
    const picture = snapshot(simulation, page);
    const amount = detail(picture);
    if (amount > mostDetail) [best, mostDetail] = [picture, amount];
  }
  if (!mostDetail) {
    scribble(simulation);
    best = snapshot(simulation, page);
  }
  simulation.destroy();
  return jpeg.encode({ width: WIDTH, height: HEIGHT, data: best }, 86).data;
}
