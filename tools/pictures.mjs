// npm run pictures: records the README's animation and the docs' stills from the built package, and paints the
// examples' photo. Chromium compresses the frames.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import jpeg from 'jpeg-js';
import { buildAll } from './lib/build.mjs';
import { launchChromium } from './lib/chromium.mjs';
import { landscape } from './lib/landscape.mjs';
import { main, progress, root } from './lib/run.mjs';
import { listen, serveSite } from './lib/server.mjs';

const [WIDTH, HEIGHT, FRAME_MS] = [768, 432, 50];
/** @typedef {{ name: string, from: number, frames: number, background?: string, hasPhoto?: boolean }} Clip */
/** @type {Clip[]} */
const CLIPS = [
  { name: 'tank-3d', from: 0.1, frames: 56 },
  { name: 'rain', from: 2, frames: 32, hasPhoto: true },
  { name: 'ink', from: 0.6, frames: 36 },
  { name: 'waterwheel', from: 6, frames: 40 },
];
/** @type {Clip[]} */
const STILLS = [
  { name: 'smoke', from: 7, frames: 1 },
  { name: 'fire', from: 3, frames: 1 },
  { name: 'gradient', from: 0, frames: 1 },
  { name: 'wash', from: 1, frames: 1, background: '#ffffff' },
];

/** Runs in the page, and returns each frame as a WebP data URL.
 * @param {{ clip: Clip, width: number, height: number, frameMs: number }} job */
async function record({ clip, width, height, frameMs }) {
  const address = '/dist/core.js';
  /** @type {typeof import('../www/core/index.js')} */
  const { createSimulation, scenes } = await import(address);
  const scene = /** @type {import('../www/core/index.js').SceneOf<'ink'>} */ (scenes[clip.name]);
  const simulation = await createSimulation({
    ...scene,
    width,
    height,
    seed: 1,
    options: { ...scene.options, background: clip.background ?? '#07080d' },
  });
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  if (clip.hasPhoto) {
    const photo = await createImageBitmap(await (await fetch('/www/examples/photo.jpg')).blob());
    context.drawImage(photo, 0, 0, width, height);
    simulation.setField('backdrop', context.getImageData(0, 0, width, height).data);
  }
  const advance = (/** @type {number} */ seconds) => {
    for (let step = 0; step < Math.round(seconds * 60); step++) simulation.step(1 / 60);
  };
  advance(clip.from);
  return Array.from({ length: clip.frames }, () => {
    advance(frameMs / 1000);
    context.putImageData(simulation.renderImageData(), 0, 0);
    return canvas.toDataURL('image/webp', clip.frames > 1 ? 0.6 : 0.9);
  });
}

/** @param {number} value
 * @param {number} length */
const littleEndian = (value, length) => Buffer.from(Array.from({ length }, (_, byte) => value >>> (8 * byte)));

/** @param {string} name
 * @param {Buffer[]} parts */
function chunk(name, parts) {
  const body = Buffer.concat(parts);
  return Buffer.concat([Buffer.from(name), littleEndian(body.length, 4), body, Buffer.alloc(body.length % 2)]);
}

/** Joins still, lossy WebP files into one that plays them for ever.
 * @param {Buffer[]} stills */
function animate(stills) {
  const size = [littleEndian(WIDTH - 1, 3), littleEndian(HEIGHT - 1, 3)];
  const frames = stills.map((still) =>
    chunk('ANMF', [Buffer.alloc(6), ...size, littleEndian(FRAME_MS, 4), still.subarray(still.indexOf('VP8 '))]),
  );
  const isAnimated = littleEndian(2, 4);
  return chunk('RIFF', [
    Buffer.from('WEBP'),
    chunk('VP8X', [isAnimated, ...size]),
    chunk('ANIM', [Buffer.alloc(6)]),
    ...frames,
  ]);
}

await main(async () => {
  const photo = { width: 1600, height: 900, data: landscape(1600, 900) };
  writeFileSync(join(root, 'www/examples/photo.jpg'), jpeg.encode(photo, 84).data);
  await buildAll();
  const [server, browser] = await Promise.all([listen(serveSite), launchChromium()]);
  const page = await browser.newPage();
  await page.goto(`${server.url}www/examples/`);
  const shoot = async (/** @type {Clip} */ clip) => {
    progress(`recording ${clip.name}`);
    const urls = await page.evaluate(record, { clip, width: WIDTH, height: HEIGHT, frameMs: FRAME_MS });
    return urls.map((url) => Buffer.from(url.slice(url.indexOf(',') + 1), 'base64'));
  };
  mkdirSync(join(root, 'docs/pictures'), { recursive: true });
  const stills = [];
  for (const clip of CLIPS) stills.push(...(await shoot(clip)));
  for (const still of STILLS) {
    writeFileSync(join(root, `docs/pictures/${still.name}.webp`), Buffer.concat(await shoot(still)));
  }
  await browser.close();
  server.close();
  writeFileSync(join(root, 'docs/pictures/plash.webp'), animate(stills));
});
