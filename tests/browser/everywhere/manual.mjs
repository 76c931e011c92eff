// The snippets that a new user meets first, and every example, as a new user would open them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { blocks } from '../../support/docs.mjs';
import { until } from '../../support/element.mjs';
import { examples, examplesFolder, STARTERS } from '../../support/examples.mjs';
import { test } from '../../support/other-browsers.mjs';

const LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="80" height="80"><circle cx="40" cy="40" r="30"/></svg>';
const served = (file) => [200, 'text/javascript', readFileSync(new URL(`../../../dist/${file}`, import.meta.url))];
const files = {
  ...Object.fromEntries(['plash.js', 'plash-ink.js', 'plash-liquid.js'].map((file) => [`/${file}`, served(file)])),
  '/photo.jpg': [200, 'image/jpeg', readFileSync(new URL('photo.jpg', examplesFolder))],
  '/logo.png': [200, 'image/svg+xml', LOGO],
};
const FIRST_PAGES = ['README.md', ...['start', 'backgrounds', 'layout', 'obstacles'].map((name) => `docs/${name}.md`)];
const viewport = { width: 600, height: 400 };

function hasFluid() {
  const canvas = (document.querySelector('plash-fluid')?.shadowRoot ?? document).querySelector('canvas');
  const context = Object.assign(document.createElement('canvas'), { width: 300, height: 200 }).getContext('2d');
  if (canvas.width) context.drawImage(canvas, 0, 0, 300, 200);
  return new Set(new Uint32Array(context.getImageData(0, 0, 300, 200).data.buffer)).size > 4;
}

function middleOfButton(text) {
  const button = [...document.querySelectorAll('button')].find((each) => each.textContent.trim().endsWith(text));
  button.scrollIntoView({ block: 'center' });
  const { x, y, width, height } = button.getBoundingClientRect();
  return [Math.round(x + width / 2), Math.round(y + height / 2)];
}

/** Firefox starts no audio on a machine that has nothing to play it on. */
function canPlayAudio() {
  const late = new Promise((resolve) => setTimeout(resolve, 2000, false));
  return Promise.race([new AudioContext().resume().then(() => true), late]);
}

/** The fluid must become ready. `starter` is the text of a button to press then. */
async function start(page, starter) {
  await until(page, async () => {
    await document.querySelector('plash-fluid')?.ready;
    return true;
  });
  if (starter) await page.mouse.click(...(await page.evaluate(middleOfButton, starter)));
}

/** It must show by itself or under the pointer. */
async function assertFluidComes(page) {
  for (let moves = 0; !(await page.evaluate(hasFluid)); moves++) {
    assert.ok(moves < 300, 'no fluid came');
    await page.mouse.move(100 + (moves % 2) * 300, 150);
  }
}

export function manual(open, browser) {
  // Its own tests of the snippets and the examples run them all.
  const isCovered = browser === 'Chromium';
  const isPage = ({ page, language }) => language === 'html' && FIRST_PAGES.includes(page);
  for (const { page: name, line, code } of isCovered ? [] : blocks.filter(isPage)) {
    test(`${name}:${line} runs`, async (t) => {
      const page = await open(t, code, { script: '', files, viewport });
      await start(page);
      await assertFluidComes(page);
      assert.deepEqual(await page.evaluate(() => errors), []);
    });
  }

  for (const name of isCovered ? [] : examples) {
    test(`${name} runs from disk`, async (t) => {
      const page = await open.visit(t, new URL(name, examplesFolder).href, viewport);
      await start(page, STARTERS[name]);
      if (name === 'sound.html' && !(await page.evaluate(canPlayAudio))) return t.skip('it starts, but audio does not');
      await assertFluidComes(page);
    });
  }

  test("the guide's overlay lets clicks through, which the element does not by default", async (t) => {
    const { code } = blocks.find((block) => isPage(block) && block.code.includes('pointer-events: none'));
    const link = '<a href="#followed" style="display:block;height:300px">Link</a>';
    const page = await open(t, link + code, { script: '', files, viewport });
    await page.mouse.click(100, 100);
    await until(page, () => location.hash === '#followed');
    const reached = await page.evaluate(() => {
      fluid.style.pointerEvents = '';
      return document.elementFromPoint(100, 100).localName;
    });
    assert.equal(reached, 'plash-fluid');
  });
}
