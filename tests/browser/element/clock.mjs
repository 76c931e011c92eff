// When the element works, and how much. The clock in these pages is the test's own.
import assert from 'node:assert/strict';
import { near, openWithClock } from '../../support/clock.mjs';
import { moves, PLAIN_INK, SIMPLE_WATER, tag, until } from '../../support/element.mjs';
import { open, test } from '../../support/suite.mjs';

const IDLE = { frames: 0, blits: 0, measures: 0, messages: 0 };
const assertIdle = async (page) => {
  await page.evaluate(() => waitFrames(4));
  assert.deepEqual(await page.evaluate(() => workDuring(10)), IDLE);
};

test('time and strokes are the same at 30, 60, 144 and 240 Hz', async (t) => {
  const results = {};
  for (const hertz of [60, 30, 144, 240]) {
    const frozen = { ...PLAIN_INK, options: { ...PLAIN_INK.options, speed: 0 } };
    const page = await openWithClock(
      t,
      `${tag(frozen, 'quality="low"')}<plash-fluid id="timed" scene="textbook" style="position:fixed;top:0;width:80px"></plash-fluid>`,
    );
    results[hertz] = await page.evaluate(async (hertz) => {
      const send = (type, share) =>
        fluid.dispatchEvent(new PointerEvent(type, { clientX: 100 + 600 * share, clientY: 225 }));
      let frames = 0;
      timed.addEventListener('frame', () => frames++);
      send('pointerdown', 0);
      await display(hertz, 1, (share) => send('pointermove', share));
      return {
        frames,
        time: (await timed.stats()).time,
        ink: await total('density'),
        vx: (await fluid.sample(0.5, 0.5)).vx,
      };
    }, hertz);
    const { frames, time, ink, vx } = results[hertz];
    // It takes six frames to time the display.
    near(frames, { 30: 30, 60: 60, 144: 72, 240: 60 }[hertz], 0.1);
    near(time, 1, 0.02);
    near(ink, results[60].ink, 0.03);
    near(vx, results[60].vx, 0.05);
  }
});

test('the first frame after an hour steps a tenth of a second', async (t) => {
  const page = await openWithClock(t, '<plash-fluid quality="low"></plash-fluid>');
  const [before, after] = await page.evaluate(async () => {
    await display(60, 0.1);
    const first = await fluid.stats();
    await display(1 / 3600, 3600);
    return [first, await fluid.stats()];
  });
  near(after.time - before.time, 0.1, 0.01);
  assert.ok(after.steps - before.steps <= 4);
});

test('on a slow machine ink steps down and keeps its fluid, settles, and steps back up', async (t, thread) => {
  const page = await openWithClock(t, tag(PLAIN_INK, 'options=\'{"resolution":16}\''));
  const run = (nanoseconds, seconds) =>
    page.evaluate(
      async ([nanoseconds, seconds]) => {
        shared.nanoseconds = nanoseconds;
        const widths = new Set();
        await display(20, seconds, () => {
          widths.add(fluid.shadowRoot.querySelector('canvas').width);
          fluid.inject({ x: 0.1, y: 0.1 });
        });
        return [...widths];
      },
      [nanoseconds, seconds],
    );
  await page.evaluate(() => fluid.inject({ x: 0.7, y: 0.5, radius: 0.2 }));

  const [first, slow, ...more] = await run(200, 4);
  assert.deepEqual([first, slow, more], [800, 416, []]);
  assert.ok((await page.evaluate(() => fluid.sample(0.7, 0.5))).density > 0.8);
  // Cheaper, but not by enough for the next rung.
  assert.deepEqual(await run({ main: 170, worker: 195 }[thread], 4), [416]);
  // The worker has more of the frame to spend.
  if (thread === 'worker') assert.deepEqual(await run(170, 4), [416, 480]);
  assert.equal((await run(40, 4)).at(-1), 800);

  await page.evaluate(() => fluid.setAttribute('quality', 'low'));
  assert.deepEqual((await run(500, 1)).slice(-1), [480]);
});

test('water that is too slow for a whole frame steps less than one', async (t) => {
  const page = await openWithClock(t, tag({ ...SIMPLE_WATER, objects: [{ type: 'source', x: 0.5, y: 0.1 }] }));
  const stepped = (millisecondsPerFrame) =>
    page.evaluate(async (millisecondsPerFrame) => {
      shared.milliseconds = millisecondsPerFrame;
      let last;
      fluid.addEventListener('frame', ({ detail }) => {
        last = detail;
      });
      await display(60, 0.5);
      return last;
    }, millisecondsPerFrame);

  const slow = await stepped(70);
  assert.ok(slow.dt > 0 && slow.frameTime <= 20, JSON.stringify(slow));
  assert.ok(Math.abs((await stepped(5)).dt - 1 / 60) < 1e-4);
});

test('widgets share one budget, and take turns when they overrun it', async (t) => {
  const body = '<plash-fluid scene="textbook" style="float:left;width:100px"></plash-fluid>'.repeat(6);
  const page = await openWithClock(t, body);
  const { longest, steps } = await page.evaluate(async () => {
    const widgets = [...document.querySelectorAll('plash-fluid')];
    const { width, height } = await fluid.stats();
    shared.nanoseconds = 8e6 / (width * height);
    // It goes by what the last frames took.
    await display(60, 0.4);
    machine.longest = 0;
    const count = () => Promise.all(widgets.map(async (each) => (await each.stats()).steps));
    const before = await count();
    await display(60, 0.3);
    return { longest: machine.longest, steps: (await count()).map((steps, index) => steps - before[index]) };
  });
  near(longest, 24, 0.01);
  assert.ok(Math.min(...steps) >= 4, `${steps}`);
});

test('one animation frame serves every widget', async (t) => {
  const page = await open(t, '<plash-fluid quality="low" style="float:left;width:100px"></plash-fluid>'.repeat(5));
  await moves(page);
  const { frames, measures } = await page.evaluate(() => workDuring(10));
  assert.ok(frames <= 11 && measures === 0, `${[frames, measures]}`);
});

test('no work off screen, undisplayed, in a hidden tab or paused', async (t) => {
  const page = await open(
    t,
    '<plash-fluid quality="low" obstacles="p"></plash-fluid><p style="height:3000px">Text</p>',
  );
  const hideTab = (hidden) => {
    Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  };
  for (const stop of [
    (on) => scrollTo(0, on ? 2000 : 0),
    (on) => fluid.style.setProperty('display', on ? 'none' : ''),
    hideTab,
    (on) => (on ? fluid.pause() : fluid.play()),
  ]) {
    await page.evaluate(stop, true);
    await assertIdle(page);
    const steps = () => page.evaluate(async () => (await fluid.stats()).steps);
    const before = await steps();
    await page.evaluate(() => waitFrames(3));
    assert.equal(await steps(), before);
    await page.evaluate(stop, false);
    await moves(page);
  }
});

for (const scene of [
  { engine: 'ink', options: { densityFade: 10, velocityFade: 10 } },
  { ...SIMPLE_WATER, width: 64, height: 36 },
]) {
  test(`settled ${scene.engine} does no work, and wakes on input`, async (t) => {
    const page = await open(t, tag(scene, 'quality="low"'));
    await until(page, async () => (await fluid.stats()).asleep);
    await assertIdle(page);
    await page.mouse.move(400, 100);
    await page.mouse.down();
    await moves(page);
    await page.mouse.up();
    await until(page, async () => (await fluid.stats()).asleep);
    await assertIdle(page);
  });
}

test('a paused element steps when told, and draws once', async (t) => {
  const page = await open(t, tag(PLAIN_INK, 'paused'));
  await assertIdle(page);
  const result = await page.evaluate(async () => {
    fluid.inject({ x: 0.5, y: 0.5 });
    fluid.step(0.02);
    const { blits } = await workDuring(6);
    return [blits, pixel(0.5, 0.5)[3] > 240, (await fluid.stats()).time];
  });
  assert.deepEqual(result, [1, true, 0.02]);
});
