// The page's elements stay the page's: Plash writes nothing in them, and one bad one spoils no other.
import assert from 'node:assert/strict';
import { PLAIN_INK, tag, until } from '../../support/element.mjs';
import { advance, tank } from '../../support/gauge.mjs';
import { open, testWorker, testWorkerInChromium } from '../../support/suite.mjs';

const WORDS = '<h1 style="margin:20px;font:bold 60px sans-serif"><span>Lost</span> <span>at</span></h1>';
const afloat = (t, options) =>
  open(t, tag(tank(), 'paused floats="span"').replace('<script', `${WORDS}<script`), options);
const drop = (page) => page.evaluate(() => document.querySelector('span').getBoundingClientRect().top > 100);

testWorker('floats, a container and a picture leave the markup exactly as the server wrote it', async (t) => {
  const vessel =
    '<plash-fluid level="0.5" container="svg" floats="b"><svg><rect width="99" height="99"/></svg><b>A</b></plash-fluid>';
  const ink = '<plash-fluid picture="a"><a href="#a">Link</a></plash-fluid>';
  const page = await open(t, `<main>${vessel}${ink}</main>`, { script: '', wait: false });
  const writes = await page.evaluate(async () => {
    const records = [];
    new MutationObserver((some) => records.push(...some)).observe(document, {
      subtree: true,
      attributes: true,
      childList: true,
    });
    await importModule('/dist/index.js');
    await Promise.all([...document.querySelectorAll('plash-fluid')].map((each) => each.ready));
    await waitFrames(5);
    return [records.length, getComputedStyle(document.querySelector('b')).display];
  });
  assert.deepEqual(writes, [0, 'inline-block']);
});

testWorkerInChromium('words go on floating however a framework changes the page', async (t) => {
  const page = await afloat(t);
  await advance(page, 0.6);
  for (const change of [
    () => document.querySelector('span').setAttribute('style', 'color:red'),
    () => document.body.prepend(Object.assign(document.createElement('p'), { hidden: true })),
    () => Object.assign(document, { adoptedStyleSheets: [] }).querySelector('h1').classList.add('other'),
    () => document.getAnimations().map((animation) => animation.cancel()) && 0,
    () => Object.assign(document.querySelector('h1'), { innerHTML: '<span>New</span>' }) && 0,
  ]) {
    await page.evaluate(change);
    await advance(page, 0.6);
    assert.ok((await drop(page)) && (await page.locator('span').first().isVisible()), `${change}`);
  }
  await page.$eval('span', (word) => word.style.setProperty('display', 'none'));
  assert.deepEqual(await advance(page, 0), []);
});

testWorker("a float's animation and the page's own both last", async (t) => {
  const page = await afloat(t);
  await advance(page, 0.6);
  const states = await page.evaluate(async () => {
    const style = { translate: '5px', rotate: '0deg', visibility: 'visible' };
    const own = ['span', 'h1'].map((name) =>
      document.querySelector(name).animate([style, style], { fill: 'forwards' }),
    );
    await new Promise((resolve) => setTimeout(resolve, 400));
    await fluid.toBlob().then(() => waitFrames(3));
    const states = own.map(({ replaceState }) => replaceState !== 'removed');
    for (const animation of own) animation.cancel();
    return [...states, getComputedStyle(document.querySelector('h1')).visibility];
  });
  assert.deepEqual(states, [true, true, 'visible']);
  await advance(page, 0);
  assert.ok(await drop(page));
});

const RING =
  '<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100"><circle cx="50" cy="50" r="40" fill="none" stroke="red" stroke-width="20"/></svg>';
for (const attribute of ['obstacles="div"', 'obstacles="img"', 'container="img"', 'picture="img"']) {
  testWorkerInChromium(`an image from another origin spoils only itself: ${attribute}`, async (t) => {
    const images = '<div style="position:absolute;top:0;font-size:0"><img src="ring.svg"><img id="far"></div>';
    const page = await open(t, tag(PLAIN_INK, `paused ${attribute} style="width:200px;height:100px"`) + images, {
      files: { '/ring.svg': [200, 'image/svg+xml', RING] },
    });
    await page.evaluate(async () => {
      fluid.addEventListener('error', (event) => event.preventDefault());
      await Object.assign(far, { src: new URL('ring.svg', location.href.replace('127.0.0.1', 'localhost')) }).decode();
      await waitFrames(2);
    });
    const seen = await page.evaluate(
      async (field) => [
        ...(await Promise.all([10, 50, 150].map(async (x) => (await fieldAt(field, x, 50)) > 0.5))),
        errors.length,
      ],
      attribute[0] === 'p' ? 'density' : 'walls',
    );
    assert.deepEqual(
      seen,
      { o: [true, false, true, 0], c: [false, true, false, 0], p: [true, false, false, 1] }[attribute[0]],
    );
  });
}

testWorkerInChromium(
  'where a canvas reads back as a pattern, one error says so, and colours and levels are still true',
  async (t) => {
    const before = () => {
      const { getImageData } = CanvasRenderingContext2D.prototype;
      CanvasRenderingContext2D.prototype.getImageData = function (...values) {
        const image = getImageData.apply(this, values);
        if (!this.canvas.isConnected) image.data.set(image.data.map((_, at) => (at * 73) % 251));
        return image;
      };
    };
    const body =
      '<plash-fluid level="0.5" container="p" colors="rgb(255 0 0 / 0.8)" style="width:99px;height:99px"><p>O</p></plash-fluid>';
    const page = await open(t, body, { before });
    assert.match(await until(page, () => errors[0]), /lets no page read a canvas/);
    const found = await page.evaluate(async () => [
      errors.length,
      await total('walls'),
      pixel(0.5, 0.7)[3] > 100,
      (await fluid.getScene()).options.colors,
    ]);
    assert.deepEqual([...found, await page.locator('p').isVisible()], [1, 0, true, ['#ff0000cc'], true]);
  },
);
