// Photos, video and canvases as the backdrop, and the picture as a texture and a clip.
import assert from 'node:assert/strict';
import { buildSync } from 'esbuild';
import { scenes } from '../../../dist/core.js';
import { tag, until } from '../../support/element.mjs';
import { addPictureHelpers as before } from '../../support/pictures.mjs';
import { open, test, testInChromium, testWorkerInChromium } from '../../support/suite.mjs';

const SMALL = 'style="width:240px;height:120px"';
const svg = (body) => `<svg xmlns="http://www.w3.org/2000/svg" width="60" height="60">${body}</svg>`;
const square = (color) => [
  200,
  'image/svg+xml',
  svg(`<path d="M0 0h60v60H0z" fill="${color}"/><path d="M0 0h60v6H0z"/>`),
];
const files = { '/red.svg': square('red'), '/blue.svg': square('blue') };
const [RED, BLUE, BLACK, NOTHING] = [
  [255, 0, 0, 255],
  [0, 0, 255, 255],
  [0, 0, 0, 255],
  [0, 0, 0, 0],
];

const shows = (page, x, y, color) =>
  until(page, ([x, y, color]) => pixel(x, y).every((value, at) => Math.abs(value - color[at]) < 40), [x, y, color]);

test('a canvas and a playing video are the backdrop, exactly so at rest', async (t) => {
  const page = await open(
    t,
    `<canvas width="240" height="120"></canvas><video muted></video>${tag(scenes.distort, SMALL)}`,
    { before },
  );
  await page.evaluate(() => {
    const context = document.querySelector('canvas').getContext('2d');
    window.source = new Uint8ClampedArray(240 * 120 * 4).map((_, at) => (at % 4 === 3 ? 255 : (at * 37) % 251));
    context.putImageData(new ImageData(source, 240), 0, 0);
    window.paint = (fillStyle) => Object.assign(context, { fillStyle }).fillRect(0, 0, 240, 120);
    fluid.backdrop = 'canvas';
  });
  await until(page, () => gap(picture(), source) <= 1);
  await page.evaluate(() => paint('blue'));
  await shows(page, 0.5, 0.5, BLUE);
  // Not every build of a browser has the codecs to play anything.
  const plays = await page.evaluate(async () => {
    const video = Object.assign(document.querySelector('video'), {
      srcObject: document.querySelector('canvas').captureStream(),
    });
    window.color = 'red';
    setInterval(() => paint(color), 30);
    fluid.backdrop = 'video';
    return Promise.race([
      video.play().then(
        () => true,
        () => false,
      ),
      sleep(2000),
    ]);
  });
  if (!plays) return t.skip('this browser plays no video');
  await shows(page, 0.5, 0.5, RED);
  await page.evaluate(() => Object.assign(window, { color: 'blue' }) && 0);
  await shows(page, 0.5, 0.5, BLUE);
  assert.deepEqual(await page.evaluate(() => errors), []);
});

testInChromium('a stroke drags a photo, which heals to its source and then costs nothing', async (t) => {
  const options = `options='{"healing":12,"velocityFade":12}'`;
  const photo = '<img src="/www/examples/photo.jpg" style="object-fit:none">';
  const page = await open(t, `<plash-fluid backdrop="img" ${options} ${SMALL}>${photo}</plash-fluid>`, { before });
  const offBy = () =>
    gap(
      picture(),
      drawn(240, 120, (context) => context.drawImage(document.querySelector('img'), -680, -390)),
    );
  assert.ok((await page.evaluate(offBy)) <= 1 && !(await page.locator('img').isVisible()));
  await page.mouse.move(40, 100);
  await page.mouse.down();
  await page.mouse.move(200, 20, { steps: 5 });
  await until(page, `(${offBy})() > 30`);
  await page.mouse.up();
  await until(page, async () => fluid.step(0.5) ?? (await fluid.stats()).asleep);
  await until(page, async () => Object.values(await workDuring(5)).every((count) => count === 0));
  assert.ok((await page.evaluate(offBy)) <= 1);
});

testWorkerInChromium('the backdrop follows object-fit, its source and a resize, in ink and in liquid', async (t) => {
  const page = await open(t, `<plash-fluid backdrop="img" ${SMALL}><img src="red.svg"></plash-fluid>`, { files });
  const style = (text) => page.$eval('img', (image, text) => image.setAttribute('style', text), text);
  await style('width:100%;height:100%');
  await shows(page, 0.02, 0.05, BLACK);
  assert.deepEqual(await page.evaluate(() => pixel(0.98, 0.5)), RED);
  await style('object-fit:cover');
  await shows(page, 0.02, 0.05, RED);
  await style('object-fit:contain;object-position:right 12px top 0');
  await shows(page, 0.43, 0.5, NOTHING);
  assert.deepEqual(await page.evaluate(() => [pixel(0.47, 0.5), pixel(0.97, 0.5)]), [RED, NOTHING]);
  await page.$eval('img', (image) => image.setAttribute('src', 'blue.svg'));
  await shows(page, 0.5, 0.5, BLUE);
  await page.evaluate(() => fluid.style.setProperty('width', '480px'));
  await shows(page, 0.7, 0.5, NOTHING);
  assert.deepEqual(await page.evaluate(() => pixel(0.74, 0.5)), BLUE);

  await style('');
  await page.evaluate(() => Object.assign(fluid, { scene: 'reveal' }).ready);
  await page.evaluate(() => fluid.inject({ x: 0.5, y: 0.5, radius: 0.3, color: 'lime' }));
  await shows(page, 0.5, 0.5, BLUE);
  assert.equal(await page.evaluate(() => pixel(0.1, 0.5)[3]), 0);
  await page.evaluate(() => Object.assign(fluid, { scene: { engine: 'liquid', options: { resolution: 16 } } }).ready);
  assert.deepEqual(await page.evaluate(() => pixel(0.1, 0.5)), BLUE);
  await page.evaluate(() => fluid.removeAttribute('backdrop'));
  await shows(page, 0.1, 0.5, NOTHING);
});

testWorkerInChromium(
  "a backdrop that is foreign, broken or missing is named, and the page's image stays",
  async (t) => {
    const page = await open(t, `<plash-fluid backdrop="img" ${SMALL}><img src="red.svg"></plash-fluid>`, { files });
    await page.evaluate(() => fluid.addEventListener('error', (event) => event.preventDefault()));
    const set = (element, name, value) => page.$eval(element, (one, pair) => one.setAttribute(...pair), [name, value]);
    const foreign = new URL('/blue.svg', page.url().replace('127.0.0.1', 'localhost')).href;
    const faults = [
      ['img', 'src', foreign, /^backdrop "img" is from another origin/],
      ['img', 'src', 'gone.png', /^backdrop "img" could not load .*gone.png/],
      ['plash-fluid', 'backdrop', '#none', /^backdrop "#none" matches nothing/],
      ['plash-fluid', 'backdrop', 'body', /must match an <img>, a <video> or a <canvas>/],
    ];
    for (const [index, [element, name, value, pattern]] of faults.entries()) {
      await set(element, name, value);
      assert.match(await until(page, (index) => errors[index], index), pattern);
      assert.equal(await page.$eval('img', (image) => getComputedStyle(image).visibility), 'visible');
      await shows(page, 0.5, 0.5, NOTHING);
    }
    await set('img', 'src', 'blue.svg');
    await set('plash-fluid', 'backdrop', 'img');
    await shows(page, 0.5, 0.5, BLUE);
    assert.deepEqual([await page.locator('img').isVisible(), await page.evaluate(() => errors.length)], [false, 4]);
  },
);

const FLAMES = { ...scenes.fire, width: 128, height: 72, warmup: 0.5 };

testInChromium('the canvas of a hidden element is a live three.js texture', async (t) => {
  const page = await open(t, tag(FLAMES, 'hidden background="black"'), { before });
  const three = buildSync({ entryPoints: ['three'], bundle: true, globalName: 'THREE', write: false });
  await page.addScriptTag({ content: three.outputFiles[0].text });
  const [off, motion] = await page.evaluate(async () => {
    const renderer = new THREE.WebGLRenderer();
    renderer.setSize(128, 72);
    const scene = Object.assign(new THREE.Scene(), { background: new THREE.CanvasTexture(fluid.canvas) });
    scene.background.colorSpace = THREE.SRGBColorSpace;
    const render = async () => {
      for (let frame = 0; frame < 4; frame++)
        await new Promise((next) => fluid.addEventListener('frame', next, { once: true }));
      scene.background.needsUpdate = true;
      renderer.render(scene, new THREE.PerspectiveCamera());
      return drawn(128, 72, (context) => context.drawImage(renderer.domElement, 0, 0));
    };
    const [first, second] = [await render(), await render()];
    return [gap(second, picture()), gap(first, second)];
  });
  assert.ok(off <= 2 && motion > 60, `${[off, motion]}`);
});

testInChromium('a recorded clip plays back with motion', async (t) => {
  const page = await open(t, tag(FLAMES, 'style="margin-top:200vh" background="black"'), { before });
  const [size, motion] = await page.evaluate(async () => {
    const stream = fluid.captureStream();
    const recorder = new MediaRecorder(stream);
    recorder.start();
    await new Promise((started) => recorder.addEventListener('start', started));
    await waitFrames(24);
    recorder.stop();
    const { data } = await new Promise((resolve) => recorder.addEventListener('dataavailable', resolve));
    stream.getTracks()[0].stop();
    const video = Object.assign(document.createElement('video'), { muted: true, src: URL.createObjectURL(data) });
    const still = () => drawn(128, 72, (context) => context.drawImage(video, 0, 0));
    // It counts as playing before it has a picture to draw.
    await Promise.all([new Promise((shown) => video.requestVideoFrameCallback(shown)), video.play()]);
    const first = still();
    await new Promise((ended) => video.addEventListener('ended', ended));
    return [[video.videoWidth, video.videoHeight, ...alphas(first)], gap(first, still())];
  });
  assert.deepEqual([size, motion > 100], [[128, 72, 255, 255], true]);
  // With its track stopped, it rests off screen again.
  await until(page, async () => (await workDuring(4)).blits === 0);
});
