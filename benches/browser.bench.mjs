// In a Chromium with no GPU: a frame of ink beside webgl-fluid-enhanced, and the wait for the first picture.
// The rival's WebGL runs in software here, so this says nothing about a machine with a GPU.
import { readFileSync } from 'node:fs';
import { launchChromium } from '../tools/lib/chromium.mjs';
import { listen, serveSite } from '../tools/lib/server.mjs';
import { row } from './table.mjs';

const HEAD = '<!doctype html><link rel="icon" href="data:,"><body style="margin:0">';
const SCRIPT_TAGS = {
  'dist/plash.js': '<script src="/dist/plash.js"></script>',
  'dist/index.js': '<script type="module" src="/dist/index.js"></script>',
};
const MODULES = {
  '/workloads.js': new URL('ink-workloads.mjs', import.meta.url),
  '/rival.js': new URL(import.meta.resolve('webgl-fluid-enhanced')),
};

let body = '';
const server = await listen((request, response) => {
  const file = MODULES[request.url];
  if (file) response.writeHead(200, { 'content-type': 'text/javascript' }).end(readFileSync(file));
  else if (request.url === '/') response.writeHead(200, { 'content-type': 'text/html' }).end(HEAD + body);
  else serveSite(request, response);
});
const browser = await launchChromium(['--enable-unsafe-swiftshader']);
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** Gives `work` a page of its own, with nothing cached. */
async function onPage(html, work) {
  body = html;
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.goto(server.url);
  return work(page).finally(() => page.close());
}

// These two run in the page. Each sets `frame`, which draws and returns one pixel from the path of a splat.

async function startPlash() {
  const [{ createSimulation }, { fullFrame }] = await Promise.all([import('/dist/core.js'), import('/workloads.js')]);
  const advance = await fullFrame(createSimulation);
  const context = document.querySelector('canvas').getContext('2d');
  window.frame = () => {
    context.putImageData(new ImageData(advance(), 1024), 0, 0);
    return context.getImageData(684, 300, 1, 1).data;
  };
}

async function startRival() {
  const { default: Fluid } = await import('/rival.js');
  // Its loop is called by hand, so that it never waits for the display.
  let update;
  window.requestAnimationFrame = (callback) => {
    update = callback;
  };
  const fluid = new Fluid(document.querySelector('div'));
  fluid.setConfig({ simResolution: 144, dyeResolution: 576, shading: true, bloom: true, sunrays: false });
  fluid.start();
  const gl = document.querySelector('canvas').getContext('webgl2');
  const renderer = gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info').UNMASKED_RENDERER_WEBGL);
  if (!/SwiftShader|llvmpipe/.test(renderer)) throw new Error(`WebGL is not in software, but on ${renderer}`);
  if (`${gl.drawingBufferWidth}×${gl.drawingBufferHeight}` !== '1024×576') throw new Error('the canvas was resized');
  const pixel = new Uint8Array(4);
  let time = 0;
  window.frame = () => {
    time += 1 / 60;
    // The paths of ink-workloads.mjs. Its velocities are in cells a second, with y up.
    for (let index = 0; index < 3; index++) {
      const [cos, sin] = [Math.cos, Math.sin].map((wave) => wave(time / 0.3 + index * 2.1));
      fluid.splatAtLocation(256 * (index + 1) + 173 * cos, 288 + 173 * sin, -144 * sin, -144 * cos);
    }
    update();
    gl.readPixels(684, 276, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    return pixel;
  };
}

/** Runs in the page, for about a second and a half. The readback makes each frame finish. */
function timeFrames() {
  const times = [];
  let isLit = false;
  for (const end = performance.now() + 1500; times.length < 5 || performance.now() < end; ) {
    const start = performance.now();
    const [red, green, blue] = window.frame();
    times.push(performance.now() - start);
    isLit ||= red + green + blue > 30;
  }
  return { times, isLit };
}

/** The best median of three runs, after one that compiles the shaders or the wasm. */
const frameTime = (start) =>
  onPage('<div style="width:1024px;height:576px"><canvas width="1024" height="576"></canvas></div>', async (page) => {
    await page.evaluate(start);
    const runs = [];
    while (runs.length < 4) runs.push(await page.evaluate(timeFrames));
    if (!runs.some(({ isLit }) => isLit)) throw new Error(`${start.name} drew nothing`);
    return Math.min(...runs.slice(1).map(({ times }) => median(times)));
  });

/** Runs in the page, just before the script tag. */
function awaitPicture() {
  const start = performance.now();
  window.wait = new Promise((resolve, reject) => {
    addEventListener('ready', () => resolve(performance.now() - start), true);
    addEventListener('error', ({ message }) => reject(new Error(message ?? 'the script did not load')), true);
  });
}

try {
  const [ours, theirs] = [await frameTime(startPlash), await frameTime(startRival)];
  row('ink in Chromium, 1024×576, shading, bloom and blit', `${ours.toFixed(1)} ms`);
  row(
    'ink beside webgl-fluid-enhanced on software WebGL (no GPU)',
    `${(theirs / ours).toFixed(1)}× its speed (it takes ${theirs.toFixed(0)} ms)`,
    '20×',
    theirs / ours >= 20,
  );
  for (const [name, tag] of Object.entries(SCRIPT_TAGS)) {
    const html = `<script>(${awaitPicture})()</script>${tag}<plash-fluid></plash-fluid>`;
    const waits = [];
    while (waits.length < 5) waits.push(await onPage(html, (page) => page.evaluate(() => window.wait)));
    const wait = median(waits);
    row(`script tag to first picture, ${name}, median of five`, `${wait.toFixed(0)} ms`, '200 ms', wait <= 200);
  }
} finally {
  await browser.close();
  server.close();
}
