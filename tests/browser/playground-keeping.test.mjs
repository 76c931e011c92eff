// Nothing is lost, left out or left over without a word.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { loadSimulation } from '../../dist/core.js';
import { readLink } from '../../dist/site/formats.js';
import { useBrowser } from '../support/browser.mjs';
import { DESK, near, SCREENS, STILL_INK, Visitor } from '../support/playground.mjs';

const site = useBrowser();
const open = (t, screen, scene) => Visitor.open(site, t, screen, scene);
const FILLING_INK = { engine: 'ink', options: STILL_INK.options };
const SMALL_3D = { engine: 'water3d', width: 120, height: 90, options: { size: [8, 8, 8] } };
const openGallery = (visitor) => visitor.page.getByRole('button', { name: /^Scenes/ }).click();

for (const [name, screen] of SCREENS) {
  test(`${name}: Back closes a dialog, then returns to the earlier scene with its edits`, async (t) => {
    const visitor = await open(t, screen, STILL_INK);
    const { page } = visitor;
    const back = () => page.evaluate(() => history.back());
    await visitor.press('Share');
    await back();
    await page.waitForSelector('dialog[open]', { state: 'detached' });
    await visitor.addText('O', 'As walls');
    await openGallery(visitor);
    await visitor.press('Hourglass');
    await visitor.until(() => location.hash === '#scene=hourglass');
    await visitor.press('Share');
    await visitor.press('Close');
    await back();
    await visitor.until(async () => (await fluid.getScene()).objects[0]?.shape === 'mask');
    await page.evaluate(() => history.forward());
    await visitor.until(async () => (await fluid.getScene()).engine === 'water');
  });

  test(`${name}: a drawing keeps its shape by every way out, and a save its size on a slow device`, async (t) => {
    const visitor = await open(t, screen, FILLING_INK);
    const { page } = visitor;
    const aspect = screen.viewport.width / screen.viewport.height;
    await page.evaluate(() => Object.assign(fluid, { quality: 'low' }).ready);
    await visitor.choose('Wall');
    await visitor.drag([0.3, 0.3], [0.6, 0.5]);
    const save = (item) => visitor.download(() => visitor.fromMenu(item));
    const [file, state] = [await save('Save the scene'), await save('Save the running state')];
    const copy = await loadSimulation(state.buffer);
    for (const { width, height } of [JSON.parse(file.buffer), await readLink(new URL(page.url()).hash), copy]) {
      near(width / height, aspect);
      near((width * height) / (1024 * 576), 1);
    }
    copy.destroy();
    await visitor.openFile(state);
    await visitor.sees('Opened');
    const box = await page.locator('#stage canvas').boundingBox();
    for (const [side, pixels] of Object.entries({ x: 0, y: 0, ...screen.viewport })) near(box[side], pixels, 0.5);
  });

  test(`${name}: Share says what it leaves out, and lettering makes a small tag`, async (t) => {
    const visitor = await open(t, screen, { ...STILL_INK, objects: [{ type: 'wall', id: 'disc', x: 0.9, y: 0.9 }] });
    const omissions = () => visitor.page.locator('#share-omissions').textContent();
    await visitor.addText('Maria', 'As ink');
    await visitor.press('Share');
    await visitor.shared('Link');
    assert.equal(await omissions(), '');
    const tag = await visitor.shared('Tag');
    assert.ok(tag.includes('"picture"') && tag.length < 60_000, `${tag.length}`);
    assert.match(await omissions(), /disc stays where it is/);
    await visitor.press('Close');
    await visitor.drag([0.2, 0.2]);
    await visitor.press('Share');
    assert.match(await omissions(), /fluid that you poured/);
  });

  test(`${name}: a message goes with its cause, and nothing covers a legend`, async (t) => {
    const visitor = await open(t, screen, FILLING_INK);
    const { page } = visitor;
    const box = page.getByRole('spinbutton', { name: 'Viscosity' });
    const type = (text) => box.fill(text).then(() => box.press('Enter'));
    const covers = async (...selectors) => {
      const [stage, ...parts] = await Promise.all(
        ['#stage', ...selectors].map((one) => page.locator(one).boundingBox()),
      );
      return parts.some(({ x, y }) => x < stage.x + stage.width && y < stage.y + stage.height);
    };
    await visitor.press('Options');
    await type('-5');
    await visitor.sees(/^Viscosity must be a number from 0 to/);
    await type('0');
    assert.ok(await page.locator('#notice').isHidden());
    assert.ok(await covers('.dock'));
    await visitor.choose('Speed');
    assert.ok(!(await covers('.dock', '#options')));
    await type('-5');
    await visitor.press('Close');
    await visitor.press('Pause');
    await page.keyboard.press('n');
    await visitor.press('Hourglass');
    await visitor.sees('Paused');
    assert.ok(await page.locator('#notice').isHidden());
    await visitor.press('Play');
    assert.ok(await page.$eval('#hint', (hint) => !hint.matches('.shown')));
  });

  test(`${name}: Space pauses after a button was pressed, and presses one that the keyboard reached`, async (t) => {
    const visitor = await open(t, screen, STILL_INK);
    const { page } = visitor;
    const state = async () => [(await visitor.objects('drain')).length, await page.evaluate(() => fluid.paused)];
    await visitor.choose('Drain');
    for (const x of [0.2, 0.5, 0.8]) await visitor.drag([x, 0.5]);
    await visitor.press('Undo');
    await page.keyboard.press('Space');
    assert.deepEqual(await state(), [2, true]);
    await page.keyboard.press('Tab');
    await page.getByRole('button', { name: 'Undo' }).focus();
    await page.keyboard.press('Space');
    await visitor.idle();
    assert.deepEqual(await state(), [1, true]);
  });

  test(`${name}: no work is replaced unasked, by text in 3D or by another tab`, async (t) => {
    const visitor = await open(t, screen, SMALL_3D);
    await visitor.press('Add text or a picture');
    await visitor.page.getByRole('textbox', { name: 'Text' }).fill('O');
    assert.match(await visitor.page.locator('#stamp-note').textContent(), /cannot hold text/);
    await visitor.press('Add to a new scene');
    await visitor.until(async () => (await fluid.getScene()).objects.length === 1);
    await visitor.press('Pause');

    const other = new Visitor(await visitor.page.context().newPage());
    await other.page.goto(`${site.url}#scene=hourglass`);
    await other.ready();
    await other.page.keyboard.press(']');
    await other.page.keyboard.press(']');
    await openGallery(other);
    const own = other.page.getByRole('button', { name: /^Your / });
    await own.first().waitFor();
    assert.equal(await own.count(), 2);
    await own.filter({ hasText: 'Empty ink' }).click();
    assert.equal((await other.objects('wall'))[0].shape, 'mask');
  });
}

test('a scene that opens empty shows a stroke, and the wheel zooms in 3D as the hint says', async (t) => {
  const visitor = await open(t, { viewport: { width: 480, height: 400 } }, 'trail');
  await visitor.until(async () => (await total('density')) > 50);
  await visitor.openFile({ name: 'box.json', buffer: JSON.stringify(SMALL_3D) });
  await visitor.sees('Opened');
  await visitor.ready();
  await visitor.page.mouse.move(240, 160);
  await visitor.page.mouse.wheel(0, -100);
  await visitor.until(async () => (await fluid.getScene()).options.zoom > 1.05);
  await visitor.reload();
  await visitor.sees('scroll or pinch to zoom');
});

test("the first release's links, scene files, saves and last edit all open", async (t) => {
  const visitor = await open(t, DESK, STILL_INK);
  const { page } = visitor;
  await visitor.press('Pause');
  const folder = new URL('../fixtures/version-1/', import.meta.url);
  for (const name of readdirSync(folder)) {
    const buffer = readFileSync(new URL(name, folder));
    const { engine, objects = [] } = JSON.parse(readFileSync(new URL(name.replace(/\.\w+$/, '.json'), folder)));
    if (name.endsWith('.link')) {
      await page.evaluate((hash) => void Object.assign(location, { hash }), `${buffer}`.trim().replace(/.*#/, ''));
      await page.locator('#scene-title').filter({ hasText: 'Shared scene' }).waitFor();
    } else {
      await page.setInputFiles('#file', { name, mimeType: 'application/octet-stream', buffer });
      await page
        .locator('#scene-title')
        .filter({ hasText: new RegExp(`^${name.split('.')[0]}$`) })
        .waitFor();
    }
    const scene = await visitor.scene();
    assert.deepEqual([scene.engine, scene.objects.length], [engine, objects.length], name);
    assert.ok(await page.locator('#notice').isHidden(), name);
  }
  const old = { title: 'Doodle', run: 0.5, scene: { ...STILL_INK, objects: [{ type: 'wall', x: 0.5, y: 0.5 }] } };
  await page.evaluate((work) => localStorage.setItem('plash-playground', JSON.stringify(work)), old);
  await openGallery(visitor);
  await visitor.press('Your Doodle');
  assert.equal(await visitor.at('walls', 0.5, 0.5), 1);
});
