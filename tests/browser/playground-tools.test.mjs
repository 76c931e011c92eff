// Playing and building on the real page.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { describeOptions, scenes } from '../../dist/core.js';
import { useBrowser } from '../support/browser.mjs';
import { DESK, near, SCREENS, STILL_INK, Visitor } from '../support/playground.mjs';

const site = useBrowser();
const open = (t, screen, scene) => Visitor.open(site, t, screen, scene);
const along = (from, to, count = 8) =>
  Array.from({ length: count + 1 }, (_, step) =>
    from.map((start, axis) => start + ((to[axis] - start) * step) / count),
  );

for (const [name, screen] of SCREENS) {
  test(`${name}: it opens on moving ink, and a drag leaves colour that moves the stroke's way`, async (t) => {
    const visitor = await open(t, screen);
    const { page } = visitor;
    await visitor.sees(/^Drag/);
    assert.deepEqual(await page.locator('#stage plash-fluid').boundingBox(), { x: 0, y: 0, ...screen.viewport });
    await visitor.until(async () => (await document.querySelector('#offer plash-fluid').stats()).volume > 0.1);
    await visitor.until(async () => (await fluid.field('density')).data.some((density) => density > 0.3));

    // The scene's own swirls are stopped and taken away, so that whatever is found is the stroke's.
    await page.evaluate(async () => {
      const scene = await fluid.getScene();
      fluid.scene = { engine: scene.engine, options: { ...scene.options, speed: 0 } };
      await fluid.ready;
    });
    await visitor.drag(...along([0.7, 0.4], [0.2, 0.4]));
    await visitor.until(async () => (await fluid.sample(0.3, 0.4)).density > 0.3);
    const centre = () =>
      page.evaluate(async () => {
        const { width, data } = await fluid.field('density');
        return (
          data.reduce((sum, each, at) => sum + (each * (at % width)) / width, 0) /
          data.reduce((sum, each) => sum + each)
        );
      });
    const [under, away] = await page.evaluate(() => {
      const canvas = fluid.shadowRoot.querySelector('canvas');
      return [0.4, 0.7].map((y) =>
        Math.max(
          ...canvas
            .getContext('2d')
            .getImageData(canvas.width / 2, y * canvas.height, 1, 1)
            .data.slice(0, 3),
        ),
      );
    });
    assert.ok(under > 100 && away < 50, `${under} under the stroke and ${away} away from it`);
    const before = await centre();
    const { vx, vy } = await page.evaluate(() => {
      fluid.pause();
      fluid.configure({ speed: 1 });
      fluid.step(0.05);
      return fluid.sample(0.5, 0.4);
    });
    assert.ok(vx < 0 && Math.abs(vy) < -vx, `it moves at ${vx}, ${vy}`);
    assert.ok((await centre()) < before);

    await visitor.press('Play with liquid');
    await visitor.until(async () => (await fluid.stats()).volume > 0.1 && !document.querySelector('#offer'));
  });

  test(`${name}: walls are drawn, erased, moved, undone, redone, and outlast a reload`, async (t) => {
    const visitor = await open(t, screen, STILL_INK);
    const walls = () => Promise.all([0.3, 0.5].map((x) => visitor.at('walls', x, 0.5)));
    await visitor.choose('Wall');
    await visitor.drag([0.2, 0.5], [0.8, 0.5]);
    assert.deepEqual(await walls(), [1, 1]);
    await visitor.choose('Erase');
    await visitor.drag([0.5, 0.3], [0.5, 0.7]);
    assert.deepEqual(await walls(), [1, 0]);
    for (const [button, expected] of [
      ['Undo', [1, 1]],
      ['Undo', [0, 0]],
      ['Redo', [1, 1]],
      ['Redo', [1, 0]],
      ['Reset', [1, 0]],
    ]) {
      await visitor.press(button);
      assert.deepEqual(await walls(), expected, button);
    }
    await visitor.choose('Move');
    await visitor.drag([0.3, 0.5], [0.3, 0.2]);
    assert.deepEqual(await Promise.all([0.3, 0.5].map((x) => visitor.at('walls', x, 0.2))), [1, 0]);
    const scene = await visitor.scene();
    await visitor.reload();
    assert.deepEqual(await visitor.scene(), scene);
  });

  test(`${name}: a tap fills a cup, a gate empties it, and a drain takes the water`, async (t) => {
    const cup = { type: 'wall', shape: 'vessel', left: 0.4, top: 0.4, right: 0.6, bottom: 0.6 };
    const visitor = await open(t, screen, {
      engine: 'water',
      width: 120,
      height: 90,
      options: { pressure: false },
      objects: [cup],
    });
    await visitor.choose('Gate');
    await visitor.drag([0.45, 0.605], [0.55, 0.605]);
    await visitor.choose('Tap');
    await visitor.drag([0.5, 0.2]);
    await visitor.until(() => valueAt('water', 0.5, 0.55));
    await visitor.drag([0.5, 0.2]);
    assert.equal((await visitor.objects('source'))[0].on, false);
    await visitor.choose('Pour');
    await visitor.drag([0.5, 0.605]);
    await visitor.until(async () => (await fluid.stats()).asleep && !(await valueAt('water', 0.5, 0.59)));
    const { particles } = await visitor.page.evaluate(() => fluid.stats());
    await visitor.choose('Drain');
    await visitor.drag([0.2, 0.98]);
    await visitor.until(async (before) => (await fluid.stats()).particles < before / 2, particles);
    await visitor.choose('Erase');
    await visitor.drag([0.5, 0.1], [0.5, 0.3]);
    assert.deepEqual(
      (await visitor.scene()).objects.map(({ type }) => type),
      ['wall', 'gate', 'drain'],
    );
  });

  test(`${name}: the brush has a size and a colour, and stirring adds nothing`, async (t) => {
    const visitor = await open(t, screen, STILL_INK);
    await visitor.choose('Stir');
    await visitor.drag(...along([0.2, 0.7], [0.8, 0.7], 4));
    const stirred = await visitor.page.evaluate(() => fluid.sample(0.5, 0.7));
    assert.ok(stirred.vx > 0 && stirred.density === 0, JSON.stringify(stirred));
    await visitor.choose('Pour');
    await visitor.press('Brush size and colour');
    await visitor.choose('Orange');
    await visitor.page.getByRole('slider', { name: 'Size' }).fill('95');
    await visitor.drag([0.5, 0.3]);
    const color = await visitor.page.evaluate(async () => [
      ...(await fluid.field('color')).data.slice(4 * (27 * 120 + 60)).slice(0, 3),
    ]);
    for (const [channel, expected] of [0xff, 0xa9, 0x14].entries()) near(color[channel], expected, 6);
    assert.ok((await visitor.at('density', 0.5, 0.4)) > 0.05, 'the brush is larger than the usual one');
  });

  test(`${name}: the gallery shows every scene, with a picture of its own`, async (t) => {
    const visitor = await open(t, screen, STILL_INK);
    await visitor.page.getByRole('button', { name: /^Scenes/ }).click();
    await visitor.page.waitForSelector('#gallery[open]');
    const pictures = await visitor.page.$$eval('.card img', (images) =>
      Promise.all(
        images.map(async (image) => {
          await image.decode();
          const context = new OffscreenCanvas(96, 54).getContext('2d');
          context.drawImage(image, 0, 0, 96, 54);
          const lit = context.getImageData(0, 0, 96, 54).data.filter((value, at) => at % 4 < 3 && value > 60);
          return {
            name: image.src.match(/([\w-]+)\.jpg$/)[1],
            lit: lit.length,
            sum: lit.reduce((sum, each) => sum + each, 0),
          };
        }),
      ),
    );
    const seen = await visitor.page.$$eval('.card', (cards) =>
      cards.filter((card) => card.getBoundingClientRect().bottom < innerHeight).map((card) => card.textContent),
    );
    assert.ok(seen.includes('Ink') && seen.includes('Liquid'), `${seen}`);
    assert.deepEqual(pictures.map(({ name }) => name).sort(), Object.keys(scenes).sort());
    for (const { name, lit } of pictures) assert.ok(lit > 60, `${name} is blank`);
    assert.equal(new Set(pictures.map(({ sum }) => sum)).size, pictures.length);

    await visitor.press('Wind tunnel');
    await visitor.sees('Drag the disc');
    const disc = async () => (await visitor.objects('wall')).find(({ id }) => id === 'disc');
    const { x, y } = await disc();
    await visitor.drag([x, y], [x + 0.1, y - 0.1], [x + 0.3, y - 0.2]);
    near((await disc()).x, x + 0.3);
    near((await disc()).y, y - 0.2);
    await visitor.fromMenu('Discard my edits');
    assert.equal((await disc()).x, x);
    for (let step = 0; step < 3; step++) await visitor.press('Undo');
    assert.equal((await visitor.scene()).width, STILL_INK.width);
  });

  test(`${name}: text becomes walls or ink`, async (t) => {
    const visitor = await open(t, screen, STILL_INK);
    for (const [form, field] of [
      ['As ink', 'density'],
      ['As walls', 'walls'],
    ]) {
      await visitor.addText('O', form);
      await visitor.until(async (name) => (await valueAt(name, 0.5, 0.19)) > 0.5, field);
      assert.equal(await visitor.at(field, 0.5, 0.5), 0, 'the letter has its hole');
    }
  });
}

test('every option of every engine has a control that reaches the core', async (t) => {
  const visitor = await open(t, DESK, STILL_INK);
  const { page } = visitor;
  await visitor.press('Options');
  for (const engine of new Set(Object.values(scenes).map((scene) => scene.engine))) {
    const described = await describeOptions(engine);
    const names = Object.keys(described).sort();
    await visitor.openFile({ name: 'small.json', buffer: JSON.stringify({ engine, width: 32, height: 32 }) });
    await visitor.until(
      (wanted) =>
        `${[...document.querySelectorAll('[data-option]')].map((row) => row.dataset.option).sort()}` === `${wanted}`,
      names,
    );
    const options = await page.evaluate(async () => {
      await fluid.ready;
      fluid.pause();
      for (const row of document.querySelectorAll('[data-option]')) {
        const input = row.querySelector('input:not([type=radio]:checked)');
        if (input.matches('[type=checkbox], [type=radio]')) input.checked = !input.checked;
        else
          input.value = { range: Math.round(input.max * 0.3), color: '#123456', number: Math.min(20, input.max) }[
            input.type
          ];
        input.dispatchEvent(new Event('change'));
      }
      return (await fluid.getScene()).options;
    });
    assert.deepEqual(Object.keys(options).sort(), names);
    assert.ok(await page.locator('#notice').isHidden());
  }
});

test('options are typed, refused, put back and undone, and the readout follows the frames', async (t) => {
  const visitor = await open(t, DESK, {
    ...STILL_INK,
    options: {},
    objects: [{ type: 'source', x: 0.5, y: 0.5, vx: 1 }],
  });
  const { page } = visitor;
  const box = page.getByRole('spinbutton', { name: 'Vorticity' });
  const type = (text) => box.fill(text).then(() => box.press('Enter'));
  await visitor.press('Options');
  await page
    .locator('#readout')
    .filter({ hasText: /Frame[\d.]+ ms.*120 × 90.*Divergence\d/ })
    .waitFor();
  await visitor.choose('Pressure');
  await type('33');
  await type('-4');
  await visitor.sees(/^Vorticity must be a number from 0 to/);
  assert.equal(await box.inputValue(), '33');
  assert.deepEqual((await visitor.scene()).options, { view: 'pressure', vorticity: 33 });
  await visitor.press('Put back: Vorticity');
  assert.deepEqual((await visitor.scene()).options, { view: 'pressure' });
  await visitor.press('Undo');
  assert.equal(await box.inputValue(), '33');
});

test('the keyboard alone draws, undoes, pauses, steps and lists its keys', async (t) => {
  const visitor = await open(t, DESK, { ...STILL_INK, options: {} });
  const { page } = visitor;
  const keys = async (...names) => {
    for (const name of names) await page.keyboard.press(name);
  };
  const steps = () => page.evaluate(async () => (await fluid.stats()).steps);
  await page.locator('plash-fluid').focus();
  await keys('w', 'Enter', ...Array(8).fill('ArrowDown'), 'Enter');
  assert.equal(await visitor.at('walls', 0.5, 0.62), 1);
  await keys('Control+z');
  await visitor.idle();
  assert.equal(await visitor.at('walls', 0.5, 0.62), 0);
  await keys('Control+Shift+z', 'Space');
  await visitor.idle();
  assert.equal(await visitor.at('walls', 0.5, 0.62), 1);
  await page.getByRole('button', { name: 'Play', exact: true }).waitFor();
  await page.evaluate(() => fluid.inject({ x: 0.2, y: 0.2, vx: 1 }));
  const before = await steps();
  await keys('.');
  assert.equal(await steps(), before + 1);
  await keys('f');
  await visitor.until(() => Boolean(document.fullscreenElement));
  await keys('?');
  await page
    .getByRole('dialog')
    .filter({ hasText: /Wall\s*W.*Single step\s*\./ })
    .waitFor();
  await page.getByRole('checkbox').uncheck();
  await keys('Escape', 'e');
  assert.ok(await page.getByRole('radio', { name: 'Wall' }).isChecked(), 'single keys can be turned off');
});

test('erasing a gate that a tap names, and undoing that, keeps the links and the order of the layers', async (t) => {
  const objects = [
    { type: 'gate', id: 'door', x: 0.5, y: 0.5, radius: 0.1 },
    { type: 'source', id: 'tap', x: 0.1, y: 0.1, gate: 'door' },
    { type: 'wall', id: 'notch', x: 0.5, y: 0.42, erase: true },
  ];
  const visitor = await open(t, DESK, { engine: 'water', width: 120, height: 90, objects });
  await visitor.choose('Erase');
  await visitor.drag([0.5, 0.55]);
  assert.deepEqual(await visitor.objects('source'), [{ type: 'source', id: 'tap', x: 0.1, y: 0.1 }]);
  await visitor.press('Undo');
  assert.deepEqual(await visitor.objects('source'), [objects[1]]);
  assert.deepEqual([await visitor.at('walls', 0.5, 0.55), await visitor.at('walls', 0.5, 0.42)], [1, 0]);
});

test('a holed tank is carried with its water and with the gate that its tap names', async (t) => {
  const box = { left: 0.1, top: 0.3, right: 0.4, bottom: 0.6 };
  const objects = [
    { type: 'wall', shape: 'vessel', ...box, thickness: 0.03 },
    { type: 'wall', erase: true, x: 0.41, y: 0.36, radius: 0.04 },
    { type: 'gate', id: 'door', x: 0.25, y: 0.615, radius: 0.015 },
    { type: 'source', id: 'tap', x: 0.1, y: 0.1, gate: 'door' },
    { type: 'pool', shape: 'rectangle', ...box, top: 0.5 },
  ];
  const visitor = await open(t, DESK, { engine: 'water', width: 120, height: 90, options: { speed: 0 }, objects });
  await visitor.choose('Move');
  await visitor.drag([0.09, 0.4], [0.59, 0.4]);
  assert.deepEqual([await visitor.at('water', 0.75, 0.55), await visitor.at('water', 0.25, 0.55)], [1, 0]);
  near((await visitor.objects('gate'))[0].x, 0.75);
  await visitor.press('Undo');
  assert.equal((await visitor.objects('source'))[0].gate, 'door');
  assert.deepEqual([await visitor.at('walls', 0.09, 0.4), await visitor.at('walls', 0.41, 0.36)], [1, 0]);
});

test('a tap that a drain feeds can be erased', async (t) => {
  const drain = { type: 'drain', id: 'sink', x: 0.1, y: 0.9 };
  const objects = [
    { type: 'source', id: 'tap', x: 0.5, y: 0.5 },
    { ...drain, feeds: 'tap' },
  ];
  const visitor = await open(t, DESK, { engine: 'water', width: 120, height: 90, objects });
  await visitor.choose('Erase');
  await visitor.drag([0.5, 0.5]);
  assert.deepEqual((await visitor.scene()).objects, [drain]);
  await visitor.press('Undo');
  assert.equal((await visitor.objects('drain'))[0].feeds, 'tap');
});

test('an edit outlasts a reload that begins before its link is written, and the address catches up', async (t) => {
  const visitor = await open(t, DESK, STILL_INK);
  const { page } = visitor;
  const first = page.url();
  await page.evaluate(() => {
    const { arrayBuffer } = Response.prototype;
    Response.prototype.arrayBuffer = function () {
      return new Promise((resolve) => setTimeout(() => resolve(arrayBuffer.call(this)), 400));
    };
  });
  await page.route(site.url, (route) => setTimeout(() => route.continue(), 1000));
  await page.keyboard.press(']');
  const edited = await visitor.scene();
  await visitor.reload();
  assert.deepEqual(await visitor.scene(), edited);
  await visitor.until((address) => location.href !== address, first);

  // A link that is opened afresh in that tab shows what its sender sent.
  await page.goto('about:blank');
  await page.goto(first);
  await visitor.ready();
  assert.deepEqual((await visitor.scene()).options, STILL_INK.options);
});

test('a drag aims a new tap, and a quicker stream gets more water', async (t) => {
  const visitor = await open(t, DESK, { engine: 'water', width: 120, height: 90, options: { speed: 0 } });
  await visitor.choose('Tap');
  await visitor.drag([0.2, 0.2]);
  await visitor.drag([0.5, 0.5], [0.7, 0.4]);
  const [still, aimed] = await visitor.objects('source');
  assert.ok(aimed.vx > -aimed.vy && aimed.vy < 0 && aimed.rate > 2 * still.rate, JSON.stringify([still, aimed]));
});

test("a 3D scene's camera is part of the work", async (t) => {
  const visitor = await open(t, DESK, {
    engine: 'water3d',
    width: 120,
    height: 90,
    options: { size: [8, 8, 8], yaw: 10 },
  });
  await visitor.page.locator('plash-fluid').focus();
  await visitor.page.keyboard.press('ArrowLeft');
  await visitor.until(() => !document.querySelector('[data-command=undo]').disabled);
  const { yaw } = (await visitor.scene()).options;
  assert.notEqual(yaw, 10);
  await visitor.reload();
  assert.equal((await visitor.scene()).options.yaw, yaw);

  const reloaded = visitor.page.waitForEvent('load');
  await visitor.page.evaluate(async () => {
    fluid.dispatchEvent(new WheelEvent('wheel', { ctrlKey: true, deltaY: -20, bubbles: true }));
    setTimeout(() => location.reload());
  });
  await reloaded;
  await visitor.ready();
  near((await visitor.scene()).options.zoom, 1.22);
});

test('the scene distort is given a photo to drag', async (t) => {
  const visitor = await open(t, DESK, 'distort');
  await visitor.until(async () => (await fluid.field('backdrop')).data[3] === 255);
});
