// `plash/react`, installed in a project with React 18, and in one with React 19 and Next.js.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { build } from 'esbuild';
import { root } from '../../tools/lib/run.mjs';
import { useBrowser } from '../support/browser.mjs';
import { until } from '../support/element.mjs';
import { installInto, packageSource, runIn, scratchFolder } from '../support/package.mjs';

const scratch = scratchFolder();
const source = packageSource(scratch);
const projects = {
  18: installInto(scratch, source, { fixtures: ['consumer', 'react', 'react-18'] }),
  19: installInto(scratch, source, { fixtures: ['react', 'next'] }),
};
const files = {};
const site = useBrowser((request, response) => {
  const type = request.url.endsWith('.js') ? 'text/javascript' : 'text/html';
  response.writeHead(request.url in files ? 200 : 404, { 'content-type': type }).end(files[request.url]);
});

/** A page that fails the test if it logs a warning or an error. */
async function openQuiet(t, address) {
  const page = await site.open(t, null);
  const complaints = [];
  page.on('console', (message) => ['error', 'warning'].includes(message.type()) && complaints.push(message.text()));
  t.after(() => assert.deepEqual(complaints, []));
  // `heard` has each `ready` and `error` of the page's elements, from the very first.
  await page.addInitScript(() => {
    window.heard = [];
    for (const type of ['ready', 'error'])
      addEventListener(type, ({ target }) => heard.push(`${type} ${target.id}`), true);
    addEventListener('error', (event) => event.target.id === 'wrong' && event.preventDefault(), true);
    window.attributesOf = (element) =>
      Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value]));
  });
  await page.goto(new URL(address, site.url).href);
  return page;
}

for (const [major, project] of Object.entries(projects)) {
  const { outputFiles } = await build({ entryPoints: [join(project, 'client.js')], bundle: true, write: false });
  files[`/${major}.js`] = outputFiles[0].text;

  async function open(t, served = '') {
    files[`/${major}.html`] =
      `<!doctype html><link rel="icon" href="data:,"><main style="width: 160px">${served}</main><script src="${major}.js"></script>`;
    const page = await openQuiet(t, `${major}.html`);
    assert.equal(await page.evaluate(() => version.split('.')[0]), major);
    return page;
  }

  test(`React ${major}: what a server sends runs at once, and hydrates with no warning and no restart`, async (t) => {
    const html = runIn(project, process.execPath, ['server.js']).trim();
    assert.match(html, /<plash-fluid id="gauge" level="30 20" max="100" /);
    const page = await open(t, html);
    await until(page, () => heard.length === 3);
    const sceneOf = (id) => page.evaluate((id) => document.getElementById(id).getScene(), id);
    const [gauge, object] = [await sceneOf('gauge'), await sceneOf('object')];
    assert.deepEqual(
      [gauge.options.level.map((each) => each.toFixed(2)), gauge.options.levelBy],
      [['0.30', '0.20'], 'area'],
    );
    assert.deepEqual([object.width, object.objects[0].id, object.objects[0].data], [32, '</script><i>', 'ff*1 00*3']);

    await page.evaluate(() => {
      window.starts = [...document.querySelectorAll('plash-fluid')].map(({ ready }) => ready);
      window.told = [];
      const tell = ({ type, target, message = '' }) => told.push(`${type} ${target.id} ${message.includes('"wash"')}`);
      window.handlers = { onReady: tell, onError: tell };
      hydrate(app(handlers));
    });
    await until(page, () => told.length >= 3);
    const isSameStart = await page.evaluate(() => {
      show(app(handlers));
      return [...document.querySelectorAll('plash-fluid')].map(({ ready }, index) => ready === starts[index]);
    });
    assert.deepEqual(isSameStart, [true, true, true]);
    assert.deepEqual(await page.evaluate(() => told.sort()), [
      'error wrong true',
      'ready gauge false',
      'ready object false',
    ]);

    for (const seed of [2, 1]) {
      await page.evaluate((seed) => show(app({ seed })), seed);
      assert.equal((await sceneOf('object')).seed, seed);
    }
  });

  test(`React ${major}: props become attributes, and those that are false, undefined or gone leave none`, async (t) => {
    const page = await open(t);
    const cases = [
      ['scene', 'gauge', 'scene', 'gauge'],
      ['level', 0, 'level', '0'],
      ['colors', ['red', 'rgb(0, 0, 255)'], 'colors', 'red,rgb(0, 0, 255)'],
      ['options', { speed: 2 }, 'options', '{"speed":2}'],
      ['pointerIgnore', 'a', 'pointer-ignore', 'a'],
      ['reducedMotion', 'hide', 'reduced-motion', 'hide'],
      ['keepAlive', true, 'keep-alive', ''],
      ['paused', true, 'paused', ''],
      ['alt', '', 'alt', ''],
      ['className', 'hero', 'class', 'hero'],
      ['title', 'Disk', 'title', 'Disk'],
      ['tabIndex', 0, 'tabindex', '0'],
      ['hidden', true, 'hidden', ''],
    ];
    const props = Object.fromEntries(cases);
    const attributes = Object.fromEntries(cases.map((each) => each.slice(2)));
    const attributesFor = (props) => page.evaluate((props) => attributesOf(render(props)), props);
    const allSetTo = (value) => Object.fromEntries(cases.map(([name]) => [name, value]));
    for (const absent of [allSetTo(undefined), allSetTo(null), allSetTo(false), {}]) {
      assert.deepEqual(await attributesFor(absent), {});
      assert.deepEqual(await attributesFor(props), attributes);
    }
    assert.deepEqual(
      await attributesFor({ 'aria-hidden': true, 'data-on': false, draggable: false, style: { width: 90 } }),
      {
        'aria-hidden': 'true',
        'data-on': 'false',
        draggable: 'false',
        style: 'width: 90px;',
      },
    );
  });

  test(`React ${major}: in Strict Mode it starts once, and again only for another scene`, async (t) => {
    const page = await open(t);
    const starts = await page.evaluate(async () => {
      let count = 0;
      const after = async (props) => {
        const fluid = render({ ...props, onReady: () => count++ });
        const { engine, options } = await fluid.ready.then(() => fluid.getScene());
        return `${count} ${engine} ${options.speed ?? 1}`;
      };
      const scene = () => ({ engine: 'textbook', seed: 1, options: { size: 8 } });
      return [
        await after({ scene: scene(), options: { speed: 2, size: 10 }, colors: ['red'] }),
        await after({ scene: scene(), options: { speed: 2, size: 10 }, colors: ['red'] }),
        await after({ scene: { options: { size: 8 }, seed: 1, engine: 'textbook' }, options: { size: 10, speed: 2 } }),
        await after({ scene: scene(), options: { speed: 3, size: 10 } }),
        await after({ scene: scene() }),
        await after({ scene: { ...scene(), seed: 2 } }),
        await after({ scene: 'u-tube' }),
        await after({ scene: scene() }),
        await after({}),
      ];
    });
    assert.deepEqual(starts, [
      ...['1 textbook 2', '1 textbook 2', '1 textbook 2', '1 textbook 3', '1 textbook 1'],
      ...['2 textbook 1', '3 water 1', '4 textbook 1', '5 ink 1'],
    ]);
  });

  test(`React ${major}: the ref is the element, children fill its slots, and the latest handlers are called`, async (t) => {
    const page = await open(t);
    await page.evaluate(() => {
      const cup = { type: 'sensor', id: 'cup', x: 0.5, y: 0.5, radius: 0.1, threshold: 0.1 };
      window.ref = { current: null };
      window.told = {};
      window.renderAs = (name, props) => {
        const note = (type, value) => Object.assign(told, { [type]: `${name} ${value}` });
        const handlers = {
          onFrame: ({ detail }) => note('frame', typeof detail.dt),
          onSensor: ({ detail }) => note('sensor', detail.id),
          onError: (event) => note('error', event.message) && event.preventDefault(),
          onClick: ({ currentTarget }) => note('click', currentTarget.localName),
        };
        const scene = { engine: 'ink', width: 32, height: 32, objects: [cup] };
        return render({ ref, scene, ...handlers, ...props }, h('b', { slot: 'label' }, name), h('p', null, 'Still'));
      };
      return renderAs('first').ready;
    });
    const slotted = await page.evaluate(() => {
      const fluid = renderAs('second', { options: { speed: Number.NaN } });
      ref.current.inject({ x: 0.5, y: 0.5, radius: 0.3 });
      fluid.click();
      return [...fluid.children].map((child) => `${child.textContent} in "${child.assignedSlot.name}"`);
    });
    assert.deepEqual(slotted, ['second in "label"', 'Still in ""']);
    await until(page, () => told.sensor && told.error);
    const { error, ...others } = await page.evaluate(() => told);
    assert.match(error, /^second .*speed.*NaN/);
    assert.deepEqual(others, { frame: 'second number', sensor: 'second cup', click: 'second plash-fluid' });

    const afterUnmount = await page.evaluate(() => {
      const fluid = ref.current;
      show(null);
      told = {};
      fluid.dispatchEvent(new CustomEvent('frame', { detail: {} }));
      return [ref.current, told];
    });
    assert.deepEqual(afterUnmount, [null, {}]);
  });
}

test("the types suit React 18's too", () => {
  const compiler = join(root, 'node_modules/typescript/bin/tsc');
  const flags = '--ignoreConfig --strict --noEmit --module nodenext --target es2022 --jsx react-jsx'.split(' ');
  assert.equal(runIn(projects[18], process.execPath, [compiler, ...flags, 'react-types.tsx']), '');
});

test('in a production build of Next.js with no configuration, from a server component and after a link', async (t) => {
  const [project, next, quiet] = [projects[19], 'node_modules/next/dist/bin/next', { NEXT_TELEMETRY_DISABLED: '1' }];
  assert.doesNotMatch(runIn(project, process.execPath, [next, 'build'], quiet), /warning/i);
  assert.match(readFileSync(join(project, '.next/server/app/index.html'), 'utf8'), /<plash-fluid level="30 20"/);

  const args = [next, 'start', '--hostname', '127.0.0.1', '--port', '0'];
  const server = spawn(process.execPath, args, { cwd: project, env: { ...process.env, ...quiet } });
  t.after(() => server.kill('SIGKILL'));
  const address = await new Promise((resolve, reject) => {
    let said = '';
    for (const stream of [server.stdout, server.stderr]) {
      stream.on('data', (text) => {
        said += text;
        if (said.includes('Ready')) resolve(said.match(/http:\/\/127\.0\.0\.1:\d+/)[0]);
      });
    }
    server.on('exit', () => reject(new Error(said)));
  });

  const page = await openQuiet(t, address);
  await until(page, () => heard.length === 2);
  const running = await page.$$eval('plash-fluid', (elements) =>
    Promise.all(elements.map(async (each) => `${(await each.getScene()).engine} ${(await each.stats()).thread}`)),
  );
  assert.deepEqual(running, ['liquid worker', 'textbook worker']);
  await page.getByRole('link').click();
  await until(page, () => document.querySelector('output')?.textContent === 'ripples');
  assert.deepEqual(await page.evaluate(() => heard), Array(3).fill('ready '));
});
