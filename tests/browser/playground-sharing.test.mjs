// Taking a scene away: links, embedding, files, and the site as a whole.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { loadSimulation } from '../../dist/core.js';
import { writeLink } from '../../dist/site/formats.js';
import { serveSite } from '../../tools/lib/server.mjs';
import { assertAccessible, useBrowser } from '../support/browser.mjs';
import { until } from '../support/element.mjs';
import { DESK, SCREENS, STILL_INK, Visitor } from '../support/playground.mjs';

const SUB_PATH = '/some/where/';
const hosted = new URL('../../dist/public/', import.meta.url);
/** A visitor's own site, by path. */
const theirs = {};
// Only the folder that is meant for hosting is served, and only from a sub-path.
const site = useBrowser((request, response) => {
  const own = theirs[request.url];
  if (own)
    return response
      .writeHead(200, { 'content-type': request.url.endsWith('.js') ? 'text/javascript' : 'text/html' })
      .end(own);
  request.url = request.url.startsWith(SUB_PATH) ? request.url.replace(SUB_PATH, '/dist/public/') : '/nowhere';
  return serveSite(request, response);
});
const home = () => new URL(SUB_PATH, site.url).href;
const open = (t, screen, scene) => Visitor.open(site, t, screen, scene, home());
const wallsIn = (frame) => until(frame, async () => window.fluid?.field && (await fluid.field('walls')).data.join(''));

/** A page of the visitor's own with `html` pasted into it. */
async function paste(visitor, html) {
  theirs['/theirs/'] =
    `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><body style="margin:0">${html}<p>After</p>`;
  const page = await visitor.page.context().newPage();
  await page.goto(`${site.url}theirs/`);
  return page;
}

for (const [name, screen] of SCREENS) {
  test(`${name}: a link, a tag, an iframe and a block each reproduce what was drawn, and its text stays text`, async (t) => {
    const id = `</script><!--<script>'"&amp;<img src=x onerror="window.injected=1">`;
    const visitor = await open(t, screen, { ...STILL_INK, objects: [{ type: 'wall', id, x: 0.8, y: 0.8 }] });
    await visitor.sees('Drag the </script>');
    await visitor.choose('Wall');
    await visitor.drag([0.2, 0.2], [0.5, 0.6], [0.7, 0.3]);
    const [scene, walls] = [await visitor.scene(), await wallsIn(visitor.page)];
    assert.equal(scene.objects.length, 2);
    const assertSame = async (page, frame = page) => {
      assert.equal(await wallsIn(frame), walls);
      assert.deepEqual(await frame.evaluate(() => fluid.getScene()), scene);
      assert.equal(await frame.evaluate(() => window.injected ?? document.querySelector('img[src=x]')), null);
      await page.close();
    };
    const warning = visitor.page.locator('#share-warning');

    await visitor.press('Share');
    const link = await visitor.shared('Link');
    assert.match(await warning.textContent(), /127\.0\.0\.1, a local address/);
    await visitor.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await visitor.press('Copy');
    await visitor.until(async (text) => (await navigator.clipboard.readText()) === text, link);
    const iframe = await visitor.shared('Iframe');
    assert.match(await warning.textContent(), /local address/);
    const block = await visitor.shared('One block');
    const tag = await visitor.shared('Tag');
    assert.equal(await warning.textContent(), '');
    const library = await visitor.download(() => visitor.press('Download plash-ink.js'));
    assert.ok(library.buffer.equals(readFileSync(new URL('dist/plash-ink.js', hosted))));

    const friend = await visitor.page.context().newPage();
    const requests = [];
    friend.on('request', (request) => requests.push(request.url().replace(home(), '')));
    await friend.goto(link);
    await friend.waitForSelector('#tools label');
    await assertSame(friend);
    // The worker's blob is no request to a server.
    const fetched = requests.filter((address) => !address.startsWith('blob:'));
    assert.deepEqual(fetched.sort(), [
      '',
      'dist/plash.js',
      'dist/site/playground.css',
      'dist/site/playground.js',
      'dist/site/theme.js',
    ]);

    delete theirs['/theirs/plash-ink.js'];
    await assertSame(await paste(visitor, block));
    theirs['/theirs/plash-ink.js'] = library.buffer;
    const tagged = await paste(visitor, tag);
    const { width, height } = await tagged.locator('plash-fluid').boundingBox();
    assert.ok(Math.abs(width / height - 4 / 3) < 0.01);
    await assertSame(tagged);
    const framing = await paste(visitor, iframe);
    await assertSame(framing, await (await framing.waitForSelector('iframe')).contentFrame());
  });

  test(`${name}: a scene, a running state and a PNG are saved, and the first two open again`, async (t) => {
    const objects = [{ type: 'source', id: 'tap', x: 0.3, y: 0.5, radius: 0.1, vx: 1 }];
    const visitor = await open(t, screen, { ...STILL_INK, options: {}, objects });
    await visitor.until(async () => (await fluid.stats()).time > 0.2);
    await visitor.press('Pause');
    const scene = await visitor.scene();
    const save = (item) => visitor.download(() => visitor.fromMenu(item));
    const [file, state, picture] = [
      await save('Save the scene'),
      await save('Save the running state'),
      await visitor.download(() => visitor.fromMenu('Save a PNG').then(() => visitor.press('Save'))),
    ];
    assert.deepEqual({ options: {}, ...JSON.parse(file.buffer) }, scene);
    assert.deepEqual(
      [`${picture.buffer.subarray(1, 4)}`, picture.buffer.readUInt32BE(16), picture.buffer.readUInt32BE(20)],
      ['PNG', 120, 90],
    );

    const typed = '{ "Engine": "Water", "width": "40", "options": { "colors": ["tomato"], }, } // Café';
    await visitor.openFile({ name: 'old.json', buffer: Buffer.from(typed, 'latin1') });
    await visitor.sees('it is not text in UTF-8');
    await visitor.openFile({ name: 'other.json', buffer: Buffer.from(`\ufeff${typed}`, 'utf16le') });
    await visitor.sees('Opened other.json');
    assert.deepEqual((await visitor.scene()).options, { colors: ['#ff6347'] });
    await visitor.openFile(state);
    await visitor.sees(`Opened ${state.name}`);
    await visitor.press('Single step');
    const unbroken = await loadSimulation(state.buffer);
    unbroken.step(1 / 60);
    const density = await visitor.page.evaluate(async () => (await fluid.field('density')).data.join());
    assert.ok(density === unbroken.field('density').data.join(), 'it continues as an unbroken run does');
    unbroken.destroy();
    await visitor.openFile(file);
    await visitor.sees(`Opened ${file.name}`);
    assert.deepEqual(await visitor.scene(), scene);
    assert.equal(await visitor.page.evaluate(async () => (await fluid.stats()).time), 0);
  });

  test(`${name}: nothing overflows, and axe finds nothing, whichever panel is open`, async (t) => {
    const visitor = await open(t, screen, STILL_INK);
    const { page } = visitor;
    // The narrowest screen that WCAG asks for.
    if (screen.isMobile) await page.setViewportSize({ width: 320, height: 568 });
    const outside = await page.$$eval('.bar > *, .dock .group', (parts) =>
      parts
        .filter(
          (part) =>
            part.getBoundingClientRect().left < 0 ||
            part.getBoundingClientRect().right > innerWidth ||
            (part.id !== 'tools' && part.scrollWidth > part.clientWidth + 1),
        )
        .map((part) => part.outerHTML.slice(0, 60)),
    );
    assert.deepEqual(outside, []);
    await assertAccessible(page, 'the page');
    for (const command of 'options brush more scenes embed stamp help gauge background water savePicture'.split(' ')) {
      await page.$eval(`[data-command=${command}]`, (button) => button.click());
      await page.waitForSelector('dialog[open]');
      for (const colorScheme of ['dark', 'light']) {
        await page.emulateMedia({ colorScheme });
        await visitor.until((theme) => document.documentElement.dataset.theme === theme, colorScheme);
        await assertAccessible(page, `${command}, ${colorScheme}`);
      }
      await page.keyboard.press('Escape');
      await page.waitForSelector('dialog[open]', { state: 'detached' });
    }
  });
}

test('a bad file or link is refused with its cause, and the running scene is untouched', async (t) => {
  const visitor = await open(t, DESK, STILL_INK);
  await visitor.drag([0.5, 0.5]);
  await visitor.until(() => valueAt('density', 0.5, 0.5));
  await visitor.press('Pause');
  const state = () => visitor.page.evaluate(async () => (await fluid.save()).join());
  const before = await state();
  const save = readFileSync(new URL('../fixtures/version-1/water.plash', import.meta.url));
  const photo = readFileSync(new URL('www/examples/photo.jpg', hosted));
  for (const [file, cause] of [
    [
      { name: '<b>typo.json', buffer: '{\n"engine": "ink",\n"options": { "vorticty": 1 } }' },
      /<b>typo.json .*line 3.*Did you mean "vorticity"/,
    ],
    [{ name: 'half.plash', buffer: save.subarray(0, 999) }, /truncated/],
    [{ name: 'broken.png', buffer: 'not a picture', mimeType: 'image/png' }, /not a picture that/],
    [{ name: 'half.jpg', buffer: photo.subarray(0, 60_000), mimeType: 'image/jpeg' }, /half.jpg .*cut short/],
    [{ name: 'half.svg', buffer: '<svg viewBox="0 0 9 9"><path d="M0 0h9v9z"/>' }, /half.svg .*cut short/],
    [
      { name: 'data.json', buffer: '\x01\x02\x03abc' },
      /data.json could not be opened: it is not a scene, a saved state or a picture.$/,
    ],
    [{ name: 'nothing.json', buffer: '' }, /it is empty/],
  ]) {
    await visitor.openFile(file);
    await visitor.sees(cause);
  }
  await visitor.page.evaluate(
    (fragment) => Object.assign(location, { hash: fragment }).hash,
    (await writeLink(STILL_INK)).slice(0, -9),
  );
  await visitor.sees(/link is cut off/);
  assert.equal(await state(), before);

  await visitor.page.goto(`${home()}embed.html#scene=smok`);
  await visitor.page.getByRole('alert').filter({ hasText: 'Did you mean "smoke"' }).waitFor();
});

test('a dropped picture becomes walls where it is unlike its ground, or ink in its own colours', async (t) => {
  const visitor = await open(t, DESK, STILL_INK);
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40">
    <path d="M0 0h40v40H0z" fill="#fff"/><path d="M10 10h20v20H10z" fill="#036"/></svg>`;
  const drop = () => visitor.drop({ svg, type: 'image/png' });
  await drop();
  await visitor.press('Add');
  await visitor.until(() => valueAt('walls', 0.5, 0.5));
  assert.equal(await visitor.at('walls', 0.5, 0.36), 0);
  await visitor.press('Undo');
  await drop();
  await visitor.choose('As ink');
  await visitor.press('Add');
  await visitor.until(() => valueAt('density', 0.5, 0.5));
  const color = await visitor.page.evaluate(async () => [
    ...(await fluid.field('color')).data.slice(4 * (45 * 120 + 60)).slice(0, 3),
  ]);
  assert.ok(
    [0, 0x33, 0x66].every((expected, channel) => Math.abs(color[channel] - expected) < 4),
    `${color}`,
  );
});

test('a built-in scene embeds by its name, and a drawing in it fixes its shape', async (t) => {
  const visitor = await open(t, DESK, 'trail');
  await visitor.page.keyboard.press(']');
  await visitor.press('Embed');
  const tag = await visitor.shared('Tag');
  assert.match(tag, /<plash-fluid scene="trail" options='{[^']*"brushRadius"/);
  theirs['/theirs/plash-ink.js'] = readFileSync(new URL('dist/plash-ink.js', hosted));
  const page = await paste(visitor, tag);
  assert.deepEqual(await page.evaluate(async () => (await fluid.getScene()).options), (await visitor.scene()).options);
  await page.close();

  await visitor.press('Close');
  await visitor.choose('Wall');
  await visitor.drag([0.2, 0.5], [0.8, 0.5]);
  await visitor.press('Embed');
  const { width, height } = JSON.parse((await visitor.shared('Tag')).match(/{.*}/s)[0]);
  assert.ok(Math.abs(width / height - DESK.viewport.width / DESK.viewport.height) < 0.02);

  // Another day, in another tab.
  const later = new Visitor(await visitor.page.context().newPage());
  await later.page.goto(`${home()}#${await writeLink(STILL_INK)}`);
  await later.ready();
  await later.page.keyboard.press('n');
  await later.page.getByRole('button', { name: /^Your Trail/ }).click();
  assert.equal(await later.at('walls', 0.5, 0.5), 1);
});

test('opened from disk, it runs, shows its thumbnails, keeps edits, and hands out a block', async (t) => {
  const visitor = await Visitor.open(site, t, DESK, STILL_INK, new URL('../../index.html', import.meta.url).href);
  await visitor.choose('Drain');
  await visitor.drag([0.5, 0.5]);
  await visitor.reload();
  assert.equal((await visitor.objects('drain')).length, 1);
  await visitor.press('Share');
  await visitor.shared('Link');
  assert.match(await visitor.page.locator('#share-warning').textContent(), /a file on this computer/);
  assert.match(await visitor.shared('One block'), /"drain".*customElements/s);
  await visitor.press('Close');
  await visitor.page.keyboard.press('n');
  await visitor.until(() => document.querySelector('.card img')?.naturalWidth);
  await visitor.press('Distort');
  await visitor.until(async () => (await fluid.field('backdrop')).data[3] === 255);
});

test('a scene that stalls the page is paused', async (t) => {
  const visitor = await open(t, DESK, STILL_INK);
  const pausedAfter = (times) =>
    visitor.page.evaluate((all) => {
      for (const frameTime of all) fluid.dispatchEvent(new CustomEvent('frame', { detail: { frameTime } }));
      return fluid.paused;
    }, times);
  assert.equal(await pausedAfter([3000, 5, 3000, 5]), false);
  assert.equal(await pausedAfter([3000, 3000]), true);
  await visitor.sees('too heavy');
});

test('where Plash cannot run, the page says why', async (t) => {
  const page = await site.open(t, null);
  await page.addInitScript(() => delete window.WebAssembly);
  await page.goto(home());
  await page.getByRole('alert').filter({ hasText: 'needs WebAssembly' }).waitFor();
});

test('each kind of page in the hosted folder loads whole from a sub-path, has no dead link, and passes axe', async (t) => {
  // The docs and the examples have tests of their own, which go through them all.
  const pages = ['index', 'embed', 'learn', 'www/examples/index', 'dist/examples/rain', 'dist/docs/index'].map(
    (page) => `${page}.html`,
  );
  const page = await site.open(t, null, { viewport: { width: 480, height: 360 } });
  const missing = [];
  page.on(
    'response',
    (response) => response.ok() || response.url().endsWith('/favicon.ico') || missing.push(response.url()),
  );
  for (const file of pages) {
    await page.goto(new URL(file, home()).href);
    await page.evaluate(() => Promise.all([...document.querySelectorAll('plash-fluid')].map((one) => one.pause?.())));
    const links = await page.$$eval('a[href]', (all) =>
      all.filter((link) => link.host === location.host).map(({ href }) => href),
    );
    for (const link of new Set(links)) if (!(await page.request.get(link)).ok()) missing.push(`${link} in ${file}`);
    await assertAccessible(page, file);
  }
  assert.deepEqual(missing, []);
});
