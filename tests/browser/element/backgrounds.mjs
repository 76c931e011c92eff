// The scene `gradient` and the attribute `grain`, as a page shows and exports them.
import assert from 'node:assert/strict';
import { tag, until } from '../../support/element.mjs';
import { open, testWorker, testWorkerInChromium } from '../../support/suite.mjs';

const GREY = { engine: 'ink', options: { background: '#808080' } };

/** `noiseOf` gives the mean of a picture's green, its spread, and how alike neighbouring pixels are, from 0 to 1. */
function before() {
  window.noiseOf = (picture, width = 128) => {
    const context = Object.assign(document.createElement('canvas'), { width, height: 64 }).getContext('2d');
    context.drawImage(picture, 0, 0);
    const greens = [...context.getImageData(0, 0, width, 64).data.filter((_, at) => at % 4 === 1)];
    const average = (of) => greens.reduce((sum, green, at) => sum + of(green, greens.at(at - 1)), 0) / greens.length;
    const mean = average((green) => green);
    const variance = average((green) => (green - mean) ** 2);
    return [mean, variance ** 0.5, average((green, last) => (green - mean) * (last - mean)) / (variance || 1)];
  };
  window.shown = async (base64) =>
    noiseOf(await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (each) => each.charCodeAt(0))])));
}
const onScreen = async (page) => page.evaluate((shot) => shown(shot), (await page.screenshot()).toString('base64'));
const assertGrain = ([mean, spread, likeness]) =>
  assert.ok(Math.abs(mean - 128) < 2 && spread > 6 && Math.abs(likeness) < 0.1, `${[mean, spread, likeness]}`);

testWorker('grain lies at the pixels of the screen, is in every export, and goes with its attribute', async (t) => {
  const page = await open(t, tag({ ...GREY, width: 160, height: 90 }, 'grain="0.4"'), { before });
  await page.evaluate(() => waitFrames(3));
  assertGrain(await onScreen(page));
  assertGrain(await page.evaluate(async () => noiseOf(await createImageBitmap(await fluid.toBlob()))));
  assertGrain(await page.evaluate(() => noiseOf(fluid.canvas)));
  assert.deepEqual(await page.evaluate(() => waitFrames(3).then(() => workDuring(6))), {
    frames: 0,
    blits: 0,
    measures: 0,
    messages: 0,
  });
  await page.evaluate(() => Object.assign(fluid, { grain: '40' }) && waitFrames(4));
  assert.deepEqual([(await onScreen(page))[1], await page.evaluate(() => noiseOf(fluid.canvas)[1])], [0, 0]);
  assert.deepEqual(await page.evaluate(() => errors), ['grain must be a number from 0 to 1, but is "40"']);
});

testWorkerInChromium('grain is as fine on a dense screen under a strict policy, and is in a stream', async (t) => {
  const headers = { 'content-security-policy': "default-src 'self' 'wasm-unsafe-eval'; worker-src blob:" };
  const page = await open(t, '<plash-fluid scene="trail" background="#808080" grain="0.4"></plash-fluid>', {
    before,
    headers,
    deviceScaleFactor: 2,
  });
  await page.evaluate(() => Object.assign(document.body.style, { margin: 0 }) && waitFrames(3));
  assert.equal(await page.evaluate(() => devicePixelRatio), 2);
  assertGrain(await onScreen(page));
  const streamed = await page.evaluate(async () => {
    const video = Object.assign(document.createElement('video'), { muted: true, srcObject: fluid.captureStream() });
    await video.play();
    return noiseOf(video);
  });
  assertGrain(streamed);
});

testWorker('a gradient opens developed and small, fades with its theme, and is at once right when still', async (t) => {
  const page = await open(
    t,
    '<plash-fluid scene="gradient" colors="var(--a), var(--a)" style="--a:red"></plash-fluid>',
  );
  const { time, width } = await page.evaluate(() => fluid.stats());
  assert.ok(time > 5 && width < 480, `${[time, width]}`);
  await page.evaluate(() => {
    window.reds = [];
    fluid.addEventListener('frame', () => reds.push(pixel(0.5, 0.5)[0]));
    fluid.style.setProperty('--a', 'blue');
  });
  await until(page, () => reds.at(-1) < 30);
  assert.ok((await page.evaluate(() => reds.filter((red) => red > 60 && red < 220).length)) >= 2);
  await page.evaluate(() => Object.assign(fluid, { paused: true, colors: 'lime, lime' }) && 0);
  await until(page, () => pixel(0.5, 0.5)[1] > 230 && pixel(0.5, 0.5)[2] < 90);
});
