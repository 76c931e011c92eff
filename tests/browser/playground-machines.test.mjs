// Machines and instruments by hand, and the tools of ripples and of a tank.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, useBrowser } from '../support/browser.mjs';
import { DESK, near, SCREENS, SMALL_LIQUID, Visitor } from '../support/playground.mjs';

const site = useBrowser();

const bodies = (visitor) => visitor.page.evaluate(() => fluid.bodies());

for (const [name, screen] of SCREENS) {
  test(`${name}: a body is pinned where it lies, driven, tied and freed, and instruments read`, async (t) => {
    const objects = [
      { type: 'pool', shape: 'rectangle', top: 0.8 },
      ...[0.25, 0.7].map((x) => ({ type: 'body', x, y: 0.2, radius: 0.09, density: 2 })),
    ];
    const visitor = await Visitor.openPaused(site, t, screen, { ...SMALL_LIQUID, objects });
    // On a busy machine, the bodies have sunk by the time that it is paused.
    await visitor.press('Reset');
    await visitor.step(0.2);
    const [wheel, bob] = await bodies(visitor);
    await visitor.choose('Joint');
    await visitor.drag([wheel.x, wheel.y]);
    await visitor.choose('Rope');
    await visitor.drag([bob.x, bob.y], [bob.x, 0.1]);
    await visitor.choose('Move');
    await visitor.drag([wheel.x, wheel.y]);
    await visitor.choose('Motor, clockwise');
    await visitor.step(0.5);
    const [turning, hanging] = await bodies(visitor);
    near(turning.y, wheel.y);
    near(turning.spin, 120, 5);
    near(hanging.y, bob.y);
    await visitor.drag([bob.x, 0.15], [bob.x, 0.3]);
    await visitor.step(1);
    near((await bodies(visitor))[1].y, bob.y + 0.15, 0.03);
    await visitor.press('Reset');
    near((await bodies(visitor))[0].y, wheel.y);

    await visitor.choose('Sensor');
    await visitor.drag([0.45, 0.7], [0.55, 0.9]);
    await visitor.choose('Probe');
    await visitor.drag([0.1, 0.9]);
    await visitor.choose('Erase');
    await visitor.step(0.3);
    await visitor.until(() =>
      /^(4[5-9]|5[0-5])% fullPressure 0\.(7[5-9]|8[0-5])$/.test(document.querySelector('#readings').textContent),
    );
    assert.equal(await visitor.page.locator('#readings polyline').count(), 2);
    await assertAccessible(visitor.page, 'readings');
    await visitor.drag([wheel.x, wheel.y]);
    await visitor.drag([0.1, 0.9]);
    const types = async () => (await visitor.scene()).objects.map(({ type }) => type).join(' ');
    assert.equal(await types(), 'pool body body joint sensor');
    const [, tied] = await bodies(visitor);
    await visitor.drag([tied.x + 0.05, tied.y + 0.04]);
    assert.equal(await types(), 'pool body sensor');
  });
}

test('ripples take drops, walls and sources', async (t) => {
  const visitor = await Visitor.openPaused(site, t, DESK, {
    engine: 'ripples',
    width: 120,
    height: 90,
    options: { colors: ['#08c'] },
  });
  const isRippled = () =>
    visitor.page.evaluate(() => fluid.toBlob().then(async () => (await fluid.field('height')).data.some(Boolean)));
  await visitor.choose('Drop');
  await visitor.drag([0.5, 0.5]);
  await visitor.until(async () => (await fluid.field('height')).data.some(Boolean));
  await visitor.press('Undo');
  assert.ok(!(await isRippled()));
  await visitor.choose('Wall');
  await visitor.drag([0.5, 0.1], [0.5, 0.9]);
  await visitor.choose('Source');
  await visitor.choose('Fast');
  await visitor.drag([0.2, 0.5]);
  await visitor.step(0.2);
  assert.ok((await isRippled()) && (await visitor.objects('source'))[0].frequency === 7);
});

test('a tank is poured into, turned, and given a body, each as a step', async (t) => {
  const visitor = await Visitor.openPaused(site, t, DESK, {
    engine: 'liquid3d',
    width: 160,
    height: 90,
    options: { resolution: 10, yaw: 180 },
  });
  const state = async () => [
    (await visitor.step(0)).volume > 0,
    (await visitor.scene()).options.yaw === 180,
    (await bodies(visitor)).length,
  ];
  await visitor.drag([0.5, 0.4]);
  await visitor.until(async () => (await fluid.stats()).volume > 0);
  await visitor.choose('Body');
  await visitor.drag([0.62, 0.4]);
  assert.ok((await bodies(visitor))[0].x < 0.4, 'from behind, the right of the picture is the left of the tank');
  await visitor.choose('Erase');
  await visitor.drag([0.62, 0.4]);
  await visitor.choose('Turn');
  await visitor.drag([0.5, 0.5], [0.6, 0.5]);
  for (const expected of [
    [true, false, 0],
    [true, true, 0],
    [true, true, 1],
    [true, true, 0],
  ]) {
    assert.deepEqual(await state(), expected);
    await visitor.press('Undo');
  }
  assert.deepEqual(await state(), [false, true, 0]);
});

test('what a stamp obeys is in its dialog, and a refusal is in plain words', async (t) => {
  const objects = Array.from({ length: 64 }, () => ({ type: 'sensor', x: 0.9, y: 0.9 }));
  const visitor = await Visitor.openPaused(site, t, DESK, { ...SMALL_LIQUID, objects });
  await visitor.choose('Honey');
  await visitor.choose('Sensor');
  await visitor.drag([0.3, 0.3]);
  await visitor.sees('This scene has room for 64 sensors. Erase one, and try again.');
  await visitor.addText('O', 'As liquid');
  await visitor.press('Add text or a picture');
  await visitor.page.getByRole('textbox', { name: 'Text' }).fill('I');
  await visitor.choose('Oil');
  await visitor.press('Add');
  assert.deepEqual(
    (await visitor.objects('pool')).map(({ material }) => material),
    [undefined, 'oil'],
  );
});
