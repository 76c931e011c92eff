// The docs on the site: links, search, the reference, navigation, and editing a snippet.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { root } from '../../tools/lib/run.mjs';
import { listen, serveSite } from '../../tools/lib/server.mjs';
import { assertAccessible } from '../support/browser.mjs';
import { until } from '../support/element.mjs';
import { FOLDER, useHostedSite } from '../support/hosted.mjs';

const site = useHostedSite();
const LAPTOP = { viewport: { width: 1280, height: 720 } };
const SMALL = { viewport: { width: 480, height: 480 } };
const PHONE = { viewport: { width: 320, height: 640 }, isMobile: true, hasTouch: true };
const hosted = readdirSync(join(root, 'dist/public'), { recursive: true }).map((file) => file.replaceAll(sep, '/'));
const { modules } = JSON.parse(readFileSync(join(root, 'dist/custom-elements.json'), 'utf8'));
const element = modules.flatMap(({ declarations }) => declarations).find(({ tagName }) => tagName);
const open = (t, name, screen = SMALL) => site.open(t, `${FOLDER}dist/docs/${name}.html`, screen);

/** Runs in a page. Gives each link of `files` that leads to no file, or to no anchor in it. */
async function deadLinks([files, home]) {
  const loaded = new Map();
  const read = async (response) => {
    if (!response.ok) return undefined;
    if (!/\.(html|md|txt)$/.test(response.url)) return { links: [], hasAnchor: () => true };
    const text = await response.text();
    if (!response.url.endsWith('.html')) {
      const links = [...text.replace(/(`+)[\s\S]*?\1/g, '').matchAll(/\]\((.+?)\)/g)].map(([, link]) => link);
      return { links, hasAnchor: () => true };
    }
    const page = new DOMParser().parseFromString(text, 'text/html');
    const links = [...page.querySelectorAll('[href], [src]')].map(
      (one) => one.getAttribute('href') ?? one.getAttribute('src'),
    );
    // The playground's links hold a scene after the #.
    return { links, hasAnchor: (id) => id.includes('=') || page.getElementById(id) };
  };
  const load = ({ pathname }) => loaded.get(pathname) ?? loaded.set(pathname, fetch(pathname).then(read)).get(pathname);
  const dead = [];
  for (const file of files) {
    const from = new URL(home + file, location);
    for (const link of (await load(from)).links) {
      const to = new URL(link, from);
      if (to.origin !== location.origin) continue;
      const target = await load(to);
      if (!target || (to.hash && !target.hasAnchor(decodeURIComponent(to.hash.slice(1)))))
        dead.push(`${link} in ${file}`);
    }
  }
  return dead;
}

test('every link, anchor and picture of the site resolves from a subfolder', async (t) => {
  const files = hosted.filter((file) => /\.(html|md|txt)$/.test(file));
  for (const wanted of ['llms.txt', 'dist/docs/index.html', 'dist/docs/api.md'])
    assert.ok(files.includes(wanted), wanted);
  const page = await open(t, 'changelog');
  assert.deepEqual(await page.evaluate(deadLinks, [files, FOLDER]), []);
  const parts = await page.$$eval('site-header nav a', (links) => links.map(({ pathname }) => pathname));
  assert.equal(parts.length, 4);
  for (const path of parts) assert.ok(hosted.includes(path.replace(FOLDER, '')), path);
});

test('the sidebar and llms.txt list every page of the manual, and npm start serves llms.txt too', async (t) => {
  const page = await open(t, 'changelog');
  const listed = await page.$$eval('#pages a', (links) =>
    links.map((link) => link.getAttribute('href').replace('.html', '')),
  );
  const names = readdirSync(join(root, 'docs')).filter((file) => /^[a-z].*\.md$/.test(file));
  for (const name of names) assert.ok(listed.includes(name.replace('start.md', 'index').replace('.md', '')), name);
  const server = await listen(serveSite);
  t.after(server.close);
  const text = await (await fetch(`${server.url}llms.txt`)).text();
  assert.match(text, /^# Plash\n\n> \w/);
  assert.deepEqual(
    [...text.matchAll(/\(dist\/docs\/(.+)\.md\): \w/g)].map(([, name]) => name),
    listed,
  );
});

test('the reference has every member, and a search for each attribute finds its entry first', async (t) => {
  const page = await open(t, 'reference');
  const named = await page.locator('main :is(h3, a) > code').allTextContents();
  for (const list of ['attributes', 'members', 'events', 'slots', 'cssProperties', 'cssParts']) {
    assert.ok(element[list].length, list);
    for (const { name } of element[list]) assert.ok(!name || named.includes(name), name);
  }
  await page.keyboard.press('/');
  const queries = element.attributes.flatMap(({ name, fieldName = name }) =>
    [...new Set([name, fieldName])].map((query) => [query, name]),
  );
  await page.keyboard.type('ink');
  await page.locator('#results a').first().waitFor();
  const firstFor = async (query) => {
    Object.assign(document.activeElement, { value: query }).dispatchEvent(new Event('input'));
    await new Promise((resolve) => setTimeout(resolve));
    return document.querySelector('#results a').getAttribute('href');
  };
  for (const [query, name] of queries)
    assert.equal(await page.evaluate(firstFor, query), `reference.html#attribute-${name}`);
});

test('the search works by keyboard, forgives a slip, and keeps a query as text', async (t) => {
  const page = await open(t, 'changelog');
  const field = page.getByRole('combobox');
  await page.keyboard.press('Control+k');
  await field.fill('<qqqq>');
  await page.getByText('Nothing was found for “<qqqq>”.').waitFor();
  await page.keyboard.press('Escape');
  assert.equal(await field.isVisible(), false);
  await page.keyboard.press('/');
  await page.keyboard.type('vortisity');
  await page.locator('#results mark', { hasText: 'vorticity' }).first().waitFor();
  const second = await page
    .getByRole('option')
    .nth(1)
    .evaluate(({ href }) => href);
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await page.waitForURL(second);
});

test('a phone gets the lists as menus, and no page is wider than it', async (t) => {
  const page = await open(t, 'changelog', PHONE);
  for (const name of ['Validation', 'Scenes', 'All members']) {
    await page.getByRole('button', { name: 'Pages' }).tap();
    await page.locator('#pages').getByText(name, { exact: true }).tap();
    await page.locator('#pages [aria-current]', { hasText: name }).waitFor({ state: 'attached' });
    await page.waitForLoadState();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width, name);
  }
  await page.getByRole('button', { name: 'On this page' }).tap();
  await page.locator('#outline').getByText('Events').tap();
  await page.locator('#outline [aria-current]', { hasText: 'Events' }).waitFor({ state: 'attached' });
  assert.equal(await page.locator('#outline').isVisible(), false);
  const next = await page.locator('[rel=next]').evaluate(({ href }) => href);
  await page.goto(next);
  assert.equal(await page.locator('[rel=prev]').getAttribute('href'), 'reference.html');
});

test('axe finds nothing in either theme, and the chosen theme is kept', async (t) => {
  const page = await open(t, 'reference', LAPTOP);
  const inBothThemes = async (label) => {
    for (const theme of ['light', 'dark']) {
      await page.evaluate((name) => Object.assign(document.documentElement.dataset, { theme: name }) && 0, theme);
      await assertAccessible(page, `${label}, ${theme}`);
    }
  };
  await page.getByRole('button', { name: 'Change the theme' }).click();
  await assertAccessible(page, 'the reference, dark');
  await page.goto(new URL('api.html', page.url()).href);
  assert.equal(await page.locator('html').getAttribute('data-theme'), 'dark');
  await page.getByRole('textbox').first().fill('console.log(1); missing();');
  await page.getByText('missing is not defined').waitFor();
  await inBothThemes('snippets and tables');
  await page.getByRole('button', { name: 'Search' }).click();
  await page.getByRole('combobox').fill('level');
  await page.getByRole('option').first().waitFor();
  await inBothThemes('the search');
});

const hasFluid = (block) => block.frameLocator('iframe').locator('plash-fluid canvas').first().waitFor();

test('only the snippets in view run', async (t) => {
  const page = await open(t, 'gauges');
  const blocks = page.locator('[data-kind=page]');
  for (const [near, far] of [
    [blocks.first(), blocks.last()],
    [blocks.last(), blocks.first()],
  ]) {
    await near.evaluate((block) => block.scrollIntoView());
    await hasFluid(near);
    assert.equal(await far.locator('iframe').count(), 0);
  }
  await blocks.last().getByRole('button', { name: 'Stop' }).click();
  assert.equal(await blocks.last().locator('iframe').count(), 0);
  await blocks.last().getByRole('button', { name: 'Run' }).click();
  await hasFluid(blocks.last());
});

test('an edited snippet runs again, shows its errors beside it, and is copied and reset', async (t) => {
  const page = await open(t, 'gauges', { ...SMALL, permissions: ['clipboard-read', 'clipboard-write'] });
  const block = page.locator('[data-kind=page]').first();
  const [code, errors] = [block.getByRole('textbox'), block.getByRole('alert')];
  const original = await code.textContent();
  await code.click();
  await page.keyboard.press('Control+a');
  await page.keyboard.type('<plash-fluid level="20%" fit="<b>"></plash-fluid>');
  await page.keyboard.press('Enter');
  await page.keyboard.type('<img src="gone.png"><script>console.log([1 / 3, { a: "b" }]); missing()</script>');
  for (const hasText of [/fit must be .*"<b>"/, 'gone.png could not be loaded', 'missing is not defined']) {
    await errors.filter({ hasText }).waitFor();
  }
  assert.equal(await block.locator('.printed').textContent(), "[0.3333, { a: 'b' }]");
  await page.keyboard.press('Shift+Tab');
  assert.equal(await page.evaluate(() => document.activeElement.textContent), 'React');
  await page.keyboard.press('Enter');
  await block.getByText('Copied').waitFor();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /<PlashFluid level="20%"/);
  await block.getByRole('button', { name: 'Reset' }).click();
  await errors.waitFor({ state: 'hidden' });
  assert.equal(await code.textContent(), original);
  await hasFluid(block);
});

test('an endless loop against the core leaves the page alive', async (t) => {
  const page = await open(t, 'api');
  const block = page.locator('[data-kind=core]').first();
  await block.getByRole('textbox').fill("console.log('looping'); for (;;);");
  await block.locator('.printed', { hasText: 'looping' }).waitFor();
  await block.getByRole('button', { name: 'Reset' }).click();
  await block.locator('canvas').waitFor();
});

test('from disk, the search and a snippet with a photo work', async (t) => {
  const page = await site.open(t, pathToFileURL(join(root, 'dist/public/dist/docs/photos.html')).href, SMALL);
  const block = page.locator('[data-kind=page]', { hasText: 'photo.jpg' }).first();
  await block.scrollIntoViewIfNeeded();
  await hasFluid(block);
  const frame = await (await block.locator('iframe').elementHandle()).contentFrame();
  await until(frame, async () => (await document.querySelector('plash-fluid').field('backdrop')).data.some(Boolean));
  assert.equal(await block.locator('.errors').textContent(), '');
  await page.keyboard.press('/');
  await page.keyboard.type('grain');
  await page.getByRole('option').first().waitFor();
});
