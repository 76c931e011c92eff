// What the element must not lose, leak or leave hanging: its fluid, the page's data, a recording and a promise.
import assert from 'node:assert/strict';
import { loadSimulation } from '../../../dist/core.js';
import { PLAIN_INK, tag, until } from '../../support/element.mjs';
import { open, test, testInChromium, testWorkerInChromium } from '../../support/suite.mjs';

testWorkerInChromium('a phone that is turned and turned back loses no water', async (t) => {
  const page = await open(t, '<plash-fluid scene="water" paused style="height:100vh"></plash-fluid>', {
    viewport: { width: 360, height: 640 },
  });
  const count = () => page.evaluate(() => fluid.stats().then(({ particles, lost }) => [particles, lost]));
  const first = await count();
  const drawn = await page.evaluate(() => total('water'));
  for (const [width, height] of [
    [640, 360],
    [360, 120],
    [360, 640],
  ]) {
    await page.setViewportSize({ width, height });
    await until(page, async (height) => (await fluid.stats()).height === height, height);
    assert.deepEqual(await count(), first);
  }
  assert.equal(await page.evaluate(() => total('water')), drawn);
});

testInChromium('a save leaves out all that was read from the page, and that is read again after load', async (t) => {
  const children =
    '<canvas width="8" height="8"></canvas><p style="position:absolute;top:0;margin:0;width:20px;height:20px;background:red"></p>';
  const page = await open(
    t,
    `<plash-fluid scene="reveal" backdrop="canvas" picture="p" obstacles="h1" paused style="width:160px">${children}</plash-fluid>
    <h1 style="position:absolute;top:50px;left:100px;margin:0;width:30px;height:30px"></h1>`,
    {
      before: () =>
        addEventListener('DOMContentLoaded', () =>
          document.querySelector('canvas').getContext('2d').fillRect(0, 0, 8, 8),
        ),
    },
  );
  await until(page, () => total('backdrop'));
  const saved = async () => {
    const copy = await loadSimulation(Uint8Array.from(await page.evaluate(async () => [...(await fluid.save())])));
    const holds = ['backdrop', 'walls', 'density'].map((name) => copy.field(name).data.some(Boolean));
    return [...holds, copy.scene().objects.length];
  };
  assert.deepEqual(await saved(), [false, false, true, 0]);
  const again = await page.evaluate(async () => {
    await fluid.load(await fluid.save());
    return [(await total('backdrop')) > 0, (await total('walls')) > 0, (await fluid.getScene()).objects];
  });
  assert.deepEqual(again, [true, true, []]);
  // One that a script has set is the scene's own.
  await page.evaluate(async () => {
    fluid.backdrop = null;
    fluid.setField('backdrop', (await fluid.field('backdrop')).data.fill(255));
  });
  assert.equal((await saved())[0], true);
});

/** Runs in the page. The sizes that a stream's frames have while `change` goes on. */
async function sizesDuring(change) {
  const video = Object.assign(document.createElement('video'), { muted: true, srcObject: fluid.captureStream() });
  const sizes = new Set();
  const frames = async (count) => {
    while (count--)
      await new Promise((next) =>
        video.requestVideoFrameCallback((_, { width, height }) => next(sizes.add(`${[width, height]}`))),
      );
  };
  await Promise.all([video.play(), frames(2)]);
  await change(() => frames(10));
  return [...sizes];
}

testInChromium('a stream keeps one size through a resize, another quality and another scene', async (t) => {
  const page = await open(t, tag(PLAIN_INK, 'background="red" style="width:640px;height:360px"'));
  const change = async (wait) => {
    for (const step of [
      () => fluid.style.setProperty('width', '200px'),
      () => fluid.setAttribute('quality', 'low'),
      () => fluid.setAttribute('scene', 'textbook'),
    ]) {
      step();
      await wait();
    }
  };
  assert.deepEqual(await page.evaluate(`(${sizesDuring})(${change})`), ['640,360']);
});

testWorkerInChromium('a liquid at rest is exported at the size that it has in motion', async (t) => {
  const body = `<plash-fluid level="0.5" options='{"resolution":16}' style="width:800px;height:450px"></plash-fluid>`;
  for (const take of [
    `(${sizesDuring})(() => {}).then(([size]) => size)`,
    '[fluid.canvas.width, fluid.canvas.height].join()',
  ]) {
    const page = await open(t, body, { deviceScaleFactor: 3 });
    await until(page, () => fluid.shadowRoot.querySelector('canvas').width === 2400);
    assert.equal(await page.evaluate(take), '1024,576');
    assert.ok((await page.evaluate(() => pixel(0.5, 0.9)[3])) > 100);
  }
});

test('every promise settles, whatever happens to the element', async (t) => {
  const page = await open(t, `${tag(PLAIN_INK, 'paused quality="low"')}<iframe></iframe>`);
  const outcomes = await page.evaluate(async () => {
    const bytes = await fluid.save();
    const ask = (each) =>
      Promise.allSettled([
        ...['stats', 'save', 'bodies', 'toBlob', 'getScene'].map((name) => each[name]()),
        ...[each.field('density'), each.sample(0, 0), each.press(0, 0), each.load(bytes), each.ready],
      ]).then((all) => `${[...new Set(all.map(({ reason }) => reason?.name ?? 'answered'))]}`);
    const make = (parent) => {
      const each = Object.assign(document.createElement('plash-fluid'), { quality: 'low', paused: true });
      parent?.append(each);
      return each;
    };
    const [removed, never, late, framed, moved] = [
      document.body,
      null,
      null,
      frames[0].document.body,
      document.body,
    ].map(make);
    const asked = [removed, never, late, framed, moved].map(ask);
    const effects = [removed, never].map((each) => each.flood({ duration: 0.1 }));
    for (const each of [removed, moved, document.querySelector('iframe')]) each.remove();
    await new Promise((resolve) => setTimeout(resolve));
    document.body.append(moved);
    setTimeout(() => document.body.append(late), 300);
    const all = await Promise.all([...asked, ...effects]);
    document.body.append(removed);
    return [...all.slice(0, 5), (await removed.stats()).width > 0];
  });
  assert.deepEqual(outcomes, ['AbortError', 'AbortError', 'answered', 'AbortError', 'answered', true]);
});

testWorkerInChromium('a worker that is paused in the debugger is not taken for dead', async (t) => {
  const page = await open(t, tag(PLAIN_INK, 'paused quality="low"'));
  const session = await page.context().newCDPSession(page);
  const attached = new Promise((resolve) => session.once('Target.attachedToTarget', resolve));
  await session.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: false, flatten: false });
  const { sessionId } = await attached;
  const tell = (id, method) =>
    session.send('Target.sendMessageToTarget', { sessionId, message: JSON.stringify({ id, method }) });
  await page.evaluate(() => fluid.inject({ x: 0.5, y: 0.5, radius: 0.2 }) ?? fluid.stats());
  await tell(1, 'Debugger.enable');
  await tell(2, 'Debugger.pause');
  const early = await page.evaluate(async () => {
    await waitFrames(0).then(() => new Promise((resolve) => setTimeout(resolve, 200)));
    window.asked = fluid.sample(0.5, 0.5);
    return Promise.race([asked, new Promise((resolve) => setTimeout(resolve, 3800, 'silent'))]);
  });
  await tell(3, 'Debugger.disable');
  assert.deepEqual(
    [early, await page.evaluate(async () => [(await asked).density > 0.9, errors])],
    ['silent', [true, []]],
  );
});
