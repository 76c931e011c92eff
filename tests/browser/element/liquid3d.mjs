// What a pointer and a tilt do to `liquid3d`.
import assert from 'node:assert/strict';
import { tag, until } from '../../support/element.mjs';
import { open, test, testInChromium } from '../../support/suite.mjs';

const scene = {
  engine: 'liquid3d',
  width: 320,
  height: 180,
  options: { resolution: 12, yaw: 0, gravity: 0 },
  objects: [
    { type: 'pool', from: [0, 0.7, 0], to: [1, 1, 1] },
    { type: 'body', shape: 'sphere', at: [0.5, 0.4, 0.5], radius: 0.15 },
  ],
};

/** Pointer events in one task, as a flick is. Each is its type, its pointer, and where it is. */
const send = (page, ...events) =>
  page.evaluate((events) => {
    for (const [type, pointerId, clientX, clientY] of events) {
      fluid.dispatchEvent(new PointerEvent(`pointer${type}`, { pointerId, clientX, clientY }));
    }
    return fluid.toBlob().then(() => waitFrames(3));
  }, events);
const camera = (page) => page.evaluate(async () => (await fluid.getScene()).options);

test('in liquid3d a drag stirs the liquid, carries a body, and elsewhere turns the camera', async (t) => {
  const page = await open(t, tag(scene));
  const { volume } = await page.evaluate(() => fluid.stats());
  await send(page, ['down', 1, 400, 190], ['move', 1, 300, 180]);
  await until(page, async () => (await fluid.bodies())[0].x < 0.35);
  await send(page, ['up', 1, 300, 180], ['down', 1, 380, 330], ['move', 1, 480, 330], ['up', 1, 480, 330]);
  await until(page, async () => (await fluid.sample(0.56, 0.73)).vx > 0.01);
  assert.deepEqual(
    [(await camera(page)).yaw, await page.evaluate(async () => (await fluid.stats()).volume)],
    [0, volume],
  );

  await send(page, ['down', 1, 40, 200], ['move', 1, 90, 200], ['up', 1, 90, 200]);
  await until(page, async () => (await fluid.getScene()).options.yaw === -20);
  // With no gravity, the stirred liquid soon flies everywhere, and a press on it would only stir.
  await page.evaluate(() => {
    fluid.reset();
    return fluid.ready;
  });
  await send(page, ['down', 1, 520, 130], ['up', 1, 520, 130]);
  await until(page, async (volume) => (await fluid.stats()).volume > volume, volume);
});

testInChromium('in liquid3d a second finger makes a pinch of a stir, and a tilt tips the tank', async (t) => {
  const page = await open(t, tag({ ...scene, options: { ...scene.options, gravity: 8 } }, 'motion="tilt"'));
  await send(page, ['down', 1, 350, 330]);
  await send(page, ['down', 2, 450, 330], ['move', 2, 550, 330], ['up', 2, 550, 330], ['up', 1, 350, 330]);
  assert.equal((await camera(page)).zoom, 2);
  await until(page, async () => {
    dispatchEvent(new DeviceOrientationEvent('deviceorientation', { alpha: 0, beta: 45, gamma: 45 }));
    const { width, data } = await fluid.field('depth');
    return data[width - 1] > data[0] + 0.4;
  });
});
