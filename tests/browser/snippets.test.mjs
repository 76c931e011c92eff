// Each code block of the manual, run as a new user would run it.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { buildSync } from 'esbuild';
import { compile } from 'svelte/compiler';
import { createSimulation } from '../../dist/core.js';
import { root } from '../../tools/lib/run.mjs';
import { serveSite } from '../../tools/lib/server.mjs';
import { useBrowser } from '../support/browser.mjs';
import { blocks } from '../support/docs.mjs';
import { until } from '../support/element.mjs';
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
/** The user's own files. The site, which a block calls example.com/plash, is served beside them. */
const files = {
  '/plash-ink.js': ['text/javascript', readFileSync(join(root, 'dist/plash-ink.js'))],
  '/plash-liquid.js': ['text/javascript', readFileSync(join(root, 'dist/plash-liquid.js'))],
  '/plash-ripples.js': ['text/javascript', readFileSync(join(root, 'dist/plash-ripples.js'))],
  '/plash.js': ['text/javascript', readFileSync(join(root, 'dist/plash.js'))],
  '/plash.wasm': ['application/wasm', readFileSync(join(root, 'dist/plash.wasm'))],
  '/plash-ink.wasm': ['application/wasm', readFileSync(join(root, 'dist/plash-ink.wasm'))],
  '/photo.jpg': ['image/jpeg', readFileSync(join(root, 'www/examples/photo.jpg'))],
  '/three.js': ['text/javascript', readFileSync(join(root, 'dist/site/three.js'))],
  '/logo.png': ['image/svg+xml', LOGO],
};
const site = useBrowser((request, response) => {
  const [type, content] = files[request.url] ?? [];
  if (type) response.writeHead(200, { 'content-type': type }).end(content);
  else serveSite(request, response);
});

function hasPicture() {
  const canvas = document.querySelector('plash-fluid').shadowRoot.querySelector('canvas');
  const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  return new Set(new Uint32Array(data.buffer)).size > 2;
}

/** Pastes `html` into an empty page, whose fluid must then start, and show under a stroke of the pointer. */
async function runHtml(t, html) {
  const script = /<script[^>]* src=|<iframe/.test(html) ? '' : '<script src="plash.js"></script>';
  const head = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><body>';
  files['/pasted.html'] = ['text/html', head + script + html.replaceAll('https://example.com/plash/', site.url)];
  const page = await site.open(t, 'pasted.html', { viewport: { width: 480, height: 320 } });
  const frame = page.frames().at(-1);
  await until(frame, () => document.querySelector('plash-fluid')?.ready?.then(() => true));
  await frame.evaluate(() => document.querySelector('body > button')?.click());
  let moves = 0;
  while (!(await frame.evaluate(hasPicture))) {
    assert.ok(++moves < 500, 'no fluid came');
    await page.mouse.move(60 + (moves % 2) * 200, 100);
  }
  const complaints = (await page.consoleMessages()).filter((message) => message.type() === 'error');
  assert.deepEqual(
    complaints.map((message) => message.text()),
    [],
  );
  return page;
}

function runApp(t, contents) {
  const { outputFiles } = buildSync({
    stdin: { contents, loader: 'tsx', resolveDir: project },
    nodePaths: [join(root, 'node_modules')],
    bundle: true,
    format: 'esm',
    jsx: 'automatic',
    write: false,
  });
  files['/app.js'] = ['text/javascript', outputFiles[0].text];
  return runHtml(t, '<main></main><script type="module" src="app.js"></script>');
}

const RUNNERS = {
  html: runHtml,
  /** The rule gives an element that is not yet defined the box that it will have. */
  async css(t, code) {
    const page = await site.open(t, null);
    await page.setContent(`<!doctype html><style>${code}</style><plash-fluid paused></plash-fluid>`);
    const before = await page.locator('plash-fluid').boundingBox();
    await page.addScriptTag({ url: `${site.url}plash.js` });
    assert.deepEqual(await page.locator('plash-fluid').boundingBox(), before);
  },
  async json(_, code) {
    const simulation = await createSimulation(JSON.parse(code));
    simulation.step(0.5);
    assert.ok(new Set(new Uint32Array(simulation.render().slice().buffer)).size > 1, 'the picture is blank');
    simulation.destroy();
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
    await page.getByText('Faster').click();
    await until(page, async () => (await document.querySelector('plash-fluid').getScene()).options.speed === 0.4);
  },
};

const names = ([page, piece], block) => block.page === page && block.code.includes(piece);

test('each exception names exactly one block', () => {
  for (const entry of NOT_RUN) {
    assert.equal(blocks.filter((block) => names(entry, block)).length, 1, entry.join(': '));
  }
});

for (const block of blocks.filter((each) => !NOT_RUN.some((entry) => names(entry, each)))) {
  test(`${block.page}:${block.line} (${block.language}) runs`, async (t) => {
    assert.ok(RUNNERS[block.language], 'nothing runs this language: add a runner, or list the block in NOT_RUN');
    await RUNNERS[block.language](t, block.code);
  });
}

test("embedding.md's disc follows the pointer", async (t) => {
  const page = await runHtml(t, blocks.find((block) => names(['docs/embedding.md', "edit('disc'"], block)).code);
  await page.mouse.move(300, 80);
  await until(page, async () => {
    const fluid = document.querySelector('plash-fluid');
    const { objects } = await fluid.getScene();
    return Math.abs(objects.find(({ id }) => id === 'disc').x - fluid.toPicture(300, 80).x) < 0.001;
  });
});
