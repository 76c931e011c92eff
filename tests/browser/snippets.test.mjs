// Each code block of the manual: run where it stands on the site, and as a new user would run a copy of it.
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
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
  '/photo.jpg': ['image/jpeg', readFileSync(join(root, 'www/examples/photo.jpg'))],
  '/favicon.ico': ['image/svg+xml', LOGO],
  '/logo.png': ['image/svg+xml', LOGO],
};
const site = useHostedSite(files);
const viewport = { width: 480, height: 320 };

/** Runs in a page, and looks at the first fluid in `selector` and its frames, which Playwright is slow to enter.
 * Once that has started, it presses the first button beside it. Says whether its picture is more than a background. */
async function showsFluid(selector) {
  let scope = document.querySelector(selector);
  while (scope?.querySelector('iframe')) scope = scope.querySelector('iframe').contentDocument?.body;
  const fluids = [...(scope?.querySelectorAll('plash-fluid') ?? [])];
  await Promise.all(fluids.map(({ ready }) => ready));
  const button = fluids[0]?.ready && scope.querySelector('button:not([data-pressed])');
  if (button && !scope.querySelector('[data-pressed]')) {
    button.dataset.pressed = '';
    button.click();
  }
  const canvas = (fluids[0]?.shadowRoot ?? scope)?.querySelector('canvas');
  if (!canvas?.width) return false;
  const pixels = new Uint32Array(canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.buffer);
  return pixels.some((pixel) => pixel !== pixels[0]);
}

/** The fluid must start, and show by itself, at the press of a button, or under a stroke of the pointer at `y`. */
async function assertFluidComes(page, selector = 'body', y = 60) {
  const deadline = Date.now() + 30_000;
  for (let moves = 0; !(await page.evaluate(showsFluid, selector)); moves++) {
    assert.ok(Date.now() < deadline, 'no fluid came');
    await page.mouse.move(80 + (moves % 2) * 200, y);
    await setTimeout(40);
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
  await assertFluidComes(page);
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

/** Runs in a page of the docs. Brings one snippet into view, alone, and gives its kind and its place. */
function bringIntoView(at) {
  const snippets = [...document.querySelectorAll('.snippet')];
  for (const snippet of snippets) snippet.hidden = snippet !== snippets[at];
  snippets[at].scrollIntoView();
  const { y, height } = snippets[at].firstElementChild.getBoundingClientRect();
  return { kind: snippets[at].dataset.kind, y: y + height / 4, count: snippets.length };
}

/** Runs in a page of the docs. What a snippet has said, and what its buttons copy. */
function outcomeOf(selector) {
  const snippet = document.querySelector(selector);
  const [html, react] = ['HTML', 'React'].map((form) => {
    let copied;
    navigator.clipboard.writeText = (text) => (copied = text);
    snippet.querySelector(`[aria-label="Copy as ${form}"]`).click();
    return copied;
  });
  const [printed, errors] = ['.printed', '.errors'].map((part) => snippet.querySelector(part).textContent);
  return { html, react, printed, errors };
}

async function runOnSite(page, block, { kind, y }) {
  const snippet = '.snippet:not([hidden])';
  // The core's picture comes when the code has run to its end.
  if (kind === 'core')
    await until(page, (found) => !!document.querySelector(found), `${snippet} :is(canvas, .empty, .errors > *)`);
  else await assertFluidComes(page, `${snippet} .stage`, y);
  const { printed, errors, ...forms } = await page.evaluate(outcomeOf, snippet);
  assert.equal(errors, '');
  if (kind === 'core' && block.code.includes('console.log(')) assert.ok(printed);
  copies.push({ ...block, kind, ...forms });
}

test('each block runs, on the site if it can', async (t) => {
  const page = await site.open(t, null, { viewport });
  for (const name of new Set(blocks.map((block) => block.page))) {
    await page.goto(new URL(`${FOLDER}dist/docs/${addressOf(name)}`, site.url).href);
    const own = blocks.filter((block) => block.page === name);
    for (const [at, block] of own.entries()) {
      if (NOT_RUN.some((entry) => names(entry, block))) continue;
      await t.test(`${name}:${block.line} (${block.language})`, async (t) => {
        const snippet = await page.evaluate(bringIntoView, at);
        assert.equal(snippet.count, own.length);
        if (snippet.kind) return runOnSite(page, block, snippet);
        assert.ok(RUNNERS[block.language], 'nothing runs this language: add a runner, or list the block in NOT_RUN');
        await RUNNERS[block.language](t, block.code);
      });
    }
    await assertNoComplaints(page);
  }
});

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
      if (shows(copy) && (hasScript || copy === firstOf('page'))) await assertFluidComes(page);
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
