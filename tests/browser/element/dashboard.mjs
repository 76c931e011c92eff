// Layers, the waiting state, the wave and bars.
import assert from 'node:assert/strict';
import { assertAccessible } from '../../support/browser.mjs';
import { moves, until } from '../../support/element.mjs';
import { addGaugeHelpers as before } from '../../support/gauge.mjs';
import { open, testWorker, testWorkerInChromium } from '../../support/suite.mjs';

const gauge = (attributes, size = 'width:80px;height:120px') =>
  `<plash-fluid ${attributes} style="${size}"></plash-fluid>`;
const rests = (page) => until(page, async () => Object.values(await workDuring(20)).every((count) => count === 0));

testWorker('layers are drawn from the bottom up, and announced as a sum', async (t) => {
  const page = await open(t, gauge(`level="38% 20%" colors="red, blue" options='{"shading":0}' paused`), { before });
  const look = () =>
    page.evaluate(async () => {
      await fluid.toBlob();
      const { valuenow, valuemax, valuetext } = aria();
      return `${[0.9, 0.5, 0.3].map((y) => pixel(0.5, y).join(' '))}; ${valuenow} of ${valuemax}: ${valuetext}`;
    });
  assert.equal(await look(), '255 0 0 255,0 0 255 255,0 0 0 0; 58 of 100: 38% + 20% = 58%');
  await page.evaluate(() => Object.assign(fluid, { level: [150, 50], max: 250 }) && 0);
  assert.equal(await look(), '255 0 0 255,255 0 0 255,0 0 255 255; 200 of 250: 150 + 50 = 200');
});

testWorkerInChromium('lists are read as people write them, and a bad one gets one error that names it', async (t) => {
  const page = await open(t, gauge('level="0" paused'), { before });
  const read = (level) =>
    page.evaluate(async (level) => {
      fluid.addEventListener('error', (event) => event.preventDefault());
      fluid.level = level;
      return [(await fluid.getScene()).options.level, errors.splice(0)];
    }, level);
  for (const text of ['25% 50%', '25%,50%', '25 % 50 %', '0.25, 0.5', '0.25,0.5', '0,25 0,5', '0,25; 0,5']) {
    const [level, errors] = await read(text);
    assert.deepEqual([level, errors], [[0.25, 0.5], []], text);
  }
  for (const [text, cause] of [
    ['70% 70%', /add up to 140%/],
    ['20% many', /"many" is none/],
    ['1% '.repeat(9), /up to 8 layers/],
  ]) {
    const [level, errors] = await read(text);
    assert.deepEqual([level, errors.length], [0, 1]);
    assert.match(errors[0], cause);
  }
});

testWorkerInChromium('an indeterminate gauge is a progressbar with no value, and rolls until it has one', async (t) => {
  const page = await open(t, `<main><h1>Upload</h1>${gauge('indeterminate level="80%"')}</main>`, { before });
  assert.deepEqual(await page.evaluate(() => [aria().role, aria().valuenow]), ['progressbar', undefined]);
  await assertAccessible(page);
  for (const side of [0.05, 0.95]) await until(page, (x) => pixel(x, 0.55)[3] && !pixel(1 - x, 0.63)[3], side);
  await page.evaluate(() => Object.assign(fluid, { indeterminate: false }) && 0);
  await until(page, async () => (await fluid.stats()).asleep && Math.abs(drawnLevel() - 0.8) < 0.01);
  assert.deepEqual(await page.evaluate(() => [aria().role, aria().valuenow]), ['meter', '80']);
});

testWorkerInChromium('a wave takes no step, and stops off screen and under reduced motion', async (t) => {
  const page = await open(t, `${gauge('level="50%" wave')}<div style="height:5000px"></div>`, { before });
  await moves(page);
  assert.equal(await page.evaluate(async () => (await fluid.stats()).steps), 0);
  await page.evaluate(() => scrollTo(0, 3000));
  await rests(page);
  await page.evaluate(() => scrollTo(0, 0));
  await moves(page);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await rests(page);
  assert.ok(await page.evaluate(() => [0.1, 0.5, 0.9].every((x) => pixel(x, 0.51)[3] > 100 && !pixel(x, 0.485)[3])));
});

testWorker('a thin bar fills from the start of the line, unless it is told otherwise', async (t) => {
  const page = await open(t, gauge('level="30%" paused', 'width:300px;height:14px'));
  const fills = (sides) =>
    until(page, (sides) => `${[0.29, 0.5, 0.71].map((x) => +(pixel(x, 0.85)[3] > 99))}` === sides, sides);
  await fills('1,0,0');
  await page.evaluate(() => Object.assign(document.body, { dir: 'rtl' }) && 0);
  await fills('0,0,1');
  await page.evaluate(() => Object.assign(fluid, { orientation: 'vertical' }) && 0);
  await fills('1,1,1');
});
