// What a visitor makes to take away: a PNG, a clip, and a distorted photo.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { useBrowser } from '../support/browser.mjs';
import { until } from '../support/element.mjs';
import { DESK, near, SCREENS, SMALL_LIQUID, STILL_INK, svgOf, Visitor } from '../support/playground.mjs';

const site = useBrowser();
const HALVES = svgOf('<path d="M0 0h50v100H0z" fill="#f00"/><path d="M50 0h50v100H50z" fill="#00f"/>');

/** The size of a picture file, and its colour at a point. */
const inspect = (page, { buffer }, point) =>
  page.evaluate(
    async ([base64, [x, y]]) => {
      const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
      const context = new OffscreenCanvas(1, 1).getContext('2d');
      context.drawImage(image, -Math.floor(x * image.width), -Math.floor(y * image.height));
      return { width: image.width, height: image.height, color: [...context.getImageData(0, 0, 1, 1).data] };
    },
    [buffer.toString('base64'), point],
  );

for (const [name, screen] of SCREENS) {
  test(`${name}: a PNG has the size that was asked for, and a clip plays`, async (t) => {
    const objects = [{ type: 'wall', x: 0.25, y: 0.5, radius: 0.1, color: '#00ff00' }];
    const visitor = await Visitor.open(site, t, screen, { ...SMALL_LIQUID, objects });
    const { page } = visitor;
    await visitor.fromMenu('Save a PNG');
    await page.getByRole('spinbutton', { name: 'Width' }).fill('800');
    const { width, height, color } = await inspect(
      page,
      await visitor.download(() => visitor.press('Save')),
      [0.25, 0.5],
    );
    assert.deepEqual([width, height, color], [800, 600, [0, 255, 0, 255]]);

    await visitor.fromMenu('Record a clip');
    await page
      .locator('#recording-time')
      .filter({ hasText: /0:0[1-9]/ })
      .waitFor();
    const clip = await visitor.download(() => visitor.press('Stop recording'));
    assert.match(clip.name, /\.(mp4|webm)$/);
    const [across, green] = await page.evaluate(async (base64) => {
      const video = document.createElement('video');
      video.src = URL.createObjectURL(await (await fetch(`data:video/webm;base64,${base64}`)).blob());
      await Object.assign(video, { muted: true }).play();
      await new Promise((shown) => video.requestVideoFrameCallback(shown));
      const context = new OffscreenCanvas(160, 120).getContext('2d');
      context.drawImage(video, 0, 0);
      return [video.videoWidth, context.getImageData(40, 60, 1, 1).data[1]];
    }, clip.buffer.toString('base64'));
    assert.equal(across, 160);
    near(green, 255, 50);
  });

  test(`${name}: a dropped photo is dragged by a stroke, and is in the PNG`, async (t) => {
    const visitor = await Visitor.open(site, t, screen, STILL_INK);
    const { page } = visitor;
    await page.evaluate(() => Object.assign(fluid, { quality: 'low' }).ready);
    await visitor.press('Pause');
    await visitor.drop({ svg: HALVES, type: 'image/jpeg' });
    await visitor.press('Distort it');
    await visitor.until(async () => (await fluid.field('backdrop')).data[0] > 200);
    const colorAt = async (point) => {
      await visitor.fromMenu('Save a PNG');
      await page.getByRole('spinbutton', { name: 'Width' }).fill('200');
      return (await inspect(page, await visitor.download(() => visitor.press('Save')), point)).color;
    };
    assert.ok((await colorAt([0.52, 0.5]))[2] > 200);
    await visitor.drag([0.2, 0.5], [0.4, 0.5], [0.6, 0.5], [0.8, 0.5]);
    await visitor.until(async () => (await fluid.sample(0.5, 0.5)).vx > 0);
    await visitor.step(0.25);
    assert.ok((await colorAt([0.52, 0.5]))[0] > 200, 'red has been dragged over blue');
    await visitor.choose('Show all');
    await visitor.reload();
    const hasPhoto = async () => {
      await visitor.until(async () => (await fluid.field('backdrop')).data.some(Boolean));
      const [red, blue] = [await colorAt([0.4, 0.5]), await colorAt([0.6, 0.5])];
      return red[0] > 240 && blue[2] > 240 && red[2] + blue[0] < 30;
    };
    assert.ok(await hasPhoto(), 'a reload keeps it');
    assert.ok(await page.getByRole('radio', { name: 'Show all' }).isChecked());
    if (screen.hasTouch) return;

    await visitor.press('Share');
    const [link, block] = [await visitor.shared('Link'), await visitor.shared('One block')];
    assert.match(await page.locator('#share-omissions').textContent(), /This holds your photo/);
    await visitor.press('Include my photo', 'checkbox');
    assert.doesNotMatch(await visitor.shared('Link'), /photo=/);
    await visitor.press('Close');
    const saved = (answer) =>
      visitor.download(() => visitor.fromMenu('Save the running state').then(() => visitor.press(answer)));
    const [whole, bare] = [await saved('Save with the photo'), await saved('Leave it out')];
    await visitor.openFile(bare);
    await visitor.sees('Opened');
    await visitor.until(() => document.querySelector('#photo').naturalWidth > 100);
    await visitor.openFile(whole);
    await visitor.until(async () => !(await fluid.field('backdrop')).data.slice(0, 3).some((byte) => byte > 30));
    assert.ok(await hasPhoto(), 'a save keeps it');

    const stranger = await site.open(t, null);
    const isRed = () =>
      until(stranger, async () => {
        const { width, height, data } = (await document.querySelector('plash-fluid').field?.('backdrop')) ?? {};
        return data?.[4 * (width * (height >> 1) + Math.floor(0.4 * width))] > 240;
      });
    await stranger.setContent(block).then(isRed);
    await stranger.goto(link).then(isRed);
    await stranger.goto(link.replace('#', 'embed.html#')).then(isRed);
  });
}

test('a clip keeps its size through a resize, another quality and another view, and leaving asks first', async (t) => {
  const visitor = await Visitor.open(site, t, DESK, {
    engine: 'ink',
    objects: [{ type: 'source', x: 0.5, y: 0.8, vy: -1 }],
  });
  const { page } = visitor;
  const isWarned = () => page.evaluate(() => !dispatchEvent(new Event('beforeunload', { cancelable: true })));
  await page.evaluate(() => Object.assign(fluid, { quality: 'low' }).ready);
  await visitor.fromMenu('Record a clip');
  await page.setViewportSize({ width: 600, height: 700 });
  await visitor.press('Options');
  await page.getByRole('combobox', { name: /Quality/ }).selectOption('medium');
  await visitor.choose('Pressure');
  await visitor.press('Close');
  await visitor.drag([0.3, 0.5], [0.6, 0.5]);
  await visitor.press('Undo');
  await page
    .locator('#recording-time')
    .filter({ hasText: /0:0[2-9]/ })
    .waitFor();
  assert.ok(await isWarned());
  const clip = await visitor.download(() => visitor.press('Stop recording'));
  assert.ok(!(await isWarned()));
  const [sizes, seconds] = await page.evaluate(async (base64) => {
    const file = new Blob([Uint8Array.from(atob(base64), (each) => each.charCodeAt(0))]);
    const video = Object.assign(document.createElement('video'), { src: URL.createObjectURL(file), muted: true });
    const sizes = new Set();
    // A codec drops an odd row or column, which the file's header still counts.
    video.onresize = () => sizes.add(`${video.videoWidth & ~1}×${video.videoHeight & ~1}`);
    video.playbackRate = 8;
    await video.play();
    await new Promise((ended) => video.addEventListener('ended', ended));
    return [[...sizes], video.currentTime];
  }, clip.buffer.toString('base64'));
  assert.ok(sizes.length === 1 && seconds > 1.5, `${sizes} in ${seconds} s`);
});
