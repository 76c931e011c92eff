import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { PLAIN_INK, SIMPLE_WATER, tag, until } from '../../support/element.mjs';
import { besideTheFluid, open, test, testInChromium } from '../../support/suite.mjs';

const WITH_FALLBACK = '<plash-fluid quality="low"><p>Fallback</p></plash-fluid>';
const wasm = readFileSync(new URL('../../../dist/plash-ink.wasm', import.meta.url));
const runs = (page) => until(page, async () => (await fluid.stats()).steps > 2);

/** Makes the next `step` trap when `shared.trap` is set. `told` has the memory of each instance that runs fluid. */
const spyOnWasm = besideTheFluid(() => {
  const instantiate = WebAssembly.instantiate;
  const unreachable = '0061736d0100000001040160000003020100070501016600000a05010300000b'.match(/../g);
  const crash = new WebAssembly.Instance(
    new WebAssembly.Module(Uint8Array.from(unreachable, (hex) => Number(`0x${hex}`))),
  );
  WebAssembly.instantiate = async (...values) => {
    const { exports } = await instantiate(...values);
    const step = (...numbers) => (shared.trap ? crash.exports.f() : exports.core_step_slice(...numbers));
    Object.defineProperty(told, Math.random(), { enumerable: true, get: () => exports.memory.buffer.byteLength });
    const spied = { exports: { ...exports, core_step_slice: step } };
    return Object.setPrototypeOf(spied, WebAssembly.Instance.prototype);
  };
});
const memories = (page) => page.evaluate(() => Object.values(told));
const showsFallback = (page) =>
  page.evaluate(() => getComputedStyle(document.querySelector('p')).visibility === 'visible');

/** The listeners on the window, the document and its fonts, as the debugger counts them. */
async function countListeners(page) {
  const session = await page.context().newCDPSession(page);
  const expression =
    '[window, document, document.fonts].flatMap((each) => Object.values(getEventListeners(each)).flat()).length';
  return (await session.send('Runtime.evaluate', { expression, includeCommandLineAPI: true })).result.value;
}

testInChromium('50 mounts beside a running widget leave no memory and no listeners behind', async (t) => {
  const page = await open(t, `<h1>Wall</h1>${WITH_FALLBACK}`, { before: spyOnWasm });
  const cycle = (times) =>
    page.evaluate(async (times) => {
      for (let count = 0; count < times; count++) {
        const copy = Object.assign(document.createElement('plash-fluid'), {
          pointer: 'page',
          obstacles: 'h1',
          quality: 'low',
        });
        document.body.prepend(copy);
        await copy.ready;
        copy.remove();
      }
      return Object.values(told);
    }, times);
  const listeners = await countListeners(page);
  const [warm] = await cycle(5);
  const sizes = await cycle(45);
  assert.equal(sizes.length, 1);
  assert.ok(sizes[0] <= warm * 1.1, `${warm} grew to ${sizes}`);
  for (let tries = 0; tries < 100 && (await countListeners(page)) > listeners; tries++)
    await page.evaluate(() => waitFrames(5));
  assert.equal(await countListeners(page), listeners);
  await runs(page);
});

test('20 widgets run at once, on one instance', async (t) => {
  const page = await open(t, '<plash-fluid style="float:left;width:160px"></plash-fluid>'.repeat(20), {
    before: spyOnWasm,
  });
  await until(page, async () => {
    const stats = await Promise.all([...document.querySelectorAll('plash-fluid')].map((each) => each.stats()));
    return stats.every(({ steps }) => steps > 3);
  });
  assert.deepEqual(await page.evaluate(() => [Object.keys(told).length, errors]), [1, []]);
});

test('it may be removed while loading, twice, and inside its own events', async (t) => {
  const page = await open(t, '');
  const outcome = await page.evaluate(async () => {
    const mount = () => document.body.appendChild(document.createElement('plash-fluid'));
    for (const microtasks of [0, 1, 2, 4, 8, 16]) {
      const early = mount();
      for (let turn = 0; turn < microtasks; turn++) await null;
      early.remove();
      early.remove();
      early.inject({ x: 0, y: 0 });
    }
    let last;
    for (const type of ['ready', 'frame']) {
      last = mount();
      await new Promise((resolve) => last.addEventListener(type, () => resolve(last.remove())));
    }
    while (last.shadowRoot.querySelector('canvas').width) await waitFrames(1);
    const { frames } = await workDuring(5);
    document.body.append(last);
    await last.ready;
    return [frames, errors];
  });
  assert.deepEqual(outcome, [0, []]);
});

test('reset() inside a frame event is safe', async (t) => {
  const page = await open(t, WITH_FALLBACK);
  await page.evaluate(
    () => new Promise((resolve) => fluid.addEventListener('frame', () => resolve(fluid.reset()), { once: true })),
  );
  await runs(page);
  assert.deepEqual(await page.evaluate(() => errors), []);
});

test('a move in the DOM keeps the fluid', async (t) => {
  const page = await open(t, `${tag(PLAIN_INK)}<section></section>`);
  const density = await page.evaluate(async () => {
    fluid.inject({ x: 0.5, y: 0.5 });
    document.querySelector('section').append(fluid);
    await waitFrames(15);
    return (await fluid.sample(0.5, 0.5)).density;
  });
  assert.ok(density > 0.9);
});

test('a small widget still draws after a huge one has grown the memory', async (t) => {
  const page = await open(t, tag(PLAIN_INK, 'style="width:100px"'), { before: spyOnWasm });
  const [before] = await memories(page);
  const errors = await page.evaluate(
    async (scene) => {
      const huge = Object.assign(document.createElement('plash-fluid'), { scene, paused: true });
      document.body.append(huge);
      await huge.ready;
      for (const each of [fluid, huge]) each.inject({ x: 0.5, y: 0.5, radius: 0.2 });
      while (!pixel(0.5, 0.5)[3] || !pixel(0.5, 0.5, huge)[3]) await waitFrames(1);
      return window.errors;
    },
    { ...PLAIN_INK, width: 1920, height: 1080 },
  );
  assert.deepEqual([(await memories(page))[0] > before, errors], [true, []]);
});

for (const [cause, options] of Object.entries({
  'needs WebAssembly,': { before: () => delete window.WebAssembly },
  SIMD: { before: () => Object.assign(WebAssembly, { validate: () => false }) },
  "'wasm-unsafe-eval'": { headers: { 'content-security-policy': "default-src 'self'" } },
  'plash-ink.wasm: HTTP status 404': { files: { '/dist/plash-ink.wasm': [404, 'text/plain', ''] } },
})) {
  test(`where it cannot run, the children stay and one error says: ${cause}`, async (t) => {
    const page = await open(t, WITH_FALLBACK, { ...options, wait: false });
    await until(page, () => errors.length);
    const errors = await page.evaluate(async () => {
      fluid.inject({ x: 0.5, y: 0.5 });
      fluid.colors = 'red';
      await waitFrames(5);
      return window.errors;
    });
    assert.equal(errors.length, 1);
    assert.ok(errors[0].includes(cause), errors[0]);
    assert.ok(await showsFallback(page));
    await assert.rejects(
      page.evaluate(() => fluid.stats()),
      (error) => error.message.includes(cause),
    );
  });
}

test('it runs with the wasm served as application/octet-stream, and hides its children', async (t) => {
  const page = await open(t, WITH_FALLBACK, {
    files: { '/dist/plash-ink.wasm': [200, 'application/octet-stream', wasm] },
  });
  await runs(page);
  assert.equal(await showsFallback(page), false);
});

for (const script of [
  '<script type="module" src="/dist/index.js"></script>',
  '<script src="/dist/plash.js"></script>',
]) {
  test(`it runs under a strict CSP with Trusted Types: ${script}`, async (t, thread) => {
    const fetching = script.includes('module') ? "connect-src 'self';" : '';
    const policy = `default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; ${fetching} require-trusted-types-for 'script'; trusted-types 'none'`;
    const svg = '<svg width="50" height="50"><circle r="20" cx="25" cy="25"/></svg>';
    const page = await open(
      t,
      `${svg}<plash-fluid controls obstacles="svg" colors="tomato" quality="low"></plash-fluid>`,
      {
        script,
        headers: { 'content-security-policy': policy },
        before: () =>
          addEventListener(
            'securitypolicyviolation',
            ({ blockedURI, violatedDirective }) => blockedURI.includes('favicon') || errors.push(violatedDirective),
          ),
      },
    );
    await runs(page);
    const [violations, display] = await page.evaluate(() => [errors, getComputedStyle(fluid).display]);
    // Only by trying can a script learn that it may not have a worker.
    const tries = thread === 'worker' ? /^(require-trusted-types-for|(worker|child|script)-src)$/ : /^$/;
    assert.ok(violations.length <= 1 && violations.every((rule) => tries.test(rule)), `${violations}`);
    assert.equal(display, 'block');
  });
}

test('a trap gives each widget of that engine one error, and reset() brings it back', async (t) => {
  const page = await open(t, WITH_FALLBACK + tag(PLAIN_INK, 'paused'), { before: spyOnWasm });
  await page.evaluate(() => Object.assign(shared, { trap: true }) && null);
  await until(page, () => errors.length);
  await page.evaluate(() => waitFrames(5));
  const errors = await page.evaluate(() => window.errors);
  assert.deepEqual(
    errors.map((message) => /crashed/.test(message)),
    [true, true],
  );
  assert.ok(await showsFallback(page));
  await page.evaluate(() => {
    shared.trap = false;
    fluid.reset();
  });
  await runs(page);
  assert.deepEqual(await page.evaluate(() => [errors.length, Object.keys(told).length]), [2, 2]);
});

test('properties set before the upgrade count, and a second copy of the script is harmless', async (t) => {
  const page = await open(t, '<plash-fluid></plash-fluid>', { script: '', wait: false });
  const result = await page.evaluate(async (scene) => {
    Object.assign(fluid, { scene, paused: true, colors: ['red', 'rgb(0, 0, 255)'] });
    await importModule('/dist/index.js');
    await importModule('/dist/plash.js');
    const { engine, options } = await fluid.getScene();
    return [engine, options.colors, fluid.hasAttribute('paused')];
  }, SIMPLE_WATER);
  assert.deepEqual(result, ['water', ['#ff0000', '#0000ff'], true]);
});
