// `import 'plash'` fetches an engine and a feature when a page first uses them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { PLAIN_INK, tag, until } from '../../support/element.mjs';
import { open, testWorker, testWorkerInChromium } from '../../support/suite.mjs';

const WALL = '<p style="position:absolute;top:0;margin:0;width:400px;height:450px;background:#000"></p>';
const FLOWING = { ...PLAIN_INK, objects: [{ type: 'source', x: 0.9, y: 0.5 }] };

/** Serves files of dist/ only once `release` is called, and notes which were asked for. With `broken`, they are not found. */
function holdBack(...names) {
  const server = { asked: [], broken: false, files: {} };
  const released = new Promise((resolve) => Object.assign(server, { release: resolve }));
  for (const name of names) {
    const type = name.endsWith('.js') ? 'text/javascript' : 'application/wasm';
    const answer = () => {
      server.asked.push(name);
      const content = released.then(() => readFileSync(new URL(`../../../dist/${name}`, import.meta.url)));
      return server.broken ? [503, 'text/plain', ''] : [200, type, content];
    };
    Object.defineProperty(server.files, `/dist/${name}`, { enumerable: true, get: answer });
  }
  return server;
}
const fetched = (page) =>
  page.evaluate(() => performance.getEntriesByType('resource').flatMap(({ name }) => name.split('/dist/')[1] ?? []));

testWorkerInChromium('a page fetches only what it uses', async (t) => {
  const page = await open(t, '<plash-fluid level="40%"></plash-fluid>');
  const first = await fetched(page);
  assert.deepEqual([...first].sort(), ['core.js', 'element-gauge.js', 'element.js', 'index.js', 'plash-liquid.wasm']);
  await page.evaluate(() => Object.assign(fluid, { level: null, scene: 'trail' }).ready);
  await page.evaluate(() => fluid.flood({ duration: 0 }));
  assert.deepEqual((await fetched(page)).slice(first.length), ['plash-ink.wasm', 'element-effects.js']);
});

testWorker('an engine and its features come side by side, and the first picture has them all', async (t) => {
  const names = ['plash-ink.wasm', 'element-obstacles.js', 'element-pointer-ignore.js', 'element-tracing.js'];
  const { asked, files, release } = holdBack(...names);
  const page = await open(t, WALL, { files });
  await page.evaluate(
    (html) => document.body.insertAdjacentHTML('afterbegin', html),
    tag(PLAIN_INK, 'obstacles="h1" pointer-ignore="a"'),
  );
  while (asked.length < names.length) await page.evaluate(() => waitFrames(1));
  await page.evaluate(() => {
    Object.assign(fluid, { obstacles: 'p', colors: 'lime' });
    fluid.inject({ x: 0.5, y: 0.5, radius: 0.3 });
    window.first = fluid.ready.then(() => [fluid.field('walls'), pixel(0.55, 0.5)[1] > 250]);
  });
  release();
  const seen = await page.evaluate(async () => {
    const [walls, green] = await first;
    return [(await walls).data[0], green, pixel(0.45, 0.5)[3], errors];
  });
  assert.deepEqual([seen, asked.sort()], [[1, true, 0, []], names.sort()]);
});

testWorker('while the code of a later feature is on its way, no frame is shown and no call is lost', async (t) => {
  const { files, release } = holdBack('element-obstacles.js');
  const page = await open(t, tag(FLOWING, 'quality="low"') + WALL, { files });
  const { blits } = await page.evaluate(() => {
    fluid.obstacles = 'p';
    fluid.step(0.1);
    fluid.edit('post', { type: 'wall', x: 0.7, y: 0.2 });
    window.asked = Promise.all([fluid.field('walls'), fluid.getScene()]);
    return workDuring(10);
  });
  release();
  const found = await page.evaluate(() => asked.then(([walls, scene]) => [walls.data[0], scene.objects.length]));
  assert.deepEqual([blits, found], [0, [1, 2]]);
  await until(page, async () => (await workDuring(4)).blits > 0);
});

for (const name of ['plash-ink.wasm', 'element-obstacles.js', 'element-tracing.js']) {
  testWorker(`a start that cannot fetch ${name} gives one error, and the next tries again`, async (t) => {
    const server = Object.assign(holdBack(name), { broken: true });
    server.release();
    const page = await open(t, tag(FLOWING, 'obstacles="p" paused') + WALL, { files: server.files, wait: false });
    assert.match(await until(page, () => errors[0]), /Plash could not load/);
    server.broken = false;
    assert.deepEqual(
      await page.evaluate(async () => [fluid.reset() ?? (await fieldAt('walls', 9, 9)), errors.length]),
      [1, 1],
    );
  });
}

testWorker('a later feature or an effect that cannot be fetched gives one error, and the fluid runs on', async (t) => {
  const server = Object.assign(holdBack('element-obstacles.js', 'element-effects.js'), { broken: true });
  server.release();
  const page = await open(t, tag(PLAIN_INK, 'paused quality="low"') + WALL, { files: server.files });
  const use = (selector) =>
    page.evaluate(async (obstacles) => {
      fluid.obstacles = obstacles;
      const wall = await fieldAt('walls', 9, 9);
      fluid.controls = !fluid.controls;
      await fluid.flood({ duration: 0.05 });
      return [wall, pixel(0.7, 0.5)[3], pixel(0.9, 0.1)[3], errors.length];
    }, selector);
  await page.evaluate(() => fluid.setField('density', new Float32Array(480 * 270).fill(1, 480 * 100)));
  assert.deepEqual(await use('p'), [0, 255, 0, 2]);
  server.broken = false;
  assert.deepEqual(await use('body > p'), [1, 255, 255, 2]);
});
