// What the page around the element, and its visitors, can count on.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { assertAccessible } from '../../support/browser.mjs';
import { moves, PLAIN_INK, tag, until } from '../../support/element.mjs';
import { open, test, testInChromium } from '../../support/suite.mjs';

const guide = readFileSync(new URL('../../../docs/layout.md', import.meta.url), 'utf8');
const ruleBeforeUpgrade = guide.match(/^:where\(plash-fluid[^}]*}/m)[0];

testInChromium(
  'with the documented rule, starting moves nothing, sets no attribute and asks for nothing else',
  async (t) => {
    const body = `<style>${ruleBeforeUpgrade} main{max-width:500px;margin:auto}</style><main><h1>Above</h1>
    <plash-fluid quality="low" controls><p style="height:900px">Tall fallback</p></plash-fluid><p>Below</p>
    <plash-fluid quality="low" pointer="page" style="height:90px"></plash-fluid><p>Last</p></main>`;
    const page = await open(t, body, { script: '', wait: false });
    const look = () =>
      page.evaluate(() => [
        document.documentElement.outerHTML,
        [...document.querySelectorAll('main > :not(plash-fluid)')].map((each) => each.getBoundingClientRect().toJSON()),
      ]);
    const before = await look();
    const requests = [];
    page.on('request', (request) => requests.push(request.url().replace(new URL(page.url()).origin, '')));
    await page.evaluate(() => import('/dist/index.js').then(() => fluid.ready));
    await moves(page);
    assert.deepEqual(await look(), before);
    // The worker's script is a blob, which no server is asked for.
    assert.deepEqual(requests.filter((address) => !address.startsWith('blob:')).sort(), [
      '/dist/core.js',
      '/dist/element.js',
      '/dist/index.js',
      '/dist/plash-ink.wasm',
    ]);
  },
);

testInChromium("its size is CSS's business, and 16:9 until styled", async (t) => {
  const styles = ['', 'height:100px', 'aspect-ratio:4', 'position:fixed;inset:0', 'width:160px'];
  const body = `${styles.map((style) => tag(PLAIN_INK, `paused style="${style}"`)).join('')}<plash-fluid hidden paused></plash-fluid>`;
  const page = await open(t, body, { viewport: { width: 320, height: 900 } });
  const sizes = await page.$$eval('plash-fluid', (all) =>
    all.map((each) => `${each.offsetWidth}×${each.offsetHeight}`),
  );
  assert.deepEqual(sizes, ['320×180', '320×100', '320×80', '320×900', '160×90', '0×0']);
});

test('keys are taken only while it has the focus, where they stir, pour and pause', async (t) => {
  const page = await open(t, `${tag(PLAIN_INK, 'quality="low"')}<div style="height:2000px"></div>`);
  await page.evaluate(() =>
    addEventListener('keydown', (event) => Object.assign(window, { taken: event.defaultPrevented })),
  );
  const takes = async (key) => (await page.keyboard.press(key)) ?? page.evaluate(() => taken);
  assert.equal(await takes('ArrowRight'), false);
  assert.equal(await takes('Tab'), false);
  assert.equal(await page.evaluate(() => total('density')), 0);
  for (let presses = 0; presses < 4; presses++) assert.equal(await takes('ArrowRight'), true);
  await until(page, async () => (await total('density')) > 0 && (await fluid.sample(0.53, 0.5)).vx > 0);
  assert.equal(await takes('a'), false);

  await page.evaluate(() => fluid.reset() ?? fluid.ready);
  await page.keyboard.press('Enter');
  await until(page, async () => (await total('density')) > 0);
  await page.keyboard.press(' ');
  assert.deepEqual(await page.evaluate(() => [fluid.paused, scrollY]), [true, 0]);
});

testInChromium('reduced motion gives a full still picture, and a play button that the keyboard reaches', async (t) => {
  const page = await open(t, '<plash-fluid quality="low" pointer="page"></plash-fluid>', { reducedMotion: 'reduce' });
  await page.evaluate(() => waitFrames(4));
  await page.mouse.move(100, 100);
  await page.mouse.move(300, 300);
  assert.equal((await page.evaluate(() => workDuring(8))).blits, 0);
  assert.ok((await page.evaluate(() => total('density'))) > 480 * 270 * 0.05);
  assert.deepEqual(await page.evaluate(() => [fluid.paused, fluid.hasAttribute('paused')]), [true, false]);
  assert.equal(await page.getByRole('button', { name: 'Play animation' }).count(), 1);
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await moves(page);
  assert.equal(await page.getByRole('button', { name: 'Pause animation' }).count(), 1);
});

testInChromium('it stops and starts when that preference changes', async (t) => {
  const page = await open(t, '<plash-fluid quality="low"></plash-fluid>');
  assert.equal(await page.getByRole('button').count(), 0);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await until(page, async () => (await workDuring(6)).frames === 0);
  assert.equal(await page.getByRole('button').count(), 1);
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await moves(page);
});

testInChromium('the button pauses without pouring, and can be styled and reworded', async (t) => {
  const css = '<style>plash-fluid::part(button){background:rgb(1,2,3)}</style>';
  const words = '<b slot="pause">Anhalten</b></plash-fluid>';
  const page = await open(t, css + tag(PLAIN_INK, 'controls').replace('</plash-fluid>', words));
  const button = page.locator('plash-fluid button');
  assert.equal(await button.evaluate((each) => getComputedStyle(each).backgroundColor), 'rgb(1, 2, 3)');
  await page.getByRole('button', { name: 'Anhalten' }).click();
  await page.evaluate(() => waitFrames(3));
  assert.deepEqual(await page.evaluate(async () => [fluid.getAttribute('paused'), await total('density')]), ['', 0]);
});

testInChromium('it has a name when it matters and none as decoration, and axe finds nothing', async (t) => {
  const tags = ['controls', 'alt="Ink in water"', 'pointer="page" controls', 'alt=""'].map((each) =>
    tag(PLAIN_INK, each),
  );
  const page = await open(t, `<main><h1>Title</h1>${tags.join('')}</main>`);
  const names = await page
    .getByRole('img', { name: /fluid|Ink/ })
    .evaluateAll((all) => all.map((each) => each.ariaLabel));
  assert.deepEqual(names, ['Interactive fluid simulation', 'Ink in water']);
  await assertAccessible(page);
});
