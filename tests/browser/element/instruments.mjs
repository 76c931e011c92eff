// Sensors and their event, forces, and what the attributes `brush` and `material` make the pointer do.
import assert from 'node:assert/strict';
import { tag, until } from '../../support/element.mjs';
import { open, test, testWorkerInChromium } from '../../support/suite.mjs';

const scene = (...objects) => ({
  engine: 'liquid',
  width: 160,
  height: 90,
  seed: 1,
  options: { resolution: 30 },
  objects,
});
const box = (type, [left, top, right, bottom], more) => ({
  type,
  shape: 'rectangle',
  left,
  top,
  right,
  bottom,
  ...more,
});
const POOL = box('pool', [0, 0.6, 1, 1]);
const BALL = { type: 'body', id: 'ball', x: 0.5, y: 0.2, radius: 0.08, density: 3 };

/** The events of one long step, and of any splat before it. */
const eventsIn = (page, ...values) =>
  page.evaluate(async ([seconds, splat]) => {
    const events = [];
    const note = ({ detail }) => events.push(detail);
    fluid.addEventListener('sensor', note);
    if (splat) fluid.inject(splat);
    fluid.step(seconds);
    await fluid.toBlob();
    fluid.removeEventListener('sensor', note);
    return events;
  }, values);

test('a sensor tells of each crossing within one long step, and readings and hands work as in the core', async (t) => {
  const gap = box('sensor', [0, 0.35, 1, 0.45], { id: 'gap' });
  const page = await open(t, tag(scene(POOL, BALL, gap, box('sensor', [0, 0.8, 0.2, 1], { id: 'deep' })), 'paused'));
  const events = await eventsIn(page, 3);
  assert.deepEqual(
    events.map(({ id, bodies }) => [id, bodies]),
    [
      ['gap', ['ball']],
      ['gap', []],
    ],
  );
  const [sensors, force, isHeld, refusal] = await page.evaluate(async () => {
    const [{ x, y }] = await fluid.bodies();
    const answers = [await fluid.sensors(), await fluid.force('ball'), await fluid.grab(1, x, y)];
    fluid.release(1);
    fluid.accelerate(1, 0);
    return [...answers, await fluid.force('deep').catch(({ name }) => name)];
  });
  assert.deepEqual(Object.keys(sensors[1]).sort(), ['bodies', 'id', 'pressure', 'share', 'temperature', 'volume']);
  assert.ok(sensors[1].share > 0.95 && force.fy < 0);
  assert.deepEqual([isHeld, refusal], [true, 'RangeError']);
});

testWorkerInChromium('a wave about the threshold fires once, and so does the fall that follows', async (t) => {
  const edge = box('sensor', [0, 0.45, 0.15, 0.75], { threshold: 0.55 });
  const page = await open(t, tag({ ...scene(POOL, edge), options: { resolution: 30, sway: 3, tempo: 0.7 } }, 'paused'));
  const shares = async (seconds) => (await eventsIn(page, seconds)).map(({ share }) => share >= 0.55);
  assert.deepEqual([await shares(8), await shares(8)], [[true], []]);
  await page.evaluate(() => fluid.edit('plug', { type: 'drain', shape: 'rectangle', top: 0.9 }));
  assert.deepEqual(await shares(5), [false]);
});

testWorkerInChromium('an ink sensor fires as ink comes and as it fades', async (t) => {
  const ink = { engine: 'ink', width: 64, height: 36, objects: [{ type: 'sensor', x: 0.5, y: 0.5, radius: 0.05 }] };
  const page = await open(t, tag(ink, 'paused'));
  assert.deepEqual(
    (await eventsIn(page, 6, { x: 0.5, y: 0.5, radius: 0.4 })).map(({ share }) => share >= 0.5),
    [true, false],
  );
});

testWorkerInChromium('brush and material choose what the pointer does', async (t) => {
  const page = await open(t, tag(scene(POOL, BALL), 'paused'));
  const drag = async (brush, [x, y], to) => {
    await page.evaluate((brush) => Object.assign(fluid, brush).toBlob(), brush);
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 4 });
    await page.evaluate(() => waitFrames(3));
    await page.mouse.up();
    return page.evaluate(() => waitFrames(2).then(async () => (await fluid.stats()).volume));
  };
  const wallAt = (x, y) => page.evaluate(([x, y]) => fieldAt('walls', x, y), [x, y]);
  const volume = await drag({ brush: 'stir' }, [100, 50], [200, 50]);
  assert.equal(await drag({ brush: 'grab' }, [100, 50], [200, 50]), volume);
  assert.equal(await drag({ brush: 'wall' }, [100, 202], [300, 202]), volume);
  await drag({ brush: 'erase' }, [200, 150], [200, 240]);
  assert.deepEqual([await wallAt(130, 202), await wallAt(200, 202), await wallAt(270, 202)], [1, 0, 1]);
  assert.ok((await drag({ brush: 'pour', material: 'oil' }, [700, 400], [700, 100])) > volume);
  assert.equal(await page.evaluate(async () => (await fluid.sample(0.875, 0.3)).material), 'oil');
  await page.evaluate(() => Object.assign(fluid, { brush: 'paint', material: 'soup' }) && 0);
  const errors = await until(page, () => errors.length === 2 && errors);
  assert.match(errors.join(), /brush must be one of auto, pour.*unknown material "soup"/);
  await page.evaluate(() => Object.assign(fluid, { brush: null, material: 'oil', scene: 'smoke' }) && 0);
  await until(page, () => /material needs the engine liquid/.test(errors.at(-1)));
});

testWorkerInChromium('two strokes between one frame and the next are both drawn whole', async (t) => {
  const page = await open(t, tag(scene(POOL), 'paused brush="wall"'));
  await page.evaluate(async () => {
    await fluid.toBlob();
    for (const clientY of [62, 142]) {
      for (const [type, clientX] of Object.entries({ down: 100, move: 300, up: 300 })) {
        const buttons = Number(type !== 'up');
        fluid.dispatchEvent(new PointerEvent(`pointer${type}`, { clientX, clientY, buttons, bubbles: true }));
      }
    }
  });
  await until(page, async () => (await fieldAt('walls', 280, 62)) && fieldAt('walls', 280, 142));
});
