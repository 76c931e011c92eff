// Which thread runs the fluid, and what the worker adds: heavy work that blocks nothing, and can be left.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createSimulation } from '../../../dist/core.js';
import { moves, PLAIN_INK, SIMPLE_WATER, tag, until } from '../../support/element.mjs';
import { besideTheFluid, open, test, testWorker, testWorkerInChromium } from '../../support/suite.mjs';

const SMALL = { ...PLAIN_INK, width: 96, height: 54 };
const FLOWING = { ...SMALL, objects: [{ type: 'source', x: 0.1, y: 0.1, radius: 0.03 }] };
/** Each step takes many seconds. */
const HEAVY = {
  engine: 'textbook',
  options: { size: 512, iterations: 1000 },
  objects: [{ type: 'source', x: 0.5, y: 0.5 }],
};
/** The worker never gets past an edit of the object `hang`. */
const hangOnEdit = besideTheFluid(() =>
  addEventListener('message', ({ data }) => {
    while (data.calls?.some(([name, id]) => name === 'edit' && id === 'hang'));
  }),
);
const policy = (rules) => ({ 'content-security-policy': `script-src 'self' 'wasm-unsafe-eval'; ${rules}` });
const threadOf = (page) => page.evaluate(async () => (await fluid.stats()).thread);
const running = (page) => page.evaluate(() => workers.filter(({ ended }) => !ended).length);

test('stats() names the thread, and one worker serves the page', async (t, thread) => {
  const page = await open(t, tag(FLOWING).repeat(3));
  await moves(page);
  assert.deepEqual([await threadOf(page), await running(page)], [thread, thread === 'worker' ? 1 : 0]);
});

testWorker('`thread` chooses, and a change of thread restarts it there', async (t) => {
  const page = await open(t, tag(SMALL, 'thread="main" paused'));
  assert.deepEqual([await threadOf(page), await running(page)], ['main', 0]);
  const seen = await page.evaluate(async () => {
    const seen = [];
    for (const thread of ['worker', 'auto', 'main', undefined]) {
      fluid.step(0.5);
      fluid.thread = thread;
      seen.push(await fluid.stats().then(({ thread, time }) => [thread, time]));
    }
    return seen;
  });
  assert.deepEqual(seen, [
    ['worker', 0],
    ['worker', 0.5],
    ['main', 0],
    ['worker', 0],
  ]);
});

test('each engine gives the bytes that the core gives in Node', async (t) => {
  const play = (target) => {
    target.inject({ x: 0.4, y: 0.4, vx: 1, vy: 0.3, radius: 0.1 });
    target.step(0.1);
    target.configure({ speed: 2, colors: ['#123456'] });
    target.inject({ x: 0.6, y: 0.3, color: '#ff000080' });
    target.step(1.35);
  };
  const page = await open(t, tag(SMALL, 'paused'));
  for (const engine of ['ink', 'liquid', 'liquid3d', 'ripples', 'textbook', 'water', 'water3d']) {
    const scene = { engine, width: 48, height: 32, seed: 3, options: {} };
    const simulation = await createSimulation(scene);
    play(simulation);
    await page.evaluate((scene) => Object.assign(fluid, { scene }).ready, scene);
    await page.evaluate(`(${play})(fluid)`);
    const { save, differing } = await page.evaluate(
      async (pixels) => {
        await fluid.toBlob();
        const context = Object.assign(document.createElement('canvas'), { width: 48, height: 32 }).getContext('2d');
        context.putImageData(new ImageData(Uint8ClampedArray.from(pixels), 48), 0, 0);
        const [wanted, shown] = [context, fluid.shadowRoot.querySelector('canvas').getContext('2d')].map(
          (each) => each.getImageData(0, 0, 48, 32).data,
        );
        return {
          save: `${await fluid.save()}`,
          differing: shown.filter((byte, index) => byte !== wanted[index]).length,
        };
      },
      [...simulation.render()],
    );
    assert.deepEqual([save === `${simulation.save()}`, differing], [true, 0], engine);
    simulation.destroy();
  }
});

test('a bad call throws at once, as the core does, and changes nothing', async (t) => {
  const mistakes = (target) => {
    const circle = {};
    circle.circle = circle;
    return [
      () => target.inject({ x: 0.5 }),
      () => target.inject({ x: 0.5, y: 0.5, radius: -1 }),
      () => target.configure({ vorticty: 1 }),
      () => target.configure(circle),
      () => target.edit('post', { type: 'wall', x: () => 1 }),
      () => target.edit('post', { x: 0.5 }),
      () => target.edit('post'),
      () => target.setField('density', [1, 2]),
      () => target.setField('density', new Float32Array(96 * 54).fill(Number.NaN)),
      () => target.setField('densty', []),
      () => target.step(11),
      () => target.step('1'),
    ].map((call) => {
      try {
        return call() ?? 'accepted';
      } catch (error) {
        return `${[error.constructor.name, error.message]}`;
      }
    });
  };
  const questions = (target) =>
    Promise.all(
      [
        ['sample', () => 1, 0],
        ['sample', 1e9, 0],
        ['press', null, 0],
        ['field', 'nothing'],
        ['field', Symbol('x')],
      ].map(async ([name, ...values]) => {
        try {
          return await target[name](...values);
        } catch (error) {
          return `${[error.constructor.name, error.message, error.path]}`;
        }
      }),
    );
  const simulation = await createSimulation(SMALL);
  const page = await open(t, tag(SMALL, 'paused'));
  assert.ok(!mistakes(simulation).includes('accepted'));
  assert.deepEqual(await page.evaluate(`(${mistakes})(fluid)`), mistakes(simulation));
  assert.deepEqual(await page.evaluate(`(${questions})(fluid)`), await questions(simulation));
  assert.deepEqual(await page.evaluate(async () => [`${await fluid.save()}`, errors]), [`${simulation.save()}`, []]);
  simulation.destroy();
});

test("a call takes what it was given at the time, even through a framework's proxy", async (t) => {
  const page = await open(t, tag(SMALL, 'paused'));
  const found = await page.evaluate(async () => {
    const [points, ink] = [
      new Proxy(
        [
          [0.1, 0.1],
          [0.2, 0.1],
        ],
        {},
      ),
      new Float32Array(96 * 54).fill(0.5),
    ];
    fluid.edit('line', new Proxy({ type: 'wall', shape: 'line', points }, {}));
    fluid.setField('density', ink);
    points[0][0] = ink.fill(0)[0];
    return [
      (await fluid.getScene()).objects[0].points[0],
      (await fluid.sample(0.5, 0.5)).density.toFixed(2),
      ink.length,
    ];
  });
  assert.deepEqual(found, [[0.1, 0.1], '0.50', 96 * 54]);
});

test('what is asked just before a restart is answered by the scene that it was asked of', async (t) => {
  const page = await open(t, tag(SMALL, 'paused'));
  const found = await page.evaluate(async (scene) => {
    fluid.step(0.5);
    const asked = [fluid.stats(), fluid.toBlob().then(createImageBitmap), fluid.save()];
    fluid.scene = scene;
    const [{ time }, { width }, save] = await Promise.all(asked);
    await fluid.load(save);
    return [time, width, (await fluid.getScene()).engine];
  }, SIMPLE_WATER);
  assert.deepEqual(found, [0.5, 96, 'ink']);
});

for (const [cause, options] of Object.entries({
  'a policy forbids it': { headers: policy("worker-src 'none'") },
  'its constructor throws': { before: () => Object.assign(window, { Worker: Symbol }) },
  'its script throws': { before: besideTheFluid(() => self.nothing.at(0)) },
  'it cannot draw': { before: besideTheFluid(() => delete self.OffscreenCanvas) },
  'its file is missing': {
    script: `<script type="module">import { setWorkerSource } from '/dist/index.js'; setWorkerSource('missing.js')</script>`,
    files: { '/missing.js': [404, 'text/plain', ''] },
  },
})) {
  testWorker(`where ${cause}, auto runs on the main thread quietly, and thread="worker" gives one error`, async (t) => {
    const page = await open(t, '', options);
    const found = await page.evaluate(async (scene) => {
      await importModule('/dist/index.js');
      await waitFrames(2);
      const mount = (thread) =>
        document.body.appendChild(Object.assign(document.createElement('plash-fluid'), { scene, thread }));
      const { thread } = await mount('auto').stats();
      const quiet = [...errors];
      const insisting = mount('worker');
      await insisting.ready.catch(() => {});
      insisting.thread = 'auto';
      return [thread, quiet, (await insisting.stats()).thread, errors.length, errors[0]];
    }, SMALL);
    assert.match(found.pop(), /could not start its worker/);
    assert.deepEqual(found, ['main', [], 'main', 1]);
  });
}

testWorker('while a worker is stuck, a new element gets another, or else the main thread', async (t) => {
  const page = await open(t, tag(SMALL, 'paused'), { before: hangOnEdit, spoilsWebKit: true });
  const found = await page.evaluate(async (scene) => {
    const mount = () => document.body.appendChild(Object.assign(document.createElement('plash-fluid'), { scene }));
    fluid.edit('hang', null);
    await new Promise((resolve) => setTimeout(resolve, 2000));
    const second = mount();
    const threads = [(await second.stats()).thread];
    second.edit('hang', null);
    await new Promise((resolve) => setTimeout(resolve, 2000));
    window.Worker = Symbol;
    return [...threads, (await mount().stats()).thread, workers.length, errors];
  }, SMALL);
  assert.deepEqual(found, ['worker', 'main', 2, []]);
});

testWorker('setWorkerSource serves a page that allows only its own workers', async (t) => {
  const files = {
    '/own/worker.js': [200, 'text/javascript', readFileSync(new URL('../../../dist/worker.js', import.meta.url))],
    '/setup.js': [200, 'text/javascript', "Plash.setWorkerSource('/own/worker.js')"],
  };
  const script = '<script src="/dist/plash.js"></script><script src="/setup.js"></script>';
  const before = () => addEventListener('securitypolicyviolation', (event) => errors.push(event.violatedDirective));
  const page = await open(t, tag(FLOWING), { script, files, before, headers: policy("worker-src 'self'") });
  await moves(page);
  assert.deepEqual([await threadOf(page), await page.evaluate(() => errors)], ['worker', []]);
});

/** Runs in the page: the display's frames in half a second, and whether the worker answered a question meanwhile. */
async function whileBusy(element) {
  let [frames, answered] = [0, false];
  element.stats().then(
    () => (answered = true),
    () => {},
  );
  for (const end = performance.now() + 500; frames < 5 || performance.now() < end; frames++) {
    await new Promise(requestAnimationFrame);
  }
  return !answered;
}

for (const [work, scene, attributes, start] of [
  ['a heavy scene', HEAVY, '', ''],
  [
    'a long step',
    {
      engine: 'ink',
      width: 1024,
      height: 576,
      options: { speed: 10 },
      objects: [{ type: 'source', x: 0.5, y: 0.9, vy: -1 }],
    },
    'paused',
    'fluid.step(10)',
  ],
]) {
  testWorker(`${work} leaves the page free, and ends with a new scene or with the element`, async (t) => {
    const page = await open(t, tag(scene, attributes));
    const isBusy = () =>
      page.evaluate(
        `(async () => { ${start}; await new Promise((go) => setTimeout(go, 200)); return (${whileBusy})(fluid); })()`,
      );
    assert.ok(await isBusy());
    await page.evaluate((scene) => Object.assign(fluid, { scene }).ready, SMALL);
    await page.evaluate(() => answered());
    await page.evaluate((scene) => Object.assign(fluid, { scene }).ready, scene);
    assert.ok(await isBusy());
    await page.evaluate(() => fluid.remove());
    await until(page, () => workers.every(({ ended }) => ended));
    assert.deepEqual(await page.evaluate(() => errors), []);
  });
}

testWorker('beside a heavy scene the others run on, with their fluid and their calls', async (t) => {
  const neighbours = tag(FLOWING, 'style="width:96px"') + tag(SMALL, 'id="still" paused style="width:96px"');
  // Here every engine is in one wasm, and so in one worker.
  const page = await open(t, neighbours, { script: '<script src="/dist/plash.js"></script>' });
  const simulation = await createSimulation(SMALL);
  const splats = [0.3, 0.7].map((x) => ({ x, y: 0.5, radius: 0.1, vx: 0.1 }));
  for (const splat of splats) simulation.inject(splat);
  const [save, time] = await page.evaluate(
    async ([scene, splats]) => {
      for (const each of [fluid, still]) each.inject({ ...splats[0], ...(each === fluid && { vx: 0 }) });
      window.heavy = document.body.appendChild(Object.assign(document.createElement('plash-fluid'), { scene }));
      await heavy.ready;
      await new Promise((resolve) => setTimeout(resolve, 500));
      still.inject(splats[1]);
      return [`${await still.save()}`, (await fluid.stats()).time];
    },
    [HEAVY, splats],
  );
  assert.ok(save === `${simulation.save()}`);
  simulation.destroy();
  await until(page, async (time) => (await fluid.stats()).time > time + 0.2, time);
  assert.ok((await page.evaluate(() => fluid.sample(0.3, 0.5))).density > 0.9);
  await page.evaluate(() => heavy.remove());
  await page.evaluate(() => waitFrames(2));
  assert.deepEqual(await page.evaluate(() => [workers.length, errors]), [1, []]);
});

testWorker(
  'behind work that cannot be sliced, the others wait for as long as it takes, and lose nothing',
  async (t) => {
    // As silent as a worker that is paused in a debugger.
    const before = besideTheFluid(() =>
      addEventListener('message', ({ data }) => {
        const isSlow = data.calls?.some(([name, id]) => name === 'edit' && id === 'slow');
        for (const end = performance.now() + 4000; isSlow && performance.now() < end; );
      }),
    );
    const page = await open(t, tag(SMALL, 'paused') + tag(SMALL, 'id="culprit" paused'), { before });
    const found = await page.evaluate(async () => {
      fluid.inject({ x: 0.5, y: 0.5, radius: 0.2 });
      fluid.edit('first', { type: 'wall', x: 0.2, y: 0.2 });
      await fluid.stats();
      culprit.edit('slow', null);
      await null;
      fluid.edit('second', { type: 'wall', x: 0.7, y: 0.7 });
      culprit.remove();
      const ids = (await fluid.getScene()).objects.map(({ id }) => id);
      return [ids, (await fluid.sample(0.5, 0.5)).density > 0.9, errors, workers.length];
    });
    assert.deepEqual(found, [['first', 'second'], true, [], 1]);
  },
);

testWorker('a worker that hangs ends with its last element', async (t) => {
  const page = await open(t, tag(SMALL, 'paused'), { before: hangOnEdit, spoilsWebKit: true });
  await page.evaluate(() => fluid.edit('hang', null) ?? fluid.remove());
  await until(page, () => workers[0].ended);
});

for (const death of ['throws', 'vanishes']) {
  testWorker(`a worker that ${death} gives one error, and reset() recovers`, async (t) => {
    const before = besideTheFluid(() =>
      addEventListener('message', (event) => {
        if (!shared.death) return;
        event.stopImmediatePropagation();
        if (shared.death === 'throws') throw new Error('struck down');
        close();
      }),
    );
    const page = await open(t, tag(FLOWING), { before });
    await moves(page);
    await page.evaluate((death) => Object.assign(shared, { death }), death);
    await until(page, () => errors.length);
    await assert.rejects(
      page.evaluate(() => fluid.stats()),
      /worker has stopped/,
    );
    await page.evaluate(() => Object.assign(shared, { death: '' }) && fluid.reset());
    await moves(page);
    assert.deepEqual([await threadOf(page), await page.evaluate(() => errors.length)], ['worker', 1]);
  });
}

testWorker('one frame is in flight, however slow, so a stroke goes out with the next', async (t) => {
  const before = besideTheFluid(() =>
    addEventListener('message', () => {
      for (const end = performance.now() + 60; performance.now() < end; );
    }),
  );
  const page = await open(t, tag(FLOWING), { before });
  await moves(page);
  const [most, frames] = await page.evaluate(async () => {
    const [worker] = workers;
    const frame = () => new Promise((resolve) => fluid.addEventListener('frame', resolve, { once: true }));
    const { postMessage } = worker;
    let [away, most, frames] = [0, 0, 0];
    await frame();
    worker.postMessage = (message) => {
      most = Math.max(most, ++away);
      postMessage.call(worker, message);
    };
    fluid.addEventListener('frame', () => away--);
    for (let count = 0; count < 4; count++) await frame();
    const { left, top, width, height } = fluid.getBoundingClientRect();
    fluid.dispatchEvent(new PointerEvent('pointerdown', { clientX: left + width * 0.7, clientY: top + height / 2 }));
    const seen = most;
    for (; !pixel(0.7, 0.5)[3]; frames++) await frame();
    return [seen, frames];
  });
  assert.ok(most <= 1 && frames <= 2, `${[most, frames]}`);
});

testWorkerInChromium('the worker goes when the last element has gone', async (t) => {
  const page = await open(t, tag(FLOWING));
  const [worker] = page.workers();
  await Promise.all([worker.waitForEvent('close'), page.evaluate(() => fluid.remove())]);
  await page.evaluate(() => document.body.append(document.createElement('plash-fluid')));
  assert.deepEqual([await threadOf(page), page.workers().length], ['worker', 1]);
});
