// Each code block of the manual: run where it stands on the site, and as a new user would run a copy of it.
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { buildSync } from 'esbuild';
import { compile } from 'svelte/compiler';
import { addressOf } from '../../tools/lib/pages/docs/links.mjs';
import { root } from '../../tools/lib/run.mjs';
import { blocks } from '../support/docs.mjs';
import { until } from '../support/element.mjs';
import { FOLDER, useHostedSite } from '../support/hosted.mjs';
import { runIn, scratchFolder } from '../support/package.mjs';

/** The blocks that are not run here, each by its page and a piece of its text. */
const NOT_RUN = [
  ['README.md', 'npm start', 'the commands that serve the site and run these tests'],
  ['docs/api.md', 'cargo run', '`cargo test` builds the example'],
  ['docs/frameworks.md', 'useTemplateRef', 'package.test.mjs builds it from the tarball'],
];

const project = scratchFolder();
mkdirSync(join(project, 'node_modules'));
symlinkSync(root, join(project, 'node_modules/plash'), 'junction');

const LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="80" height="80"><circle cx="40" cy="40" r="30"/></svg>';
const built = readdirSync(join(root, 'dist')).filter((file) => /^plash.*\.(js|wasm)$/.test(file));
const served = (path) => [
  path.endsWith('.js') ? 'text/javascript' : 'application/wasm',
  readFileSync(join(root, path)),
];
/** The user's own files. The site, which a block calls example.com/plash, is served beside them. */
const files = {
  ...Object.fromEntries(built.map((file) => [`/${file}`, served(`dist/${file}`)])),
  '/dist/worker.js': served('dist/worker.js'),
  '/three.js': served('dist/site/three.js'),
  '/photo.jpg': ['image/jpeg', readFileSync(join(root, 'www/examples/photo.jpg'))],
  '/favicon.ico': ['image/svg+xml', LOGO],
  '/logo.png': ['image/svg+xml', LOGO],
};
const site = useHostedSite(files);
const viewport = { width: 480, height: 320 };

/** Runs in a page. Says whether the first picture in `scope` has more than a background. */
function hasPicture(scope) {
  const canvas = (scope.querySelector('plash-fluid')?.shadowRoot ?? scope).querySelector('canvas');
  if (!canvas?.width) return false;
  const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  const pixels = new Uint32Array(data.buffer);
  return pixels.some((pixel) => pixel !== pixels[0]);
}

/** The fluid in `scope` must start, and show by itself, under a stroke of the pointer, or at the press of a button. */
async function assertFluidComes(scope) {
  await scope.locator('plash-fluid, canvas').first().waitFor({ state: 'attached' });
  await scope.evaluate(async (element) => {
    await Promise.all([...element.querySelectorAll('plash-fluid')].map(({ ready }) => ready));
    element.querySelector('button:not(.tools *)')?.click();
  });
  const { x, y, height } = await scope.boundingBox();
  for (let moves = 0; !(await scope.evaluate(hasPicture)); moves++) {
    assert.ok(moves < 500, 'no fluid came');
    await scope.page().mouse.move(x + 60 + (moves % 2) * 200, y + Math.max(height / 4, 60));
  }
}

async function assertNoComplaints(page) {
  const complaints = (await page.consoleMessages()).filter((message) => message.type() === 'error');
  assert.deepEqual(
    complaints.map((message) => message.text()),
    [],
  );
}

/** Opens a file that holds `html` and nothing else. */
function openPasted(t, html) {
  files['/pasted.html'] = ['text/html', html.replaceAll('https://example.com/plash/', new URL(FOLDER, site.url))];
  return site.open(t, 'pasted.html', { viewport });
}

async function runHtml(t, html) {
  const page = await openPasted(t, html);
  await assertFluidComes(page.frames().at(-1).locator('body'));
  await assertNoComplaints(page);
  return page;
}

/** Serves an app, and gives the HTML that loads it. */
function buildApp(contents) {
  const { outputFiles } = buildSync({
    stdin: { contents, loader: 'tsx', resolveDir: project },
    nodePaths: [join(root, 'node_modules')],
    bundle: true,
    format: 'esm',
    jsx: 'automatic',
    write: false,
  });
  files['/app.js'] = ['text/javascript', outputFiles[0].text];
  return '<!doctype html><main></main><script type="module" src="app.js"></script>';
}

const runApp = (t, contents) => runHtml(t, buildApp(contents));

/** For the blocks that the site cannot run. */
const RUNNERS = {
  /** The rule gives an element that is not yet defined the box that it will have. */
  async css(t, code) {
    const page = await site.open(t, null);
    await page.setContent(`<!doctype html><style>${code}</style><plash-fluid paused></plash-fluid>`);
    const before = await page.locator('plash-fluid').boundingBox();
    await page.addScriptTag({ url: `${site.url}plash.js` });
    assert.deepEqual(await page.locator('plash-fluid').boundingBox(), before);
  },
  js(_, code) {
    writeFileSync(join(project, 'main.mjs'), code);
    runIn(project, process.execPath, ['main.mjs']);
  },
  /** Renders the component that the block exports. package.test.mjs checks the types. */
  tsx(t, code) {
    const [, component] = code.match(/export (?:const|function) (\w+)/);
    const mount = `import { createRoot } from 'react-dom/client';
      createRoot(document.querySelector('main')).render(<${component} />);`;
    return runApp(t, code + mount);
  },
  async svelte(t, code) {
    const mount = `import { mount } from 'svelte'; mount(App, { target: document.querySelector('main') });`;
    const page = await runApp(t, compile(code, { name: 'App' }).js.code + mount);
    // Its first button has been pressed, which doubles the speed.
    await until(page, async () => (await document.querySelector('plash-fluid').getScene()).options.speed === 0.4);
  },
};

const names = ([page, piece], block) => block.page === page && block.code.includes(piece);

test('each exception names exactly one block', () => {
  for (const entry of NOT_RUN) {
    assert.equal(blocks.filter((block) => names(entry, block)).length, 1, entry.join(': '));
  }
});

/** What the site's buttons copied from each snippet that ran there. */
const copies = [];

async function copyFrom(snippet, form) {
  await snippet.locator(`[aria-label="Copy as ${form}"]`).dispatchEvent('click');
  return snippet.page().evaluate(() => navigator.clipboard.readText());
}

async function runOnSite(snippet, block) {
  const kind = await snippet.getAttribute('data-kind');
  const stage = snippet.locator('.stage');
  await stage.evaluate((element) => element.scrollIntoView());
  if (kind === 'core') {
    // A canvas comes when the code has run to its end.
    await snippet.locator('canvas, .empty, .errors > *').first().waitFor({ state: 'attached' });
    if (block.code.includes('console.log(')) assert.ok(await snippet.locator('.printed').textContent());
    else assert.equal(await stage.locator('canvas').count(), 1);
  } else {
    const inner = stage.frameLocator('iframe');
    await assertFluidComes((block.code.includes('<iframe') ? inner.frameLocator('iframe') : inner).locator('body'));
  }
  assert.equal(await snippet.locator('.errors').textContent(), '');
  copies.push({ ...block, kind, html: await copyFrom(snippet, 'HTML'), react: await copyFrom(snippet, 'React') });
}

for (const name of new Set(blocks.map(({ page }) => page))) {
  test(`the blocks of ${name} run`, async (t) => {
    const permissions = ['clipboard-read', 'clipboard-write'];
    const page = await site.open(t, `${FOLDER}dist/docs/${addressOf(name)}`, {
      viewport: { width: 480, height: 420 },
      permissions,
    });
    const own = blocks.filter((block) => block.page === name);
    assert.equal(await page.locator('.snippet').count(), own.length);
    for (const [at, block] of own.entries()) {
      if (NOT_RUN.some((entry) => names(entry, block))) continue;
      await t.test(`${name}:${block.line} (${block.language})`, async (t) => {
        const snippet = page.locator('.snippet').nth(at);
        if (await snippet.getAttribute('data-kind')) return runOnSite(snippet, block);
        assert.ok(RUNNERS[block.language], 'nothing runs this language: add a runner, or list the block in NOT_RUN');
        await RUNNERS[block.language](t, block.code);
      });
    }
    await assertNoComplaints(page);
  });
}

/** A program that frees its simulation has nothing to show. */
const shows = ({ kind, html }) => kind !== 'core' || html.includes('<canvas');

test('copied HTML runs in an empty file', async (t) => {
  // The site runs the same markup, but always with plash.js. So one of each kind is enough, with each set of scripts.
  const ways = new Map(
    copies
      .filter(shows)
      .toReversed()
      .map((copy) => [`${copy.kind} ${copy.html.match(/<(script|iframe) src=.*?>/g)}`, copy]),
  );
  assert.ok(ways.size >= 4);
  for (const { page, line, html } of ways.values()) await t.test(`${page}:${line}`, (t) => runHtml(t, html));
});

/** Runs in a page. The elements and the words of some markup, which its React form must share. */
function outlineOf(html) {
  const { body } = new DOMParser().parseFromString(`<body>${html}`, 'text/html');
  for (const unseen of body.querySelectorAll('script, meta, title')) unseen.remove();
  const elements = [...body.querySelectorAll(':not([style="display: contents;"])')].map((element) => {
    // React sets this as a property.
    element.removeAttribute('muted');
    const attributes = [...element.attributes].map(({ name, value }) => {
      if (name === 'style') return element.style.cssText;
      return `${name}=${name === 'options' ? JSON.stringify(JSON.parse(value)) : value}`;
    });
    return [element.localName, ...attributes.sort()].join(' ');
  });
  return { elements, text: body.textContent.replace(/\s/g, '') };
}

test('copied React compiles, renders the same elements, and runs in Strict Mode', async (t) => {
  const home = new URL(FOLDER, site.url).href;
  const imports = copies.map(({ react }, at) => {
    writeFileSync(join(project, `copy-${at}.jsx`), react.replaceAll('https://example.com/plash/', home));
    return `import Copy${at} from './copy-${at}.jsx';`;
  });
  const app = `${imports.join('\n')}
    import { StrictMode } from 'react';
    import { flushSync } from 'react-dom';
    import { createRoot } from 'react-dom/client';
    const root = createRoot(document.querySelector('main'));
    window.show = (at) => {
      const Copy = [${copies.map((_, at) => `Copy${at}`)}][at];
      flushSync(() => root.render(<StrictMode><Copy /></StrictMode>));
      return document.querySelector('main').innerHTML;
    };`;
  const page = await openPasted(t, buildApp(app));
  const firstOf = (kind) => copies.find((copy) => copy.kind === kind && shows(copy));
  for (const [at, copy] of copies.entries()) {
    // The core's programs are slow, and all have the same wrapping.
    if (copy.kind === 'core' && shows(copy) && copy !== firstOf('core')) continue;
    await t.test(`${copy.page}:${copy.line}`, async () => {
      const rendered = await page.evaluate((index) => show(index), at);
      const html = copy.html.replaceAll('https://example.com/plash/', home);
      assert.deepEqual(await page.evaluate(outlineOf, rendered), await page.evaluate(outlineOf, html));
      // With no script, the same elements make the same picture as they did on the site.
      const hasScript = /useEffect|scene=\{/.test(copy.react);
      if (shows(copy) && (hasScript || copy === firstOf('page'))) await assertFluidComes(page.locator('body'));
    });
  }
  await assertNoComplaints(page);
});

test('the disc of the wind tunnel follows the pointer', async (t) => {
  const page = await runHtml(t, copies.find(({ code }) => code.includes("edit('disc', fluid.toPicture")).html);
  await page.mouse.move(300, 80);
  await until(page, async () => {
    const fluid = document.querySelector('plash-fluid');
    const { objects } = await fluid.getScene();
    return Math.abs(objects.find(({ id }) => id === 'disc').x - fluid.toPicture(300, 80).x) < 0.001;
  });
});
