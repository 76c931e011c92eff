// What each maker hands out runs in an empty folder, and is what it previewed.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { useBrowser } from '../support/browser.mjs';
import { until } from '../support/element.mjs';
import { DESK, PHONE, STILL_INK, svgOf, Visitor } from '../support/playground.mjs';

const site = useBrowser();
const code = (visitor) => visitor.until(() => document.querySelector('#maker-text').value);

/** The markup, and what the element has made of it. */
async function describe(page, selector) {
  const element = await page.locator(selector).elementHandle();
  await until(page, (element) => element.ready?.then(() => true), element);
  return element.evaluate(async (element) => {
    const { engine, options } = await element.getScene();
    const top = element.parentElement?.matches('div') ? element.parentElement : element;
    const parts = [top, ...top.querySelectorAll('*')].map((part) => [
      part.localName,
      ...[...part.attributes].map(({ name, value }) => `${name}=${value}`).sort(),
    ]);
    return { engine, options, parts, text: top.textContent.replace(/\s/g, '') };
  });
}

/** Opens the page, or else the code beside its script, from a folder of its own. */
async function handOut(t, visitor, script) {
  const folder = mkdtempSync(join(tmpdir(), 'plash-maker-'));
  t.after(() => rmSync(folder, { recursive: true }));
  if (script) {
    await visitor.press('With Plash itself in it', 'checkbox');
    writeFileSync(join(folder, script), (await visitor.download(() => visitor.press(`Download ${script}`))).buffer);
  }
  const text = await code(visitor);
  const file = script ? text : (await visitor.download(() => visitor.press('Download a page'))).buffer;
  assert.ok(`${file}`.endsWith(text));
  writeFileSync(join(folder, 'index.html'), file);
  const previewed = await describe(visitor.page, '#maker-preview plash-fluid');
  await visitor.press('Close');
  const page = await site.open(t, pathToFileURL(join(folder, 'index.html')).href, {
    viewport: { width: 400, height: 300 },
  });
  assert.deepEqual(await describe(page, 'plash-fluid'), previewed);
  return { page, text };
}

test('a background has only the attributes that differ, and the script of ink', async (t) => {
  const visitor = await Visitor.open(site, t, DESK, STILL_INK);
  await visitor.fromMenu('Make a background');
  assert.match(await code(visitor), /<plash-fluid scene="gradient" pointer="page" style="[^"]*">/);
  for (const choice of ['Wash', 'Dark page']) await visitor.choose(choice);
  await visitor.press('Remove a colour');
  await visitor.page.getByRole('slider', { name: 'Speed' }).fill('2');
  await visitor.page.getByRole('slider', { name: 'Grain' }).fill('0.2');
  await visitor.page.getByRole('textbox', { name: 'Text' }).fill('<b>Tom & "Jo"');
  const { text } = await handOut(t, visitor, 'plash-ink.js');
  assert.match(text, /scene="wash" colors="#\w+, #\w+, #\w+" grain="0.2" options='{"speed":0.4,"opacity":0.62}'/);
});

test('water on a photo holds that photo, unless it is left out', async (t) => {
  const visitor = await Visitor.open(site, t, PHONE, STILL_INK);
  await visitor.fromMenu('Put water on a photo');
  await visitor.drop({ svg: svgOf('<path d="M0 0h100v100H0z" fill="#f00"/>'), type: 'image/jpeg' });
  await visitor.press('Put my photo in the code', 'checkbox');
  assert.doesNotMatch(await code(visitor), /aspect-ratio: 100 \/ 100/);
  await visitor.press('Put my photo in the code', 'checkbox');
  for (const choice of ['Ripples', 'Wide', 'Show all']) await visitor.choose(choice);
  const { page } = await handOut(t, visitor);
  await until(page, async () => {
    const { width, height, data } = await document.querySelector('plash-fluid').field('backdrop');
    return data[4 * (width * (height >> 1) + (width >> 1))] > 240 && data[3] === 0;
  });
});

test('a gauge has layers, a label and a wave, and a drink its own scene', async (t) => {
  const visitor = await Visitor.open(site, t, PHONE, STILL_INK);
  const { page } = visitor;
  await visitor.fromMenu('Make a gauge');
  await visitor.choose('Beer');
  assert.match(await code(visitor), /^<plash-fluid scene="beer" level="62%" container="svg" alt="Beer"/);
  for (const choice of ['Plain', 'Heart']) await visitor.choose(choice);
  await visitor.press('Add a layer');
  await visitor.press('Remove a layer');
  // That button can do no more, and the keyboard must not lose its place.
  assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), 'Add a layer');
  await visitor.press('Add a layer');
  await page.getByRole('slider', { name: 'Level 2' }).fill('90');
  await page.getByRole('textbox', { name: 'Label' }).fill('62 GB');
  await visitor.press('Wave', 'checkbox');
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  const shown = await code(visitor);
  await visitor.press('Copy the code');
  await visitor.until(async (shown) => (await navigator.clipboard.readText()) === shown, shown);
  const { text } = await handOut(t, visitor);
  assert.match(text, /^<plash-fluid level="62% 38%" container="svg" colors="#\w+, #\w+" wave .*slot="label".*>62 GB</s);
});

test('an ordinary picture fills as it looks, and nothing of its markup goes along', async (t) => {
  const visitor = await Visitor.open(site, t, DESK, STILL_INK);
  await visitor.fromMenu('Make a gauge');
  await visitor.drop({ svg: svgOf(''), name: 'blank.svg' });
  await visitor.sees(/blank.svg .*no solid shape/);
  const cup = 'd="M10 10l10 80h60l10-80" fill="none" stroke="#000" stroke-width="5"';
  for (const [svg, isFilled, type] of [
    [svgOf('<rect width="100" height="100" rx="8"/>'), true],
    [svgOf('<circle cx="50" cy="50" r="35" fill="none" stroke="#000" stroke-width="25"/>'), false],
    [svgOf('<rect width="100" height="100" fill="teal"/>'), true],
    [svgOf('<circle cx="50" cy="50" r="45" fill="#08f" opacity="0.25"/>'), true],
    [svgOf('<circle cx="50" cy="50" r="40" fill="none" stroke="#000" stroke-width="6"/>'), true, 'image/png'],
    [svgOf(`<path ${cup}/>`), true],
    [
      '<svg viewBox="0 0 8 9"><script>top.injected = 1</script><path onload="top.injected = 1" d="M4 0 8 9H0z"/></svg>',
      true,
    ],
  ]) {
    const before = await code(visitor);
    await visitor.drop({ svg, type });
    await visitor.until((before) => ![before, ''].includes(document.querySelector('#maker-text').value), before);
    const filled = await visitor.page
      .locator('#maker-preview path')
      .evaluate((path) => {
        const { width, height } = path.getBBox();
        return [width > 300, ...[0.5, 0.95].map((down) => path.isPointInFill(new DOMPoint(width / 2, down * height)))];
      })
      .then((answers) => (type ? answers.slice(1) : answers));
    assert.deepEqual(filled, [...(type ? [] : [true]), isFilled, true], svg);
  }
  assert.doesNotMatch(await code(visitor), /injected/);
  assert.equal(await visitor.page.evaluate(() => window.injected), undefined);
});
