// Undo takes back one step and nothing else, whichever tools are used in whatever order.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readLink } from '../../dist/site/formats.js';
import { useBrowser } from '../support/browser.mjs';
import { DESK, near, PHONE, SCREENS, SMALL_LIQUID, Visitor } from '../support/playground.mjs';

const site = useBrowser();
const box = (type, [left, top, right, bottom], more) => ({
  type,
  shape: 'rectangle',
  left,
  top,
  right,
  bottom,
  ...more,
});
const CUP = [
  box('wall', [0.1, 0.4, 0.35, 0.8], { shape: 'vessel', thickness: 0.03 }),
  box('pool', [0.1, 0.55, 0.35, 0.8]),
];

const volume = (visitor) => visitor.page.evaluate(async () => (await fluid.stats()).volume);
/** What is the same in any window: the objects, the options and the shape. */
const essence = ({ objects = [], options, width, height }) => ({
  objects,
  options,
  shape: Math.round((30 * width) / height),
});

for (const [seed, [name, screen]] of SCREENS.entries()) {
  test(`${name}: every tool in random order is undone and redone, and each step outlasts a reload, a link and a file`, async (t) => {
    let state = 7 + seed;
    const random = () => {
      state = (state * 48_271) % 2_147_483_647;
      return (state % 1000) / 1000;
    };
    const point = () => [0.1 + 0.7 * random(), 0.3 + 0.5 * random()];
    const objects = [...CUP, { type: 'body', x: 0.6, y: 0.5, radius: 0.06 }];
    const visitor = await Visitor.openPaused(site, t, screen, {
      engine: 'liquid',
      options: { resolution: 24 },
      objects,
    });
    const { page } = visitor;
    await page.evaluate(() => Object.assign(fluid, { quality: 'low' }).ready);
    const body = () => page.evaluate(async () => (await fluid.bodies()).map(({ x, y }) => [x, y])[0]);
    const stroke = async (tool, from = point(), ...presets) => {
      for (const choice of [tool, ...presets]) await visitor.choose(choice);
      await visitor.drag(from, point());
    };
    const acts = [
      ...['Pour', 'Stir', 'Wall', 'Tap', 'Drain', 'Gate', 'Body', 'Heater', 'Sensor', 'Probe'].map(
        (tool) => () => stroke(tool),
      ),
      ...['Pin', 'Rope', 'Spring'].map((kind) => async () => stroke('Joint', await body(), kind)),
      async () => stroke('Move', await body()),
      () => stroke('Move', [0.35, 0.45]),
      () => visitor.choose('Erase').then(() => visitor.drag([0.05, 0.7], [0.12, 0.72])),
      () => visitor.addText('O', 'As liquid'),
      () => page.locator('#dial').press('ArrowLeft'),
      () => visitor.press('Reset'),
    ];
    const whole = async () => [
      (await visitor.scene()).objects,
      await volume(visitor),
      await page.evaluate(() => fluid.bodies()),
    ];
    const [first, firstOptions] = [await whole(), (await visitor.scene()).options];
    const twin = new Visitor(await page.context().newPage());
    await twin.page.setViewportSize({ width: 500, height: 500 });
    await page.bringToFront();
    for (const [, act] of acts.map((act) => [random(), act]).sort(([one], [other]) => one - other)) {
      await act();
      await visitor.idle();
      const now = essence(await visitor.scene());
      const file = JSON.parse((await visitor.download(() => page.keyboard.press('Control+s'))).buffer);
      const [address, entry] = await visitor.until(() => location.hash && [location.href, history.state]);
      if (!file.width) continue;
      assert.deepEqual([essence(file), essence(await readLink(new URL(address).hash))], [now, now]);
      // A reload would end the history, so another tab, of another shape, is given this one's entry and reloaded.
      if (twin.page.url() === 'about:blank') await twin.page.goto(`${site.url}embed.html`);
      await twin.page.evaluate((entry) => {
        history.replaceState(entry, '', 'index.html');
        addEventListener('pagehide', () => sessionStorage.clear());
      }, entry);
      await twin.reload();
      assert.deepEqual(essence(await twin.scene()), now);
    }
    const last = await whole();
    assert.deepEqual(new Set(last[0].map(({ type }) => type)).size, 9);
    const travel = async (way) => {
      const button = page.getByRole('button', { name: way });
      while (await button.isEnabled()) await button.dispatchEvent('click');
      await visitor.idle();
    };
    await travel('Undo');
    assert.deepEqual([await whole(), (await visitor.scene()).options], [first, firstOptions]);
    await travel('Redo');
    assert.deepEqual(await whole(), last);
  });
}

test('undo takes back a tap and not the pour before it, a pour and not the scene, and leaves other taps their water', async (t) => {
  const visitor = await Visitor.openPaused(site, t, DESK, SMALL_LIQUID);
  await visitor.drag([0.3, 0.5], [0.5, 0.5]);
  const poured = await visitor.until(async () => (await fluid.toBlob()) && (await fluid.stats()).volume);
  await visitor.choose('Tap');
  await visitor.drag([0.7, 0.2]);
  await visitor.choose('Drain');
  await visitor.drag([0.7, 0.3]);
  const drained = (await visitor.step(1)).volume;
  await visitor.press('Undo');
  const { rate } = (await visitor.objects('source'))[0];
  await visitor.until(async () => (await fluid.stats()).time > 0.99);
  assert.ok((await volume(visitor)) > Math.max(drained, poured + 0.9 * rate), 'the tap has poured for all that time');
  await visitor.press('Undo');
  near(await volume(visitor), poured, 0.002);
  await visitor.press('Undo');
  assert.deepEqual(
    [await volume(visitor), await visitor.page.getByRole('button', { name: 'Undo' }).isDisabled()],
    [0, true],
  );
});

test('a vessel takes its water along and back, a slip does nothing, and a gate stays as it was left', async (t) => {
  const more = [box('gate', [0.6, 0.6, 0.9, 0.65]), { type: 'wall', erase: true, x: 0.09, y: 0.45, radius: 0.04 }];
  const visitor = await Visitor.openPaused(site, t, DESK, { ...SMALL_LIQUID, objects: [...CUP, ...more] });
  const wetAt = (...xs) => Promise.all(xs.map(async (x) => Math.round(await visitor.at('liquid', x, 0.62))));
  await visitor.drag([0.75, 0.62]);
  const { time } = await visitor.step(0.1);
  await visitor.choose('Move');
  await visitor.drag([0.22, 0.68], [0.23, 0.68]);
  assert.equal((await visitor.step(0)).time, time);
  await visitor.drag([0.36, 0.6], [0.42, 0.6], [0.5, 0.6]);
  assert.deepEqual([await wetAt(0.14, 0.27, 0.46), await visitor.at('walls', 0.75, 0.62)], [[0, 1, 1], 0]);
  await visitor.press('Undo');
  assert.deepEqual([await wetAt(0.14, 0.32, 0.46), await visitor.at('walls', 0.75, 0.62)], [[1, 1, 0], 0]);
  await visitor.press('Undo');
  assert.equal(await visitor.at('walls', 0.75, 0.62), 1);
});

test('undo puts a moved body back where it lay, and brings back the fluid of the scene before', async (t) => {
  const visitor = await Visitor.openPaused(site, t, DESK, {
    engine: 'liquid',
    options: { resolution: 24 },
    objects: [{ type: 'body', x: 0.7, y: 0.2, radius: 0.08 }],
  });
  await visitor.drag([0.2, 0.5]);
  const { volume: poured } = await visitor.page.evaluate(() => fluid.toBlob()).then(() => visitor.step(1));
  const [lying] = await visitor.page.evaluate(() => fluid.bodies());
  await visitor.choose('Move');
  await visitor.drag([lying.x, lying.y], [0.5, 0.4]);
  await visitor.page.keyboard.press('n');
  await visitor.press('Hourglass');
  assert.ok(await visitor.page.getByRole('radio', { name: 'Pour' }).isChecked());
  for (let step = 0; step < 2; step++) await visitor.press('Undo');
  assert.deepEqual([await volume(visitor), await visitor.page.evaluate(() => fluid.bodies())], [poured, [lying]]);
});

test('a drawing keeps its shape when the phone turns, and each tool is large enough for a finger', async (t) => {
  const visitor = await Visitor.openPaused(site, t, PHONE, { engine: 'liquid', options: { resolution: 24 } });
  const { page } = visitor;
  const shape = () =>
    page.evaluate(() =>
      fluid
        .toBlob()
        .then(() => fluid.stats())
        .then(({ width, height }) => width / height),
    );
  const small = () =>
    page.$$eval('.bar button, .dock > * button, #tools label, #tray label', (all) =>
      all
        .filter(({ offsetWidth, offsetHeight }) => offsetWidth && Math.min(offsetWidth, offsetHeight) < 44)
        .map((each) => each.outerHTML),
    );
  const upright = await shape();
  await visitor.choose('Wall');
  await visitor.drag([0.3, 0.4], [0.6, 0.5]);
  await visitor.choose('Body');
  assert.deepEqual(await small(), []);
  await page.setViewportSize({ width: 640, height: 360 });
  near(await shape(), upright);
  assert.deepEqual(await small(), []);
  await visitor.press('Undo');
  assert.ok((await shape()) > 1.5);
});
