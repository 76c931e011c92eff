import assert from 'node:assert/strict';
import { assertAccessible } from '../../support/browser.mjs';
import { SIMPLE_WATER, tag, until } from '../../support/element.mjs';
import { missOf, SEEDED, settle, survey, VESSELS } from '../../support/gauge.mjs';
import { open, testInChromium, testWorkerInChromium } from '../../support/suite.mjs';

const {
  'a box of its own': box,
  'a circle that is its parent': circle,
  'a bottle that is its child': bottle,
} = VESSELS;
const meter = (page) =>
  page.evaluate(() => {
    const stage = fluid.shadowRoot.firstElementChild;
    return ['role', 'aria-label', 'aria-valuenow'].map((name) => stage.getAttribute(name));
  });

async function assertStandsAt(t, page, level) {
  const found = await survey(page);
  const miss = missOf(found, level);
  t.diagnostic(`at ${level}, the line is within ${(miss * 100).toFixed(2)}%`);
  assert.ok(miss <= 0.01, `the line is ${miss} from ${level}`);
  assert.equal(found.outside, 0);
}

for (const [name, vessel] of Object.entries(VESSELS)) {
  testWorkerInChromium(
    `a gauge in ${name} stands at its level: at first, after 200 changes, and with a float`,
    async (t) => {
      const page = await open(t, vessel('level="62%" paused', SEEDED));
      await assertStandsAt(t, page, 0.62);
      await page.evaluate(() => {
        for (let change = 0, seed = 1; change < 200; change++) {
          seed = (seed * 16807) % 2147483647;
          fluid.level = seed / 2147483647;
          if (change % 4 === 0) fluid.step(1 / 60);
        }
      });
      assert.equal((await survey(page)).outside, 0);
      await page.evaluate(() => fluid.setAttribute('level', '0.4'));
      const seconds = await page.evaluate(settle);
      t.diagnostic(`asleep after ${seconds} s`);
      assert.ok(seconds <= 3);
      await assertStandsAt(t, page, 0.4);

      const left = name.includes('word') ? 18 : 48;
      const cork = `<p class="float" style="position:absolute;left:${left}px;top:60px;margin:0;width:18px;height:18px"></p>`;
      await page.evaluate((cork) => {
        fluid.insertAdjacentHTML('beforeend', cork);
        Object.assign(fluid, { floats: 'p', level: '45%' });
      }, cork);
      assert.ok((await page.evaluate(settle)) < 30);
      assert.equal(await page.evaluate(async () => (await fluid.bodies()).length), 1);
      await assertStandsAt(t, page, 0.45);
    },
  );
}

testWorkerInChromium('a gauge is a meter while it has a value', async (t) => {
  const page = await open(t, box('level="62%" alt="Storage" paused'));
  assert.deepEqual(await meter(page), ['meter', 'Storage', '62']);
  await page.evaluate(() => Object.assign(fluid, { level: 0.07 }) && 0);
  assert.deepEqual(await meter(page), ['meter', 'Storage', '7']);
  await page.evaluate(() => fluid.removeAttribute('level'));
  assert.deepEqual(await meter(page), ['img', 'Storage', null]);
});

testWorkerInChromium('under reduced motion a gauge shows each level at rest, and nothing between', async (t) => {
  const page = await open(t, `<main><h1>Tank</h1>${bottle('level="20%"', SEEDED)}</main>`, { reducedMotion: 'reduce' });
  await assertAccessible(page);
  await page.evaluate(() => document.querySelector('h1').remove());
  const shown = await page.evaluate(async () => {
    await waitFrames(4);
    const seen = new Set();
    const canvas = fluid.shadowRoot.querySelector('canvas');
    seen.add(canvas.toDataURL());
    fluid.level = '50%';
    do {
      await waitFrames(1);
      seen.add(canvas.toDataURL());
    } while (pixel(0.5, 0.53)[3] < 100);
    return [seen.size, (await fluid.stats()).asleep, fluid.paused];
  });
  assert.deepEqual(shown, [2, true, true]);
  await assertStandsAt(t, page, 0.5);
});

testWorkerInChromium('a gauge at rest has every pixel of the screen, and does no work', async (t) => {
  const sized = (side) => `<plash-fluid level="0.5" container="plash-fluid" motion="scroll"
    style="float:left;width:${side}px;height:${side}px;border-radius:50%"></plash-fluid>`;
  const page = await open(t, sized(40) + sized(440), { deviceScaleFactor: 3 });
  await until(page, async () => {
    const all = await Promise.all([...document.querySelectorAll('plash-fluid')].map((each) => each.stats()));
    return `${all.map(({ width, asleep }) => asleep && width)}` === '120,1320';
  });
  await until(page, async () => Object.values(await workDuring(20)).every((count) => count === 0));
});

testWorkerInChromium(
  "a container is the element's own child, whatever else on the page its selector matches",
  async (t) => {
    const artwork =
      '<svg style="position:fixed;inset:0;z-index:-1;fill:#fff" width="900" height="900"><path d="M0 0H900V900H0z"/></svg>';
    const page = await open(
      t,
      bottle('level="62%" paused', SEEDED).replace(/container="[^"]*"/, 'container="svg"') + artwork,
    );
    await assertStandsAt(t, page, 0.62);
  },
);

testInChromium('a container follows its element, is no part of the scene, and goes with the attribute', async (t) => {
  const page = await open(t, circle('level="1" paused'));
  const corner = () => page.evaluate(() => fieldAt('walls', 25, 215));
  const round = (radius) =>
    page.evaluate((radius) => fluid.parentNode.style.setProperty('border-radius', radius), radius);
  assert.equal(await corner(), 1);
  assert.deepEqual(await page.evaluate(async () => (await fluid.getScene()).objects), []);
  await round('0');
  await until(page, () => pixel(0.02, 0.98)[3] > 100);
  await round('50%');
  await until(page, () => pixel(0.02, 0.98)[3] === 0);
  await page.evaluate(() => fluid.removeAttribute('container'));
  assert.equal(await corner(), 0);
});

for (const scene of [{ engine: 'ink', seed: 1 }, SIMPLE_WATER]) {
  testWorkerInChromium(`${scene.engine} stays inside the letters of its container`, async (t) => {
    const style = 'position:absolute;inset:0';
    const word = `<h1 style="position:relative;width:330px;margin:20px;font:bold 150px/1 sans-serif">OIL
      ${tag(scene, `container="h1" paused style="${style}"`)}</h1>`;
    const page = await open(t, word);
    await page.evaluate(() => {
      fluid.inject({ x: 0.4, y: 0.3, radius: 0.7, vx: 1, vy: 0.5 });
      fluid.step(0.3);
    });
    const { wet, outside } = await survey(page);
    assert.ok(wet > 2000, `${wet} pixels have fluid`);
    assert.equal(outside, 0);
  });
}
