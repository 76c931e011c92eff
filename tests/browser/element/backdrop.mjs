// A backdrop looks as its element does on the page.
import assert from 'node:assert/strict';
import { until } from '../../support/element.mjs';
import { addPictureHelpers as before } from '../../support/pictures.mjs';
import { open, testWorker, testWorkerInChromium } from '../../support/suite.mjs';

const PHOTO = `<svg xmlns="http://www.w3.org/2000/svg" width="120" height="120" viewBox="0 0 120 120" preserveAspectRatio="none">
  <path d="M0 0h120v120H0z" fill="#28c"/><path d="M0 0h40v120H0z" fill="#fc3"/><circle cx="70" cy="50" r="24" fill="#e22"/></svg>`;
const files = { '/photo.svg': [200, 'image/svg+xml', PHOTO] };
const FULL = 'width:100%;height:100%;object-fit:cover;';
const LOOKS = [
  ...[
    'grayscale(1)',
    'sepia(.8) hue-rotate(70deg) saturate(2)',
    'invert(1) brightness(.7) contrast(1.4)',
    'blur(3px)',
  ].map((filter) => `${FULL}filter:${filter}`),
  ...['opacity:.4', 'scale:-1 1', 'rotate:20deg', 'border-radius:30px', 'clip-path:circle(30%)'].map(
    (css) => FULL + css,
  ),
  'width:100%;height:auto',
  'height:100%;margin:auto',
  'width:70%;height:70%;box-sizing:border-box;padding:8px;background:lime',
];

/** Runs in the page. The mean difference, of 255, between each fluid and the bare element beneath it in a screenshot. */
async function differences(base64) {
  const shot = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
  return [...document.querySelectorAll('section')].map(({ children }) => {
    const [ours, bare] = [...children].map((box) =>
      drawn(128, 64, (context) => context.drawImage(shot, -box.offsetLeft, -box.offsetTop)),
    );
    return ours.reduce((sum, byte, at) => sum + Math.abs(byte - bare[at]), 0) / ours.length;
  });
}

testWorker('filters, opacity, transforms, masks and boxes are as the page has them', async (t) => {
  const box = 'display:block;position:relative;width:128px;height:64px;overflow:hidden';
  const image = (css) => `<img src="photo.svg" style="display:block;${css}">`;
  const pair = (css) =>
    `<section style="float:left"><plash-fluid backdrop="img" paused style="${box}">${image(css)}</plash-fluid><div style="${box}">${image(css)}</div></section>`;
  const page = await open(t, LOOKS.map(pair).join(''), { files, before });
  await until(page, () =>
    [...document.querySelectorAll('plash-fluid img')].every((each) => getComputedStyle(each).visibility === 'hidden'),
  );
  await page.evaluate(() => waitFrames(3));
  const found = await page.evaluate(differences, (await page.screenshot()).toString('base64'));
  assert.deepEqual(
    LOOKS.flatMap((css, index) => (found[index] > (css.includes('blur') ? 6 : 2) ? `${css}: ${found[index]}` : [])),
    [],
  );
});

testWorkerInChromium(
  'one with no size of its own, or from elsewhere, covers the picture in its true shape, and follows its styles',
  async (t) => {
    for (const [inside, outside] of [
      ['<img src="photo.svg">', ''],
      ['', '<img src="photo.svg" style="width:50px">'],
      ['', '<img src="photo.svg" hidden>'],
    ]) {
      const page = await open(
        t,
        `<plash-fluid backdrop="img" style="width:240px;height:120px">${inside}</plash-fluid>${outside}`,
        { files },
      );
      // The circle's radius is 48 pixels, about 140, 40.
      const reds = () =>
        [
          [184, 40],
          [140, 84],
          [192, 40],
          [140, 92],
        ].map(([x, y]) => pixel(x / 240, y / 120)[0] > 200);
      assert.deepEqual(await page.evaluate(reds), [true, true, false, false]);
      await page.$eval('img', (image) => image.style.setProperty('filter', 'grayscale(1)'));
      await until(page, () => pixel(0.9, 0.9)[3] && Math.abs(pixel(0.9, 0.9)[0] - pixel(0.9, 0.9)[2]) < 2);
    }
  },
);

testWorkerInChromium(
  'a video shows its poster, then its frames under its filter, and nothing once it is emptied',
  async (t) => {
    const video = `<video muted poster="photo.svg" style="${FULL}filter:invert(1)"></video>`;
    const page = await open(
      t,
      `<plash-fluid backdrop="video" style="width:120px;height:120px">${video}</plash-fluid>`,
      { files },
    );
    const shows = (color) =>
      until(page, (color) => pixel(0.9, 0.9).every((value, at) => Math.abs(value - color[at]) < 30), color);
    await shows([0xdd, 0x77, 0x33, 255]);
    await page.$eval('video', (video) => {
      const context = Object.assign(document.createElement('canvas').getContext('2d'), { fillStyle: 'red' });
      setInterval(() => context.fillRect(0, 0, 300, 150), 30);
      return Object.assign(video, { srcObject: context.canvas.captureStream() }).play();
    });
    await shows([0, 255, 255, 255]);
    await page.$eval(
      'video',
      (video) => video.removeAttribute('poster') ?? Object.assign(video, { srcObject: null }).load(),
    );
    await shows([0, 0, 0, 0]);
    assert.deepEqual(await page.evaluate(() => errors), []);
  },
);

testWorkerInChromium("a video's frames cross to the worker only where they keep a phone's turn", async (t) => {
  const page = await open(
    t,
    `<plash-fluid backdrop="video" quality="low"><video muted style="${FULL}"></video></plash-fluid>`,
  );
  const made = await page.$eval('video', async (video) => {
    const context = document.createElement('canvas').getContext('2d');
    setInterval(() => context.fillRect(0, 0, 300, 150), 16);
    await Object.assign(video, { srcObject: context.canvas.captureStream() }).play();
    let count = 0;
    window.VideoFrame = new Proxy(VideoFrame, { construct: (Class, values) => ++count && new Class(...values) });
    while (!count) await waitFrames(1);
    delete VideoFrame.prototype.rotation;
    await waitFrames(2);
    count = 0;
    return workDuring(15).then(({ blits }) => [count, blits > 0]);
  });
  assert.deepEqual(made, [0, true]);
});
