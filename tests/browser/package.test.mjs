// The packed package in a page: by script tag, under each bundler, and as a bare tag in React and Vue.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { extname, join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import vue from '@vitejs/plugin-vue';
import Ajv from 'ajv';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import webpack from 'webpack';
import { root } from '../../tools/lib/run.mjs';
import { listen } from '../../tools/lib/server.mjs';
import { useBrowser } from '../support/browser.mjs';
import { blocks } from '../support/docs.mjs';
import { until } from '../support/element.mjs';
import { installInto, packageSource, runIn, scratchFolder } from '../support/package.mjs';

const scratch = scratchFolder();
const project = installInto(scratch, packageSource(scratch));
for (const name of ['react', 'react-dom']) {
  symlinkSync(join(root, 'node_modules', name), join(project, 'node_modules', name), 'junction');
}
const TYPES = { '.html': 'text/html', '.js': 'text/javascript' };
const site = useBrowser((request, response) => {
  try {
    const body = readFileSync(join(project, request.url));
    response.writeHead(200, { 'content-type': TYPES[extname(request.url)] ?? 'application/octet-stream' }).end(body);
  } catch {
    response.writeHead(404).end();
  }
});

async function assertRuns(t, address) {
  const page = await site.open(t, address);
  await until(page, () => Boolean(customElements.get('plash-fluid')));
  await until(page, async () => (await document.querySelector('plash-fluid').stats()).steps > 2);
  assert.equal(await page.evaluate(async () => (await document.querySelector('plash-fluid').stats()).thread), 'worker');
}

const withPage = (folder) => cpSync(join(project, 'index.html'), join(project, folder, 'index.html'));
const bundle = (entry, outfile, options) =>
  esbuild.build({ absWorkingDir: project, entryPoints: [entry], outfile, bundle: true, format: 'esm', ...options });

test('by script tag', (t) => assertRuns(t, 'script-tag.html'));

test('from another origin, as from a CDN', async (t) => {
  const cdn = await listen((_, response) => response.end(readFileSync(join(root, 'dist/plash.js'))));
  t.after(cdn.close);
  writeFileSync(join(project, 'cdn.html'), `<script src="${cdn.url}plash.js"></script><plash-fluid></plash-fluid>`);
  await assertRuns(t, 'cdn.html');
});

test('from file://', (t) => assertRuns(t, pathToFileURL(join(project, 'script-tag.html')).href));

test('in a worker, as a module and as a classic script', async (t) => {
  const report =
    "createSimulation({ engine: 'ink', width: 24, height: 24 }).then((sim) => postMessage(sim.renderImageData().width));";
  writeFileSync(
    join(project, 'module.js'),
    `import { createSimulation } from './node_modules/plash/dist/core.js'; ${report}`,
  );
  writeFileSync(join(project, 'classic.js'), `importScripts('node_modules/plash/dist/plash.js'); Plash.${report}`);
  const page = await site.open(t, 'script-tag.html');
  const widthFrom = (type) =>
    new Promise((resolve) => {
      const worker = new Worker(`${type}.js`, { type });
      worker.onmessage = worker.onerror = (event) => resolve(event.data ?? event.message);
    });
  for (const type of ['module', 'classic']) {
    assert.equal(await page.evaluate(widthFrom, type), 24, type);
  }
});

test('custom-elements.json is valid, and says just what the element has', async (t) => {
  const require = createRequire(join(project, 'package.json'));
  const manifest = require('plash/custom-elements.json');
  assert.equal(require(`./node_modules/plash/${require('plash/package.json').customElements}`), manifest);
  const ajv = new Ajv({ strict: false });
  assert.ok(
    ajv.validate(require(join(root, 'node_modules/custom-elements-manifest/schema.json')), manifest),
    ajv.errorsText(),
  );

  const [{ attributes, members, events, slots, cssParts, cssProperties }] = manifest.modules[0].declarations;
  const namesOf = (items) => items.map(({ name }) => name).sort();
  const page = await site.open(t, 'script-tag.html');
  const real = await page.evaluate(() => {
    const fluid = document.createElement('plash-fluid');
    const own = Object.getPrototypeOf(fluid);
    const all = {
      ...Object.getOwnPropertyDescriptors(Object.getPrototypeOf(own)),
      ...Object.getOwnPropertyDescriptors(own),
    };
    const members = Object.entries(all)
      .filter(([name]) => !/^(constructor|\w+Callback)$/.test(name))
      .map(([name, { get, set }]) => [name, set ? String(fluid[name]) : get ? 'readonly' : 'method']);
    const valuesOf = (selector, key) =>
      [...fluid.shadowRoot.querySelectorAll(selector)].map((each) => String(each[key])).sort();
    return {
      attributes: [...fluid.constructor.observedAttributes].sort(),
      members: Object.fromEntries(members),
      slots: valuesOf('slot', 'name'),
      parts: valuesOf('[part]', 'part'),
    };
  });
  // A property that mirrors free text reads `null` while its attribute is absent, whatever that then stands for.
  const readingOf = ({ kind, readonly, type, default: initial }) =>
    kind === 'method'
      ? kind
      : readonly
        ? 'readonly'
        : type.text.endsWith('null')
          ? 'null'
          : initial.replaceAll("'", '');
  assert.deepEqual(real, {
    attributes: namesOf(attributes),
    members: Object.fromEntries(members.map((member) => [member.name, readingOf(member)])),
    slots: namesOf(slots),
    parts: namesOf(cssParts),
  });

  const script = readFileSync(require.resolve('plash/plash.js'), 'utf8');
  const found = (pattern) => [...new Set(script.match(pattern))].sort();
  assert.deepEqual(found(/(?<=new (Custom|Error)?Event\(")\w+/g), namesOf(events));
  assert.deepEqual(found(/--plash-[\w-]+/g), namesOf(cssProperties));
});

test('built by Vite, with no configuration', async (t) => {
  await vite.build({ root: project, base: './', logLevel: 'silent', build: { outDir: 'vite' } });
  await assertRuns(t, 'vite/index.html');
});

test("under Vite's dev server, with no configuration", async (t) => {
  const server = await vite.createServer({ root: project, logLevel: 'silent', server: { host: '127.0.0.1', port: 0 } });
  t.after(() => server.close());
  await server.listen();
  await assertRuns(t, server.resolvedUrls.local[0]);
});

test('built by webpack, with no configuration', async (t) => {
  const output = { path: join(project, 'webpack') };
  const stats = await promisify(webpack)({ mode: 'production', context: project, entry: './main.js', output });
  const complaints = [...stats.compilation.errors, ...stats.compilation.warnings].map(String);
  // Its advice on size counts the wasm before compression.
  assert.deepEqual(
    complaints.filter((text) => !/performance/.test(text)),
    [],
  );
  withPage('webpack');
  // Its output is a classic script, which finds its assets by `document.currentScript`.
  const page = join(project, 'webpack/index.html');
  writeFileSync(page, readFileSync(page, 'utf8').replace('type="module"', 'defer'));
  await assertRuns(t, 'webpack/index.html');
});

test("built by esbuild, with the line `import 'plash/inline'`", async (t) => {
  await bundle('inlined.js', 'esbuild/main.js');
  withPage('esbuild');
  await assertRuns(t, 'esbuild/index.html');
});

test('built by esbuild without that line, the error gives it', async (t) => {
  await bundle('main.js', 'lost/main.js');
  withPage('lost');
  const page = await site.open(t, 'lost/index.html');
  await assert.rejects(
    page.evaluate(() => document.querySelector('plash-fluid').ready),
    /import 'plash\/inline'/,
  );
});

const ENGINES = {
  ink: 'smoke',
  liquid: 'drops',
  textbook: 'textbook',
  water: 'u-tube',
  water3d: 'cuboids',
  ripples: 'rain',
  liquid3d: 'fountain-3d',
};
const TAGS = Object.values(ENGINES).map(
  (scene) => `<plash-fluid scene="${scene}" paused style="width: 80px"></plash-fluid>`,
);

/** Steps each element of a page once, and gives the thread that it ran on or its error. */
async function outcomes(t, address) {
  const page = await site.open(t, address);
  await until(page, () => Boolean(customElements.get('plash-fluid')));
  return page.$$eval('plash-fluid', (elements) => {
    const run = async (element) => {
      await element.ready;
      element.step(0.05);
      const { steps, thread } = await element.stats();
      return steps > 0 && thread;
    };
    return Promise.all(elements.map((element) => run(element).catch((error) => error.message)));
  });
}

test("each engine's script runs alone from file://, and they add up in any order with the tags", async (t) => {
  const scripts = Object.keys(ENGINES).map(
    (engine) => `<script src="node_modules/plash/dist/plash-${engine}.js"></script>`,
  );
  writeFileSync(join(project, 'all.html'), [...TAGS, ...scripts].join(''));
  assert.deepEqual(await outcomes(t, pathToFileURL(join(project, 'all.html')).href), Array(TAGS.length).fill('worker'));
  for (const [index, script] of scripts.entries()) {
    writeFileSync(join(project, 'alone.html'), script + TAGS[index]);
    assert.deepEqual(await outcomes(t, pathToFileURL(join(project, 'alone.html')).href), ['worker'], script);
  }
  writeFileSync(join(project, 'one.html'), [scripts[1], TAGS[0], '<plash-fluid paused></plash-fluid>'].join(''));
  const [lacking, unnamed] = await outcomes(t, pathToFileURL(join(project, 'one.html')).href);
  assert.match(lacking, /"ink" is not loaded: import 'plash\/ink', or add the script plash-ink.js/);
  assert.equal(unnamed, 'worker');
});

for (const [name, build] of Object.entries({
  Vite: (entry, outDir) =>
    vite.build({
      root: project,
      logLevel: 'silent',
      build: { outDir, rollupOptions: { input: entry, output: { entryFileNames: 'main.js' } } },
    }),
  webpack: (entry, path, optimization) =>
    promisify(webpack)({ mode: 'production', context: project, entry, output: { path }, optimization }),
  esbuild: (entry, folder) => bundle(entry, join(folder, 'main.js')),
})) {
  test(`each engine's entry runs under ${name}, with no configuration`, async (t) => {
    const [entry, folder] = [join(project, 'engines.js'), join(project, `engines-${name}`)];
    writeFileSync(
      entry,
      Object.keys(ENGINES)
        .map((engine) => `import 'plash/${engine}';`)
        .join(''),
    );
    await build(entry, folder);
    writeFileSync(join(folder, 'index.html'), `${TAGS.join('')}<script type="module" src="main.js"></script>`);
    assert.deepEqual(await outcomes(t, `engines-${name}/index.html`), Array(TAGS.length).fill('worker'));
  });

  test(`plash/core, plash/react and plash/inline run under ${name}`, async (t) => {
    const folder = join(project, `entries-${name}`);
    // webpack would take seconds to minify React.
    await build(join(project, 'entries.js'), folder, { minimize: false });
    writeFileSync(join(folder, 'index.html'), '<main></main><script type="module" src="main.js"></script>');
    const page = await site.open(t, `entries-${name}/index.html`);
    assert.equal(await until(page, () => window.width), 24);
    assert.equal(await until(page, () => window.thread), 'worker');
  });
}

test('as a bare tag in React 19, rendered on a server and hydrated in StrictMode', async (t) => {
  const react = { jsx: 'automatic' };
  await bundle('server.ts', 'react/server.cjs', { ...react, platform: 'node', format: 'cjs', logLevel: 'error' });
  await bundle('client.ts', 'react/client.js', { ...react, define: { 'process.env.NODE_ENV': '"development"' } });
  writeFileSync(join(project, 'react/index.html'), runIn(project, process.execPath, ['react/server.cjs']));

  const page = await site.open(t, null);
  const complaints = [];
  page.on('console', (message) => ['error', 'warning'].includes(message.type()) && complaints.push(message.text()));
  await page.goto(`${site.url}react/index.html`);
  await until(page, () => Number(document.querySelector('output').textContent) > 5);

  await page.click('#grow');
  await until(page, async () => (await document.querySelector('plash-fluid').getScene()).options.brushRadius === 0.3);
  // Each frame renders again with a new scene object, which must not restart it.
  await until(page, async () => (await document.querySelector('#late').stats()).steps > 10);
  assert.equal(await page.evaluate(async () => (await document.querySelector('#late').field('density')).width), 10);

  await page.click('#toggle');
  await page.click('#toggle');
  await until(page, async () => (await document.querySelector('plash-fluid').stats()).steps > 2);
  assert.deepEqual(complaints, []);
});

test("the manual's Vue app passes strict template checking, and runs", async (t) => {
  const app = join(project, 'vue');
  mkdirSync(app);
  symlinkSync(join(root, 'node_modules/vue'), join(project, 'node_modules/vue'), 'junction');
  const wrong = ['pointer="hovering"', ':keep-alive="[]"', 'sceen="wash"', '@frame="String($event.detail.speed)"'];
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: 'preserve',
    target: 'es2022',
    types: [],
  };
  for (const [name, text] of Object.entries({
    'App.vue': blocks.find(({ language }) => language === 'vue').code,
    // Each of these comments is itself an error, unless the line after it has one.
    'Wrong.vue': `<script setup lang="ts"></script><template>
      ${wrong.map((attribute) => `<!-- @vue-expect-error -->\n<plash-fluid ${attribute} />`).join('\n')}
      <plash-fluid class="hero" style="inset: 0" pointer-ignore="a" reduced-motion="hide" @error="String($event.message)" /></template>`,
    'tsconfig.json': JSON.stringify({
      compilerOptions,
      vueCompilerOptions: { strictTemplates: true },
      include: ['*.vue'],
    }),
    'index.html': `<main></main><script type="module">
      import { createApp } from 'vue'; import App from './App.vue'; createApp(App).mount('main');</script>`,
  })) {
    writeFileSync(join(app, name), text);
  }
  // vue-tsc needs a TypeScript that has a JavaScript API.
  const [checker, compiler] = ['vue-tsc', 'typescript-api/lib/tsc.js'].map((path) =>
    JSON.stringify(join(root, 'node_modules', path)),
  );
  writeFileSync(join(app, 'check.cjs'), `require(${checker}).run(${compiler});`);
  runIn(app, process.execPath, ['check.cjs']);

  const plugins = [vue({ template: { compilerOptions: { isCustomElement: (tag) => tag === 'plash-fluid' } } })];
  await vite.build({ root: app, base: './', logLevel: 'silent', plugins });
  const page = await site.open(t, 'vue/dist/index.html', { viewport: { width: 320, height: 320 } });
  await page.getByText('Faster').click();
  await until(page, async () => {
    const { options } = await document.querySelector('plash-fluid').getScene();
    return (
      options.speed === 0.4 && options.colors[1] === '#ffd700' && Number(document.querySelector('output').value) > 0
    );
  });
});
