// However and whenever a picture comes to be seen or copied, it shows the present attributes and shapes.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { PLAIN_INK, tag, until } from '../../support/element.mjs';
import { assertNear, addGaugeHelpers as before } from '../../support/gauge.mjs';
import { open, testInChromium, testWorker, testWorkerInChromium } from '../../support/suite.mjs';

const GAUGE = '<plash-fluid level="0.2" keep-alive style="width:80px;height:120px"></plash-fluid>';
const PAGE = `<details open><summary></summary><div id="box">${GAUGE}</div></details><div style="height:3000px"></div>`;

/** Each runs in the page, and hides the gauge or shows it again. */
const HIDINGS = {
  'off screen': (on) => scrollTo(0, on ? 2000 : 0),
  'not displayed': (on) => Object.assign(box, { hidden: on }) && 0,
  'in closed details': (on) => Object.assign(box.parentNode, { open: !on }) && 0,
  'kept alive out of the page': (on) => (on ? gauge.remove() : box.append(gauge)),
  'in a hidden tab': (on) => {
    Object.defineProperty(document, 'hidden', { value: on, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  },
};

/** Runs in the page. The level on the canvas just before each of some frames is painted. */
async function levelsPainted(frames) {
  const levels = [];
  while (levels.length < frames) {
    // An observer's first report comes after those of the older ones, and before the paint.
    await new Promise((resolve) => {
      const observer = new ResizeObserver(() => resolve(levels.push(drawnLevel(gauge)), observer.disconnect()));
      observer.observe(document.body);
    });
    await new Promise((resolve) => setTimeout(resolve));
  }
  return levels;
}

for (const [where, hide] of Object.entries(HIDINGS)) {
  testInChromium(`a gauge that is changed ${where} shows its new level from its first frame`, async (t) => {
    const page = await open(t, PAGE, { before });
    await page.evaluate(`window.gauge = fluid; (${hide})(true)`);
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 150)).then(() => waitFrames(3)));
    await page.evaluate(() => Object.assign(gauge, { level: 0.8 }) && 0);
    if (!where.includes('kept')) await until(page, () => drawnLevel(gauge) > 0.7);
    for (const level of await page.evaluate(`(${hide})(false), (${levelsPainted})(5)`)) assertNear(level, 0.8, 0.012);
    // In the very task that shows it there is no time for more than never to show the old one.
    await page.evaluate(`(${hide})(true)`);
    await page.evaluate(() => waitFrames(12));
    const levels = await page.evaluate(`gauge.level = 0.4, (${hide})(false), (${levelsPainted})(3)`);
    assert.ok(
      levels.every((level) => level < 0.41),
      `${levels}`,
    );
    assertNear(levels.at(-1), 0.4, 0.012);
  });
}

testWorker('a gauge that starts hidden has its container and its size from its first frame', async (t) => {
  const circle = '<svg viewBox="0 0 10 10"><circle cx="5" cy="5" r="5" fill="#8882"/></svg>';
  const page = await open(
    t,
    `<p>.</p><plash-fluid hidden level="0.5" container="svg" style="width:100px;height:100px">${circle}</plash-fluid>`,
    { before },
  );
  await page.evaluate(() => waitFrames(3));
  const [[level], corner, width] = await page.evaluate(
    `(window.gauge = fluid, fluid.hidden = false, (${levelsPainted})(1).then((levels) => [levels, pixel(0.03, 0.97)[3], fluid.shadowRoot.querySelector('canvas').width]))`,
  );
  assert.deepEqual([corner, width], [0, 100]);
  // A page whose frame is already late leaves it blank.
  if (level) assertNear(level, 0.5, 0.015);
  await until(page, () => Math.abs(drawnLevel() - 0.5) < 0.015);
});

testInChromium('off screen, each way to copy it has the present level, colour and shape', async (t) => {
  const vessel = '<p style="margin:0;height:120px;background:#8881"></p>';
  const page = await open(t, `<div style="height:3000px"></div>${GAUGE.replace('></', ` container="p">${vessel}</`)}`, {
    before,
  });
  await page.evaluate(() => waitFrames(3));
  const copies = await page.evaluate(async () => {
    const vessel = document.querySelector('p');
    const look = (image) => [drawnLevel(fluid, image), ...colorsIn(image, [0.5, 0.9], [0.03, 0.98])];
    Object.assign(fluid, { level: 0.6, colors: 'red' });
    vessel.style.borderRadius = '40px';
    const blob = look(await createImageBitmap(await fluid.toBlob()));
    fluid.level = 0.9;
    dispatchEvent(new Event('beforeprint'));
    const print = look(fluid.shadowRoot.querySelector('canvas'));
    fluid.level = 0.4;
    return [blob, print, look(fluid.canvas)];
  });
  for (const [index, [level, [red, , blue], [, , , corner]]] of copies.entries()) {
    assertNear(level, [0.6, 0.9, 0.4][index], 0.012);
    assert.ok(red > 2 * blue && corner === 0, `${copies[index]}`);
  }
});

testWorkerInChromium('off screen, the canvas follows the page by itself, and then rests', async (t) => {
  const page = await open(
    t,
    `<div style="height:3000px"></div>${tag(PLAIN_INK, 'picture="p" style="width:90px"').replace('<script', '<p style="margin:0;height:50px;background:red"></p><script')}`,
  );
  await page.evaluate(() => waitFrames(3));
  await page.$eval('p', (ink) => ink.style.setProperty('background', 'blue'));
  await until(page, () => pixel(0.5, 0.5)[2] > 200);
  await until(page, async () => Object.values(await workDuring(15)).every((count) => count === 0));
});

testWorkerInChromium(
  'a change that is under way is finished when it is paused, printed or scrolled away',
  async (t) => {
    const page = await open(t, PAGE, { before });
    for (const [level, interrupt] of [
      [0.9, () => fluid.pause()],
      [0.1, () => dispatchEvent(new Event('beforeprint'))],
      [0.8, () => scrollTo(0, 2000)],
    ]) {
      await page.evaluate((level) => fluid.play() ?? Object.assign(fluid, { level }) ?? 0, level);
      assert.ok(
        Math.abs((await page.evaluate(() => waitFrames(3).then(() => drawnLevel()))) - level) > 0.2,
        'it pours in view',
      );
      await page.evaluate(interrupt);
      await page.evaluate(() => waitFrames(6));
      assertNear(await page.evaluate(() => drawnLevel()), level, 0.012);
    }
  },
);

testWorkerInChromium("a level that the page's own observer sets as it comes into view still pours", async (t) => {
  const page = await open(t, '<div style="height:3000px"></div>', { before });
  const level = await page.evaluate(async (html) => {
    document.body.insertAdjacentHTML('beforeend', html);
    new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && fluid.setAttribute('level', 0.9)).observe(
      fluid,
    );
    await fluid.ready.then(() => waitFrames(3));
    fluid.scrollIntoView();
    return waitFrames(4).then(() => [fluid.level, drawnLevel() > 0.15 && drawnLevel() < 0.6]);
  }, GAUGE);
  assert.deepEqual(level, ['0.9', true]);
});

testWorkerInChromium('html2canvas copies a page with a gauge in it', async (t) => {
  const page = await open(
    t,
    `<body style="--brand:red">${GAUGE.replace('level', 'colors="var(--brand)" controls level')}`,
    { before },
  );
  await page.addScriptTag({ content: readFileSync(new URL(import.meta.resolve('html2canvas')), 'utf8') });
  const [above, within] = await page.evaluate(async () => colorsIn(await html2canvas(fluid), [0.2, 0.3], [0.2, 0.95]));
  assert.ok(above[2] > 240 && within[0] > 2 * within[2], `${[above, within]}`);
});

testWorkerInChromium('the picture follows the pixel ratio when nothing else changes', async (t) => {
  const page = await open(t, tag(PLAIN_INK, 'paused style="width:100px;height:100px"'), {
    before: () => addEventListener('resize', (event) => event.stopImmediatePropagation(), true),
  });
  const session = await page.context().newCDPSession(page);
  for (const deviceScaleFactor of [2, 3, 1]) {
    await session.send('Emulation.setDeviceMetricsOverride', {
      width: 800,
      height: 450 + deviceScaleFactor,
      deviceScaleFactor,
      mobile: false,
    });
    await until(page, async (width) => (await fluid.stats()).width === width, 100 * deviceScaleFactor);
  }
});
