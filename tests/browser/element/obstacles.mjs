import assert from 'node:assert/strict';
import { PLAIN_INK, SIMPLE_WATER, tag, until } from '../../support/element.mjs';
import { blockFont } from '../../support/font.mjs';
import { open, test, testInChromium } from '../../support/suite.mjs';

const FULL = 'style="position:fixed;inset:0;z-index:-1" pointer="none" quality="medium"';
const BOX = 'position:absolute;left:100px;top:100px;width:200px;height:100px;background:#000';
const RING =
  '<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100"><circle cx="50" cy="50" r="35" fill="none" stroke="#000" stroke-width="24"/></svg>';
const files = { '/ring.svg': [200, 'image/svg+xml', RING], '/block.otf': [200, 'font/otf', blockFont()] };
const walled = (t, content, scene = PLAIN_INK) => open(t, tag(scene, `obstacles=".wall" ${FULL}`) + content, { files });
const wallsAt = (page, ...points) =>
  page.evaluate((points) => Promise.all(points.map((point) => fieldAt('walls', ...point))), points);

/** Waits for frames alone to put a wall at a point, or to take it away: `field` would catch up by itself. A wall takes no ink. */
const becomes = (page, point, solid) =>
  until(
    page,
    async ([point, solid]) => {
      const { x, y } = fluid.toPicture(...point);
      fluid.inject({ x, y, radius: 0.004 });
      return (await fluid.sample(x, y)).density < 0.1 === Boolean(solid);
    },
    [point, solid],
  );

/** How far the walls and the dark pixels of a screenshot are the same set: intersection over union. */
async function likeness(page) {
  const shot = await page.screenshot();
  return page.evaluate(async (base64) => {
    const { width, height, data } = await fluid.field('walls');
    const context = new OffscreenCanvas(width, height).getContext('2d');
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
    context.drawImage(image, 0, 0, width, height);
    const pixels = context.getImageData(0, 0, width, height).data;
    const both = data.filter((wall, index) => wall && pixels[index * 4] < 160).length;
    return both / data.filter((wall, index) => wall || pixels[index * 4] < 160).length;
  }, shot.toString('base64'));
}

const heading = (text, css = '') =>
  `<h1 class="wall" style="margin:40px;font:bold 90px/1.2 sans-serif;${css}">${text}</h1>`;
for (const [name, content] of Object.entries({
  'letters, over two lines': heading('Unruly <i>office</i> flow, Ågy'),
  'spaced capitals': heading(
    'quiet pool',
    'text-transform:uppercase;letter-spacing:9px;font-family:serif;text-align:right',
  ),
  'a word that wraps': heading('Unbreakablewaterfall', 'overflow-wrap:anywhere'),
  'turned letters': heading('Tilted', 'margin-top:150px;rotate:-12deg'),
  'a rounded box': `<div class="wall" style="${BOX};border-radius:50px 0 50% 10px">Text</div>`,
  'a turned box': `<div style="transform:scale(1.2)"><div class="wall" style="${BOX};transform:rotate(25deg)"></div></div>`,
  'an image, by its alpha':
    '<img class="wall" src="ring.svg" alt="" style="width:500px;height:300px;object-fit:contain">',
  'inline SVG': `<svg class="wall" viewBox="0 0 80 40" width="640"><defs><rect width="80" height="40"/></defs>
    <path d="M5 5h30v30h-30zM12 12h16v16h-16z" fill-rule="evenodd"/>
    <g transform="translate(40)"><polyline points="5,5 20,35 35,5" fill="none" stroke="#000" stroke-width="4"/></g></svg>`,
})) {
  test(`the walls match the page: ${name}`, async (t) => {
    const share = await likeness(await walled(t, content));
    assert.ok(share > 0.9, `${share}`);
  });
}

testInChromium('an image from another origin counts as its box', async (t) => {
  const page = await walled(t, '<img class="wall" alt="">');
  await page.route('http://pictures.test/**', (route) => route.fulfill({ contentType: 'image/svg+xml', body: RING }));
  await page.evaluate(() =>
    Object.assign(document.querySelector('img'), { src: 'http://pictures.test/ring.svg' }).decode(),
  );
  await becomes(page, [50, 50], 1);
  assert.deepEqual(await page.evaluate(() => errors), []);
});

test('its own ancestors are not walls, and the walls are in neither the picture nor the scene', async (t) => {
  const page = await open(
    t,
    `<div style="height:400px;background:#eee">${tag(PLAIN_INK, `obstacles="div" ${FULL}`)}<div style="${BOX}"></div></div>`,
  );
  assert.deepEqual(await wallsAt(page, [200, 150], [500, 150]), [1, 0]);
  assert.deepEqual(await page.evaluate(async () => [pixel(0.25, 0.33)[3], (await fluid.getScene()).objects]), [0, []]);
});

test('walls follow styles, scrolling, transitions, and elements that come and go', async (t) => {
  const page = await walled(t, `<div id="box" class="wall" style="${BOX}"></div><div style="height:3000px"></div>`);
  for (const [change, here, gone] of [
    [() => box.style.setProperty('left', '400px'), [500, 150], [200, 150]],
    [() => scrollTo(0, 90), [500, 30], [500, 150]],
    [() => box.style.setProperty('border-radius', '50%'), [500, 60], [405, 15]],
    [
      () => box.setAttribute('style', `${box.style.cssText};transition:translate .2s;translate:0 200px`),
      [500, 260],
      [500, 60],
    ],
    [
      () =>
        box.insertAdjacentHTML(
          'afterend',
          '<p class="wall" style="position:absolute;top:120px;margin:0;width:50px;height:50px"></p>',
        ) ?? box.remove(),
      [25, 55],
      [500, 260],
    ],
  ]) {
    await page.evaluate(change);
    await becomes(page, here, 1);
    await becomes(page, gone, 0);
  }
  await page.evaluate(() => fluid.removeAttribute('obstacles'));
  assert.equal(await page.evaluate(() => total('walls')), 0);
});

test('walls follow a font that loads late', async (t) => {
  const page = await walled(t, heading('iiiii', 'font:90px/100px Late,serif'));
  const before = await page.evaluate(() => total('walls'));
  await page.evaluate(async () => {
    document.fonts.add(new FontFace('Late', 'url(/block.otf)'));
    await document.fonts.load('90px Late');
  });
  await until(page, async (before) => (await total('walls')) > before * 1.1, before);
  const share = await likeness(page);
  assert.ok(share > 0.9, `${share}`);
});

test('a steady frame measures nothing', async (t) => {
  const page = await walled(t, heading('Steady'), {
    ...PLAIN_INK,
    objects: [{ type: 'source', x: 0.5, y: 0.9, vy: -1 }],
  });
  await page.evaluate(() => waitFrames(15));
  const { blits, measures } = await page.evaluate(() => workDuring(15));
  assert.ok(blits > 0);
  assert.equal(measures, 0);
});

test('water pools in a U', async (t) => {
  const page = await walled(
    t,
    heading('U', 'margin:100px 0 0;text-align:center;font-size:300px;line-height:1'),
    SIMPLE_WATER,
  );
  const held = await page.evaluate(async () => {
    fluid.inject({ x: 0.5, y: 0.4, radius: 0.05 });
    fluid.step(4);
    const { width, height, data } = await fluid.field('water');
    return data.subarray(0, Math.floor(height * 0.85) * width).filter(Boolean).length / (await fluid.stats()).particles;
  });
  assert.ok(held > 0.99, `${held}`);
});

test('a picture or a line of text is the ink, still until it is stirred', async (t) => {
  const children =
    '<img src="ring.svg" alt="" style="float:left"><b style="font:bold 200px/1 sans-serif;color:#c03">I</b>';
  const page = await open(t, `<plash-fluid picture="img, b" quality="medium">${children}</plash-fluid>`, { files });
  const stem = await page.evaluate(() => {
    const { offsetLeft, offsetWidth } = fluid.querySelector('b');
    return (offsetLeft + offsetWidth / 2) / 800;
  });
  await until(page, async () => (await fluid.stats()).asleep);
  const look = () =>
    page.evaluate((stem) => [pixel(15 / 800, 50 / 450), pixel(50 / 800, 50 / 450), pixel(stem, 0.25)], stem);
  assert.deepEqual(await look(), [
    [0, 0, 0, 255],
    [0, 0, 0, 0],
    [204, 0, 51, 255],
  ]);

  await page.evaluate((x) => fluid.inject({ x, y: 0.25, radius: 0.15, amount: 0, vx: 2, vy: 0 }), stem);
  await until(page, (stem) => pixel(stem, 0.25)[3] < 100, stem);
  await page.evaluate(
    () => fluid.querySelector('b').style.setProperty('color', '#00f') ?? fluid.setAttribute('restore', 20),
  );
  await until(page, (stem) => pixel(stem, 0.25)[2] > 240, stem);
  await page.evaluate(() => fluid.step(10));
  await until(page, async () => (await fluid.stats()).asleep);
});
