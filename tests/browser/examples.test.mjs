// Each example, opened from disk as whoever copies it would.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, useBrowser } from '../support/browser.mjs';
import { until } from '../support/element.mjs';
import { examples, examplesFolder, STARTERS } from '../support/examples.mjs';

const site = useBrowser();
const open = (t, name) => site.open(t, new URL(name, examplesFolder).href, { viewport: { width: 560, height: 560 } });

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
    await page.getByRole('button', { name: 'Change the theme' }).click();
    await until(
      page,
      async () => (await document.querySelector('plash-fluid').getScene()).options.colors[0] === '#9b6bff',
    );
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
  async 'rocket.html'(page) {
    const first = await page.$eval('svg', (sprite) => sprite.style.translate);
    await until(page, (first) => document.querySelector('svg').style.translate !== first, first);
  },
};

test('the index links to every example', async (t) => {
  const page = await open(t, 'index.html');
  const links = await page.$$eval('li a', (all) => all.map((link) => link.getAttribute('href')));
  assert.deepEqual(links.sort(), examples.toSorted());
});

for (const name of examples) {
  test(`${name} runs from disk, and axe finds nothing`, async (t) => {
    const page = await open(t, name);
    if (STARTERS[name]) await page.getByRole('button', { name: STARTERS[name] }).click();
    let moves = 0;
    do await page.mouse.move(100 + (moves % 2) * 300, 250);
    while (!(await page.evaluate(hasFluid)) && ++moves < 500);
    assert.ok(moves < 500);
    await CHECKS[name]?.(page);
    await page.evaluate(() => document.querySelector('plash-fluid')?.pause());
    await assertAccessible(page);
    assert.deepEqual(
      (await page.consoleMessages()).map((message) => message.text()).filter((text) => /Error/.test(text)),
      [],
    );
  });
}
