// How often the element draws, and what a slow machine gives up. The clock in these pages is the test's own.
import assert from 'node:assert/strict';
import { near, openWithClock } from '../../support/clock.mjs';
import { PLAIN_INK, tag } from '../../support/element.mjs';
import { testInChromium, testWorker } from '../../support/suite.mjs';

const stream = (vx, options) => ({
  ...PLAIN_INK,
  options: { ...PLAIN_INK.options, resolution: 12, ...options },
  objects: [{ type: 'source', x: 0.2, y: 0.5, radius: 0.2, vx }],
});
const small = (vx, options) => ({ ...stream(vx, options), width: 64, height: 36 });

/** Runs the display, and tells of the pictures after a start: the gaps between them in refreshes, the share of real time
 * that they stepped, and the wake-ups for each. */
const watch = (page, hertz, seconds, start = 1) =>
  page.evaluate(
    async ([hertz, seconds, start]) => {
      await display(hertz, start);
      const [frames, { wakes }] = [[], machine];
      const note = ({ detail }) => frames.push([machine.now, detail.dt]);
      fluid.addEventListener('frame', note);
      await display(hertz, seconds);
      fluid.removeEventListener('frame', note);
      const gaps = frames.slice(1).map(([time], at) => time - frames[at][0]);
      const stepped = frames.slice(1).reduce((sum, [, dt]) => sum + dt, 0);
      return {
        gaps: [...new Set(gaps.map((gap) => Math.round((gap * hertz) / 1000)))],
        speed: (1000 * stepped) / gaps.reduce((sum, gap) => sum + gap),
        wakes: (machine.wakes - wakes - 1) / frames.length,
      };
    },
    [hertz, seconds, start],
  );

testInChromium('each motion gets its rate, evenly and in real time, on any display', async (t) => {
  for (const [scene, attributes, gaps] of [
    [small(0.1), '', { 60: 2, 90: 3, 120: 5 }],
    [small(3, { speed: 0.1 }), '', { 60: 2, 120: 4, 144: 4 }],
    [small(2), '', { 60: 1, 90: 1, 120: 2 }],
    [small(2), 'fps="24"', { 60: 3, 120: 5 }],
    [small(0.1), 'fps="60"', { 60: 1, 90: 2 }],
    [small(2), 'fps="2"', { 60: 30 }],
  ]) {
    for (const [hertz, gap] of Object.entries(gaps)) {
      const page = await openWithClock(t, tag(scene, attributes));
      const found = await watch(page, Number(hertz), gap > 5 ? 2 : 0.5, 1.5);
      assert.deepEqual(found.gaps, [gap], `${scene.objects[0].vx} ${attributes} at ${hertz} Hz`);
      near(found.speed, 1, 0.01);
      assert.ok(found.wakes < 2.2, `${found.wakes} wake-ups`);
    }
  }
});

testWorker("a press or an effect brings the display's rate at once, under any stated fps", async (t) => {
  const page = await openWithClock(t, tag(small(0.1, { brushForce: 0 })));
  const press = (type) =>
    page.evaluate((type) => fluid.dispatchEvent(new PointerEvent(type, { clientX: 700, clientY: 40 })), type);
  assert.deepEqual((await watch(page, 90, 0.2)).gaps, [3]);
  await press('pointerdown');
  assert.ok(await page.evaluate(() => display(90, 0).then(() => pixel(0.875, 0.09)[3] > 100)));
  assert.deepEqual((await watch(page, 90, 0.1, 0)).gaps, [1]);
  await page.evaluate(() => Object.assign(fluid, { fps: 15 }) && 0);
  assert.deepEqual((await watch(page, 90, 0.3, 0.1)).gaps, [6]);
  await press('pointerup');
  await page.evaluate(() => Object.assign(fluid, { fps: 'fast' }) && 0);
  assert.deepEqual(await page.evaluate(() => errors), ['fps must be auto, or a number from 1 up, but is "fast"']);
  assert.deepEqual((await watch(page, 90, 0.2)).gaps, [3]);
  await page.evaluate(() => importModule('/dist/element-effects.js').then(() => void fluid.flood({ duration: 5 })));
  await page.evaluate(() => waitFrames(3));
  assert.deepEqual((await watch(page, 90, 0.1, 0.1)).gaps, [1]);
});

testInChromium(
  'a slow machine gives up frames before sharpness, and a background takes no more than it needs',
  async (t) => {
    const settle = async (page, nanoseconds) => {
      await page.evaluate((nanoseconds) => Object.assign(shared, { nanoseconds }), nanoseconds);
      const { gaps } = await watch(page, 60, 0.3, 4);
      return [gaps, (await page.evaluate(() => fluid.stats())).width];
    };
    const viewport = { width: 1024, height: 576 };
    const lively = await openWithClock(t, tag(stream(2)), { viewport });
    assert.deepEqual(await settle(lively, 50), [[2], 810]);
    assert.deepEqual(await settle(lively, 15), [[1], 1024]);
    assert.deepEqual(await settle(lively, 500), [[2], 256]);
    // One that is too small to feel that cap gets its frames back all the same.
    await lively.evaluate(() => Object.assign(fluid.style, { width: '160px' }) && waitFrames(3));
    await watch(lively, 60, 0.1, 4);
    assert.deepEqual(await settle(lively, 15), [[1], 160]);
    const calm = await openWithClock(t, tag(stream(0.1)), { viewport });
    assert.deepEqual(await settle(calm, 15), [[2], 810]);
  },
);

testInChromium('liquid takes a coarser grid to keep real time, keeps its volume, and gets the grid back', async (t) => {
  const scene = { engine: 'liquid', width: 40, height: 120, options: { sway: 2 } };
  const objects = [{ type: 'pool', shape: 'rectangle', top: 0.8 }];
  const page = await openWithClock(t, tag({ ...scene, objects }));
  const after = (milliseconds, seconds) =>
    page.evaluate(
      async ([milliseconds, seconds]) => {
        shared.milliseconds = milliseconds;
        await display(60, seconds);
        const { loadSimulation } = await importModule('/dist/core.js');
        const saved = (await loadSimulation(await fluid.save())).scene().options.resolution;
        const stated = [saved, (await fluid.getScene()).options.resolution].map((rows) => rows ?? null);
        return [(await fluid.field('u')).height, (await fluid.stats()).volume, stated];
      },
      [milliseconds, seconds],
    );
  const [, volume] = await after(0, 0);
  for (const [milliseconds, seconds, rows] of [
    [15, 1.5, 45],
    [0.1, 3, 90],
  ]) {
    const found = await after(milliseconds, seconds);
    assert.deepEqual([found[0], found[2]], [rows, [null, null]]);
    near(found[1], volume, 0.01);
  }
  await page.evaluate(() => fluid.configure({ resolution: 80 }));
  assert.equal((await after(15, 1.5))[0], 80);
});
