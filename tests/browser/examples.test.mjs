// Each example, copied into an empty folder beside the script, and the site's pages that show them.
import assert from 'node:assert/strict';
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { serveSite } from '../../tools/lib/server.mjs';
import { assertAccessible, useBrowser } from '../support/browser.mjs';
import { instrument, touch, until } from '../support/element.mjs';
import { examples, examplesFolder, STARTERS } from '../support/examples.mjs';

const PREFIX = '/some/folder';
const PHONE = { hasTouch: true, isMobile: true, viewport: { width: 360, height: 560 } };
const script = new URL('../../dist/plash.js', import.meta.url);
const site = useBrowser((request, response) => {
  request.url = request.url.startsWith(PREFIX) ? request.url.slice(PREFIX.length) : '/missing';
  return serveSite(request, response);
});

function open(t, name, options = { viewport: { width: 560, height: 560 } }) {
  const folder = mkdtempSync(join(tmpdir(), 'plash-example-'));
  t.after(() => rmSync(folder, { recursive: true }));
  copyFileSync(script, join(folder, 'plash.js'));
  copyFileSync(new URL(name, examplesFolder), join(folder, name));
  return site.open(t, pathToFileURL(join(folder, name)).href, options);
}

const colorScheme = () => getComputedStyle(document.body).colorScheme;

/** As the switch on another page of the site would. */
const chooseTheme = (page, theme) =>
  page.evaluate((theme) => {
    localStorage.setItem('plash-theme', theme);
    dispatchEvent(new Event('storage'));
  }, theme);

const hasFluid = () => {
  const canvas = (document.querySelector('plash-fluid')?.shadowRoot ?? document).querySelector('canvas');
  const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width || 1, canvas.height);
  return data.filter((value, index) => index % 4 === 3 && value > 30).length > 200;
};

/** What each shows, beyond some fluid. */
const CHECKS = {
  'transition.html': (page) => page.getByText('High water').waitFor(),
  async 'sound.html'(page) {
    await page.getByRole('button', { name: 'Stop' }).click();
    await page.setInputFiles('input', { name: 'notes.txt', mimeType: 'audio/wav', buffer: Buffer.from('no sound') });
    await until(page, () => /decod/i.test(document.querySelector('output').value));
  },
  async 'record.html'(page) {
    await page.getByRole('button', { name: 'Record' }).dblclick();
    await page.getByText('too short').waitFor();
    await page.getByRole('button', { name: 'Record' }).click();
    await page.waitForTimeout(1000);
    await page.getByRole('button', { name: 'Stop' }).click();
    await until(page, () => document.querySelector('video').videoWidth);
  },
  async 'video.html'(page) {
    await page.setInputFiles('input', { name: 'notes.mp4', mimeType: 'video/mp4', buffer: Buffer.from('no video') });
    await page.getByText('notes.mp4 is not a video').waitFor();
    await page.getByRole('button', { name: 'Pause or play' }).click();
  },
  async 'hero.html'(page) {
    await chooseTheme(page, 'dark');
    await until(
      page,
      async () => (await document.querySelector('plash-fluid').getScene()).options.colors[0] === '#9b6bff',
    );
    await chooseTheme(page, 'light');
  },
  async 'puzzle.html'(page) {
    const solutions = [
      ['0.2,0.22 0.26,0.36 0.55,0.66', '0.665,0.5 0.665,0.75'],
      ['0.9,0.2 0.84,0.33 0.5,0.55 0.28,0.68', '0.155,0.5 0.155,0.75'],
      ['0.06,0.15 0.11,0.27 0.6,0.47 0.8,0.68', '0.915,0.5 0.915,0.75'],
    ];
    for (const [level, walls] of solutions.entries()) {
      await page.evaluate(() => document.querySelector('plash-fluid').toBlob());
      const { x, y, width, height } = await page.locator('plash-fluid').boundingBox();
      for (const wall of walls) {
        for (const [index, [across, down]] of wall
          .split(' ')
          .map((point) => point.split(','))
          .entries()) {
          await page.mouse.move(x + across * width, y + down * height);
          if (!index) await page.mouse.down();
        }
        await page.mouse.up();
      }
      await page.getByRole('button', { name: 'Pour' }).click();
      await page.evaluate(() => document.querySelector('plash-fluid').step(5));
      if (level < 2) await page.getByRole('button', { name: 'Next level' }).click();
    }
    await page.getByText('You win!').waitFor();
  },
  async 'archimedes.html'(page) {
    await page.getByLabel('Lower the balance').fill('0.42');
    const read = () =>
      ['balance', 'buoyancy'].map((id) => Number.parseInt(document.getElementById(id).textContent, 10));
    await until(page, `(${read})().every((share) => Math.abs(share - 50) < 3)`);
  },
  async 'texture.html'(page) {
    const colors = () =>
      new Promise((resolve) => {
        const count = () => {
          const context = new OffscreenCanvas(50, 50).getContext('2d');
          context.drawImage(document.querySelector('canvas'), 0, 0, 50, 50);
          resolve(new Set(new Uint32Array(context.getImageData(0, 0, 50, 50).data.buffer)).size);
        };
        document.querySelector('plash-fluid').addEventListener('frame', count, { once: true });
      });
    assert.ok((await page.evaluate(colors)) > 100);
  },
  async 'rocket.html'(page) {
    const first = await page.$eval('svg', (sprite) => sprite.style.translate);
    await until(page, (first) => document.querySelector('svg').style.translate !== first, first);
  },
};

for (const name of examples) {
  test(`${name} runs beside the script alone, and axe finds nothing in either theme`, async (t) => {
    const page = await open(t, name);
    if (STARTERS[name]) await page.getByRole('button', { name: STARTERS[name] }).click();
    let moves = 0;
    do await page.mouse.move(100 + (moves % 2) * 300, 250);
    while (!(await page.evaluate(hasFluid)) && ++moves < 500);
    assert.ok(moves < 500);
    await CHECKS[name]?.(page);
    await page.evaluate(() => document.querySelector('plash-fluid')?.pause());
    await assertAccessible(page, 'light');
    await chooseTheme(page, 'dark');
    assert.equal(await page.evaluate(colorScheme), 'dark');
    await assertAccessible(page, 'dark');
    const errors = (await page.consoleMessages()).filter((message) => message.type() === 'error');
    assert.deepEqual(errors.map(String), []);
    await page.setViewportSize({ width: 320, height: 560 });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  });
}

const middleOf = async (locator) => {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
};

for (const [name, float] of [
  ['404.html', '.code'],
  ['bottle.html', '.ice'],
]) {
  for (const isPhone of [false, true]) {
    test(`in ${name}, a ${isPhone ? 'finger' : 'mouse'} lifts a float, selects nothing, and works the control`, async (t) => {
      const page = await open(t, name, isPhone ? PHONE : { viewport: { width: 760, height: 420 } });
      await page.evaluate(instrument);
      await page.evaluate(async () => {
        await fluid.ready;
        fluid.pause();
        fluid.step(2);
        await fluid.toBlob();
        await waitFrames(2);
      });
      const control = page.locator('a, input');
      const [lifted, [x, y]] = [page.locator(float).first(), await middleOf(page.locator(float).first())];
      if (name === '404.html') {
        const surface = 0.6 * page.viewportSize().height;
        for (const each of await page.locator('h1 span, a').all()) assert.ok((await middleOf(each))[1] < surface);
      }
      const assertLifted = async () => {
        await page.evaluate(() => fluid.play());
        await until(page, ([element, y]) => element.getBoundingClientRect().bottom < y - 10, [
          await lifted.elementHandle(),
          y,
        ]);
      };
      if (isPhone)
        await touch(
          page,
          [0, 20, 40, 70].map((up) => [[x, y - up]]),
          assertLifted,
        );
      else {
        await page.mouse.move(x, y);
        await page.mouse.down();
        await page.mouse.move(x, y - 70, { steps: 3 });
        await assertLifted();
        await page.mouse.move(x + 300, y, { steps: 2 });
        await page.mouse.up();
      }
      assert.equal(await page.evaluate(() => `${getSelection()}`), '');

      await page.evaluate(async () => {
        fluid.pause();
        await fluid.toBlob();
        await waitFrames(2);
        addEventListener('click', (event) => {
          window.followed = event.target.href;
          if (followed) event.preventDefault();
        });
      });
      const [across, down] = await middleOf(control);
      assert.ok(down < page.viewportSize().height - 20, 'the control is in view');
      if (isPhone) await page.touchscreen.tap(across - 25, down);
      else await page.mouse.click(across - 25, down);
      await until(page, name === '404.html' ? () => window.followed?.endsWith('index.html') : () => fluid.level < 0.5);
    });
  }
}

test('the index has a small picture of every example, and axe finds nothing in either theme', async (t) => {
  const page = await site.open(t, `${PREFIX}/www/examples/`, PHONE);
  const cards = await page.$$eval('li a', (all) => all.map((card) => [card.href, card.querySelector('img').src]));
  assert.deepEqual(cards.map(([address]) => address.split('/').at(-1)).sort(), examples.toSorted());
  for (const [address, picture] of cards) {
    assert.ok((await fetch(address)).ok, address);
    const file = await (await fetch(picture)).blob();
    assert.ok(file.type === 'image/webp' && file.size < 30_000, picture);
  }
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  await assertAccessible(page, 'light');
  await page.getByRole('button', { name: 'Change the theme' }).click();
  await assertAccessible(page, 'dark');
});

test("on the site, an example keeps the visitor's theme, and its source can be read, copied and saved", async (t) => {
  const page = await site.open(t, `${PREFIX}/www/examples/`, { permissions: ['clipboard-read', 'clipboard-write'] });
  const switchTheme = () => page.getByRole('button', { name: 'Change the theme' }).click();
  await switchTheme();
  await page.getByRole('link', { name: 'Reveal a photo' }).click();
  await page.waitForLoadState();
  const [, example] = page.frames();
  await example.evaluate(() => document.querySelector('plash-fluid').ready);
  assert.equal(await example.evaluate(colorScheme), 'dark');
  await page.getByRole('button', { name: 'Source' }).click();
  await assertAccessible(page, 'dark');
  await switchTheme();
  await until(example, `(${colorScheme})() === 'light'`);
  await assertAccessible(page, 'light');

  const source = readFileSync(new URL('reveal.html', examplesFolder), 'utf8');
  assert.equal(await page.locator('pre').textContent(), source.replace(/(?<=base64,)[^"]+/, '…'));
  await page.getByRole('button', { name: 'Copy' }).click();
  await page.getByRole('button', { name: 'Copied' }).waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), source);
  for (const [name, content] of [
    ['reveal.html', source],
    ['plash.js', readFileSync(script, 'utf8')],
  ]) {
    const [download] = await Promise.all([page.waitForEvent('download'), page.getByRole('link', { name }).click()]);
    assert.equal(download.suggestedFilename(), name);
    assert.ok(readFileSync(await download.path(), 'utf8') === content, name);
  }
});
