// The liquid's tools, and selecting, moving, resizing and deleting what they make.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, useBrowser } from '../support/browser.mjs';
import { DESK, near, SCREENS, SMALL_LIQUID, STILL_INK, Visitor } from '../support/playground.mjs';

const site = useBrowser();
const SQUARE =
  '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><path d="M4 4h32v32H4z" fill="red"/></svg>';

const bodies = (visitor) => visitor.page.evaluate(() => fluid.bodies());

for (const [name, screen] of SCREENS) {
  test(`${name}: materials are poured, taps, drains and heaters are seen, and the dial turns gravity`, async (t) => {
    const visitor = await Visitor.openPaused(site, t, screen, {
      ...SMALL_LIQUID,
      materials: { Gold: { density: 19 } },
    });
    const { page } = visitor;
    for (const [label, material, x] of [
      ['Honey', 'honey', 0.2],
      ['Gold', 'Gold', 0.4],
    ]) {
      await visitor.choose(label);
      await visitor.drag([x, 0.6]);
      assert.ok((await visitor.at(material, x, 0.6)) > 0.5, material);
    }
    await visitor.choose('Tap');
    await visitor.choose('Oil');
    await visitor.drag([0.6, 0.2]);
    await visitor.choose('Drain');
    await visitor.drag([0.1, 0.2]);
    await visitor.choose('Heater');
    await visitor.choose('Cold');
    await visitor.drag([0.7, 0.7]);
    assert.equal((await visitor.objects('heater'))[0].temperature, -1);
    await visitor.choose('Pour');
    const marked = await page.$$eval('#markers > g', (all) => all.map((marker) => marker.getAttribute('class')));
    assert.deepEqual(marked, ['source', 'drain', 'cooler']);
    await assertAccessible(page, 'the tray and the dial');

    const [dial, picture] = [
      await page.locator('#dial').boundingBox(),
      await page.locator('#stage canvas').boundingBox(),
    ];
    const onDial = (x, y) => [
      (dial.x + x * dial.width - picture.x) / picture.width,
      (dial.y + y * dial.height - picture.y) / picture.height,
    ];
    await visitor.drag(onDial(0.5, 0.9), onDial(0.8, 0.8), onDial(0.95, 0.52));
    assert.equal((await visitor.scene()).options.gravityAngle, 90);
    await visitor.step(1.5);
    assert.ok((await page.evaluate(() => total('oil'))) > 100);
    assert.ok((await visitor.at('liquid', 0.99, 0.5)) > 0.5, 'it lies against the right side');
    await visitor.press('Undo');
    assert.equal((await visitor.scene()).options.gravityAngle, undefined);
  });

  test(`${name}: bodies are dropped, thrown, made of text, and taken where they have come to lie`, async (t) => {
    const visitor = await Visitor.openPaused(site, t, screen, SMALL_LIQUID);
    await visitor.choose('Body');
    await visitor.choose('Box');
    await visitor.drag([0.15, 0.3]);
    await visitor.choose('Star');
    await visitor.drag([0.5, 0.5], [0.6, 0.4]);
    const [, star] = await bodies(visitor);
    assert.ok(star.vx > 0.5 && star.vy < -0.3, JSON.stringify(star));
    await visitor.press('Undo');
    await visitor.step(1);
    const [box] = await bodies(visitor);
    assert.ok(box.y > 0.9);

    await visitor.choose('Move');
    await visitor.drag([box.x, box.y], [0.5, 0.5]);
    const [moved] = await bodies(visitor);
    near(moved.x, 0.5);
    near(moved.y, 0.5);
    await visitor.choose('Sinks');
    assert.equal((await visitor.objects('body'))[0].density, 3);
    await assertAccessible(visitor.page, 'a selection');
    await visitor.press('Delete');
    await visitor.addText('Hi', 'As a body');
    await visitor.until(async () => (await fluid.bodies()).length === 1);
    assert.equal((await visitor.objects('body'))[0].shape, 'mask');
    await visitor.press('Undo');
    await visitor.press('Undo');

    await visitor.choose('Pour');
    await visitor.press('Play');
    await visitor.until(async () => (await fluid.stats()).asleep || (await fluid.bodies())[0].y > 0.93);
    await visitor.drag([0.5, 0.95], [0.8, 0.3], () => visitor.until(async () => (await fluid.bodies())[0].y < 0.5));
    assert.equal((await visitor.step(0)).particles, 0, 'a hand that carries pours nothing');
  });

  test(`${name}: every kind of object is moved, resized and deleted, and each step is undone exactly`, async (t) => {
    const objects = ['wall', 'gate', 'source', 'drain', 'heater', 'body', 'pool'].map((type, index) => ({
      type,
      id: `${type}-1`,
      x: 0.12 + 0.25 * (index % 4),
      y: index < 4 ? 0.42 : 0.78,
      radius: 0.07,
    }));
    const visitor = await Visitor.open(site, t, screen, {
      ...SMALL_LIQUID,
      options: { resolution: 16, speed: 0 },
      objects,
    });
    const { page } = visitor;
    const now = async (type) => (await visitor.objects(type))[0];
    await visitor.choose('Move');
    for (const { type, x, y } of objects) {
      await visitor.drag([x, y], [x, y - 0.15]);
      await visitor.until(
        async ([type, y]) => (await fluid.getScene()).objects.some((one) => one.type === type && one.y < y - 0.1),
        [type, y],
      );
      const [handle, box] = await page.evaluate(() =>
        [document.querySelector('.selected circle'), fluid.shadowRoot.querySelector('canvas')].map((part) =>
          part.getBoundingClientRect().toJSON(),
        ),
      );
      const corner = [(handle.x + 6 - box.x) / box.width, (handle.y + 6 - box.y) / box.height];
      await visitor.drag(corner, [(corner[0] + x) / 2, (corner[1] + y - 0.15) / 2]);
      await visitor.ready();
      near((await now(type)).radius, 0.035, 0.01);
      await page.keyboard.press('Delete');
      await visitor.ready();
      assert.equal(await now(type), undefined, type);
    }
    for (let step = 0; step < 3 * objects.length; step++) await page.keyboard.press('Control+z');
    await visitor.ready();
    const byId = (first, second) => first.id.localeCompare(second.id);
    assert.deepEqual((await visitor.scene()).objects.sort(byId), [...objects].sort(byId));
  });

  test(`${name}: undo takes away the fluid that a step added, and redo puts it back once`, async (t) => {
    const visitor = await Visitor.openPaused(site, t, screen, { engine: 'water', width: 160, height: 120 });
    const becomes = (count) => visitor.until(async (wanted) => (await fluid.stats()).particles === wanted, count);
    await visitor.page.evaluate(() => fluid.inject({ x: 0.1, y: 0.9 }));
    const { particles: poured } = await visitor.step(0);
    await visitor.addText('Maria', 'As water');
    await visitor.until(async (before) => (await fluid.stats()).particles > before + 500, poured);
    const { particles } = await visitor.step(0.3);
    await visitor.press('Undo');
    await becomes(poured);
    await visitor.step(0.3);
    await visitor.press('Redo');
    await becomes(particles);

    await visitor.choose('Move');
    await visitor.drag([0.5, 0.5], [0.5, 0.25]);
    await visitor.until(async () => (await fluid.getScene()).objects[0]?.bottom < 0.45);
    near((await visitor.step(0)).particles / particles, 1, 0.05);
    await visitor.choose('Erase');
    await visitor.drag([0.5, 0.25]);
    await becomes(poured);

    await visitor.choose('Tap');
    await visitor.drag([0.5, 0.2]);
    assert.ok((await visitor.step(0.3)).particles > poured);
    await visitor.press('Undo');
    await becomes(poured);
  });

  test(`${name}: a picture lands where it is dropped, and its ink moves and goes with it`, async (t) => {
    const visitor = await Visitor.open(site, t, screen, STILL_INK);
    await visitor.drop({ svg: SQUARE, type: 'image/png' }, [0.25, 0.3]);
    await visitor.choose('As ink');
    await visitor.press('Add');
    await visitor.until(() => valueAt('density', 0.25, 0.3));
    assert.equal(await visitor.at('density', 0.5, 0.5), 0);
    await visitor.choose('Move');
    await visitor.drag([0.25, 0.3], [0.7, 0.6]);
    await visitor.until(() => valueAt('density', 0.7, 0.6));
    assert.equal(await visitor.at('density', 0.25, 0.3), 0);
    await visitor.press('Undo');
    await visitor.press('Undo');
    await visitor.until(async () => (await total('density')) === 0);
  });

  test(`${name}: holes and gates travel with their wall, and what is erased is gone`, async (t) => {
    const cup = { type: 'wall', shape: 'vessel', left: 0.1, top: 0.2, right: 0.4, bottom: 0.5, thickness: 0.04 };
    const bar = {
      type: 'wall',
      shape: 'line',
      points: [
        [0.6, 0.8],
        [0.9, 0.8],
      ],
      thickness: 0.03,
    };
    const visitor = await Visitor.open(site, t, screen, { ...STILL_INK, objects: [bar, cup] });
    const walls = (...points) => Promise.all(points.map((point) => visitor.at('walls', ...point)));
    await visitor.choose('Erase');
    await visitor.drag([0.25, 0.45], [0.25, 0.6]);
    await visitor.choose('Gate');
    await visitor.drag([0.415, 0.3], [0.415, 0.4]);
    await visitor.choose('Move');
    await visitor.drag([0.085, 0.3], [0.585, 0.3]);
    assert.deepEqual(await walls([0.65, 0.52], [0.75, 0.52], [0.415, 0.35]), [1, 0, 0]);
    near((await visitor.objects('gate'))[0].points[0][0], 0.915);
    await visitor.drag([0.75, 0.8], [0.25, 0.52]);
    assert.deepEqual(await walls([0.25, 0.52]), [1], 'no cut was left behind to hole it');

    await visitor.choose('Erase');
    await visitor.drag([0.05, 0.52], [0.45, 0.52]);
    assert.equal((await visitor.objects('wall')).length, 1);
    await visitor.choose('Move');
    await visitor.drag([0.25, 0.52], [0.25, 0.8]);
    assert.deepEqual(await walls([0.25, 0.8], [0.25, 0.52]), [0, 0]);
  });
}

test('every choice in the tray is in sight on a phone, a tablet and a desk', async (t) => {
  const visitor = await Visitor.openPaused(site, t, DESK, SMALL_LIQUID);
  for (const width of [360, 600, 768, 1440]) {
    await visitor.page.setViewportSize({ width, height: 1024 });
    for (const tool of ['Pour', 'Body', 'Heater']) {
      await visitor.choose(tool);
      const hidden = await visitor.page.$eval('#tray', (tray) => tray.scrollWidth - tray.clientWidth);
      assert.equal(hidden, 0, `${tool} at ${width} px`);
    }
  }
});
