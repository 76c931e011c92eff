// Flood, clear, burst, dissolve and reform, and what else a page's ordinary jobs need of ink.
import assert from 'node:assert/strict';
import { createSimulation, scenes } from '../../../dist/core.js';
import { moves, PLAIN_INK, SIMPLE_WATER, tag, until } from '../../support/element.mjs';
import { addPictureHelpers as before } from '../../support/pictures.mjs';
import { open, test, testWorkerInChromium } from '../../support/suite.mjs';

const BOX = 'width:240px;height:135px';
const SMALL = `style="${BOX}"`;
const REDUCED = { before, reducedMotion: 'reduce' };
const LOGO =
  '<svg width="240" height="135"><circle cx="80" cy="70" r="40" fill="#c20"/><path d="M140 30h70v80z"/></svg>';
const buttonShows = (page) => page.evaluate(() => !fluid.shadowRoot.querySelector('button').hidden);

test('flood covers every pixel until clear, and a dissolved picture stays away until reform', async (t) => {
  const attributes = `${SMALL} picture="svg" restore="9" colors="#0000ff80"`;
  const page = await open(t, `<plash-fluid ${attributes}>${LOGO}</plash-fluid>`, { before });
  const facts = await page.evaluate(async () => {
    const [original, quick] = [picture(), { duration: 0.1 }];
    const aWhileLater = () => fluid.step(0.3) ?? fluid.toBlob();
    await fluid.dissolve(quick);
    await aWhileLater();
    const dissolved = alphas();
    await fluid.reform(quick);
    const reformed = gap(picture(), original) <= 1;
    fluid.configure({ densityFade: 9, opacity: 0.3 });
    await fluid.flood({ from: document.querySelector('circle'), ...quick });
    const flooded = alphas();
    await aWhileLater();
    const held = [...alphas(), ...pixel(0.3, 0.5)];
    await fluid.clear(quick);
    return { original: alphas(original), dissolved, reformed, flooded, held, cleared: alphas() };
  });
  const held = [255, 255, 0, 0, 255, 255];
  assert.deepEqual(facts, {
    original: [0, 255],
    dissolved: [0, 0],
    reformed: true,
    flooded: [255, 255],
    held,
    cleared: [0, 0],
  });
});

testWorkerInChromium('effects end on time: in sight, paused, off screen and in a hidden tab', async (t) => {
  const wall = { type: 'wall', x: 0.5, y: 0.5, radius: 0.2, color: 'transparent' };
  const scene = { ...scenes.smoke, objects: [...scenes.smoke.objects, wall] };
  const page = await open(t, tag(scene, SMALL), { before });
  const results = await page.evaluate(async () => {
    const timed = async (name) => {
      let late = Infinity;
      // Another program may hold this one up, but hardly three times running.
      for (let tries = 0; tries < 3 && Math.abs(late) > 100; tries++) {
        const start = performance.now();
        await fluid[name]({ duration: 0.15 });
        late = performance.now() - start - (document.hidden ? 0 : 150);
      }
      return [Math.abs(late) <= 100, ...alphas()];
    };
    const results = [];
    for (const change of [
      () => {},
      () => fluid.pause(),
      () => fluid.play() ?? fluid.style.setProperty('margin-top', '200vh'),
      () => Object.defineProperty(document, 'hidden', { value: true }),
    ]) {
      change();
      results.push([...(await timed('flood')), ...(await timed('clear'))]);
    }
    return results;
  });
  assert.deepEqual(results, Array(4).fill([true, 255, 255, true, 0, 0]));
});

testWorkerInChromium('an effect that interrupts settles the other, and a bad one is refused by name', async (t) => {
  const page = await open(t, tag(PLAIN_INK, SMALL) + tag(SIMPLE_WATER, `${SMALL} paused`), { before });
  const [settled, refusals] = await page.evaluate(async () => {
    const flood = fluid.flood({ duration: 60 });
    await Promise.all([flood, fluid.flood({ duration: 0 })]);
    const refusals = [
      fluid.flood({ from: 'above' }),
      fluid.flood({ duration: -1 }),
      fluid.clear({ duration: '1' }),
      fluid.dissolve({ time: 1 }),
      fluid.reform(1),
      fluid.burst({ x: 0.5 }),
      fluid.burst({ x: 0.5, y: 0.5 }, { radius: 0 }),
      fluid.nextElementSibling.flood(),
    ].map((promise) => promise.catch(String));
    const settled = [await Promise.all(refusals), alphas()];
    // Nor does leaving the page strand one.
    const clear = fluid.clear({ duration: 0.2 });
    fluid.remove();
    await clear;
    return settled.reverse();
  });
  assert.deepEqual(settled, [255, 255]);
  [
    /^RangeError: flood's from must be "top", .* but is "above"/,
    /^RangeError: flood's duration must be a number from 0 to 60/,
    /^TypeError: clear's duration/,
    /^TypeError: dissolve has no option "time"/,
    /^TypeError: the options of reform must be an object/,
    /^TypeError: burst's from must be an element/,
    /^RangeError: burst's radius/,
    /^TypeError: flood needs the engine "ink"/,
  ].forEach((pattern, index) => {
    assert.match(refusals[index], pattern);
  });
});

testWorkerInChromium(
  "a burst flies out on every side of an element's outline, about as far as its radius",
  async (t) => {
    const button = '<button style="position:absolute;left:160px;top:130px;width:80px;height:40px"></button>';
    const page = await open(t, `<plash-fluid scene="trail" style="width:400px;height:300px"></plash-fluid>${button}`);
    const inks = await page.evaluate(async () => {
      await fluid.burst(document.querySelector('button'), { radius: 0.2 });
      const { width, data } = await fluid.field('density');
      const inks = { inside: 0, far: 0 };
      for (const [at, ink] of data.entries()) {
        const [x, y] = [(at % width) - 200, Math.floor(at / width) - 150];
        const out = Math.hypot(Math.max(Math.abs(x) - 40, 0), Math.max(Math.abs(y) - 20, 0));
        const where = out > 100 ? 'far' : Math.hypot(x, y) < 10 ? 'inside' : out > 25 ? `${x > 0} ${y > 0}` : 'near';
        inks[where] = (inks[where] ?? 0) + Number(ink > 0.1);
      }
      return inks;
    });
    const { inside, far, near: _, ...quarters } = inks;
    assert.ok(
      inside + far === 0 && Object.values(quarters).filter((ink) => ink > 150).length === 4,
      JSON.stringify(inks),
    );
  },
);

testWorkerInChromium(
  'wash opens as the core warms it up, and its ink follows the theme but not `colors`',
  async (t) => {
    const theme = '<style>body{--a:#f00;--b:#f80}.dark{--a:#00f;--b:#08f}</style>';
    const scene = { ...scenes.wash, seed: 5, width: 160, height: 90 };
    const page = await open(t, theme + tag(scene, `${SMALL} paused colors="var(--a), var(--b)"`), { before });
    const core = await createSimulation({ ...scene, options: { ...scene.options, colors: ['#f00', '#f80'] } });
    const facts = await page.evaluate(async () => {
      const inked = (test) =>
        picture().filter((alpha, at, data) => at % 4 === 3 && alpha > 8 && test(data[at - 3], data[at - 1])).length;
      const [ink, { warmup }, warm] = [
        [...(await fluid.field('color')).data],
        await fluid.getScene(),
        inked((red) => red > 200),
      ];
      document.body.className = 'dark';
      await sleep(500);
      const [old, cool] = [inked((red) => red > 30), inked((_, blue) => blue > 200)];
      fluid.colors = '#0f0';
      await waitFrames(3);
      return {
        ink,
        warmup,
        old,
        isWhole: warm > 5000 && Math.abs(cool / warm - 1) < 0.01,
        isKept: inked((_, blue) => blue > 200) === cool,
      };
    });
    assert.deepEqual(facts, {
      ink: [...core.field('color').data],
      warmup: scene.warmup,
      old: 0,
      isWhole: true,
      isKept: true,
    });
  },
);

testWorkerInChromium('a trail is an unbroken ribbon, which keeps off what pointer-ignore names', async (t) => {
  const place = 'position:absolute;width:120px;height:60px;margin:0;left:300px';
  const page = await open(
    t,
    `<input style="${place};top:200px"><p style="${place};top:340px;width:400px;font-size:40px">Words to select</p>
    <plash-fluid scene="trail" pointer="page" pointer-ignore="input" quality="low" options='{"densityFade":0.01}'
      style="position:fixed;inset:0"></plash-fluid>`,
  );
  const thickest = (left, top, right, bottom) =>
    page.evaluate(
      async ([left, top, right, bottom]) => {
        await waitFrames(8);
        const { width, data } = await fluid.field('density');
        const [columns, scale] = [[], width / innerWidth];
        for (let x = Math.ceil(left * scale); x < right * scale; x++) {
          let most = 0;
          for (let y = Math.ceil(top * scale); y < bottom * scale; y++) most = Math.max(most, data[y * width + x]);
          columns.push(most);
        }
        return [Math.min(...columns), Math.max(...columns)];
      },
      [left, top, right, bottom],
    );
  await page.mouse.move(10, 80);
  await page.mouse.move(790, 80, { steps: 20 });
  const [thinnest] = await thickest(250, 20, 700, 140);
  assert.ok(thinnest > 0.2, `${thinnest}`);
  await page.mouse.click(360, 230);
  await page.evaluate(() => fluid.inject({ x: 0.45, y: 0.5, radius: 0.1 }));
  assert.ok((await thickest(305, 205, 415, 255))[1] < 0.02);
  await page.mouse.move(302, 365);
  await page.mouse.down();
  await page.mouse.move(600, 365, { steps: 6 });
  assert.match(await page.evaluate(() => `${getSelection()}`), /Words to/);
  assert.ok((await thickest(310, 345, 540, 380))[1] < 0.02);
  assert.deepEqual(await page.evaluate(async () => (await fluid.getScene()).objects), []);
});

testWorkerInChromium('under reduced motion effects jump to their end, and nothing is left frozen', async (t) => {
  const page = await open(t, `<plash-fluid scene="trail" pointer="page" ${SMALL}><p>Child</p></plash-fluid>`, REDUCED);
  assert.equal(await buttonShows(page), false);
  const seen = await page.evaluate(async () => {
    const seen = [];
    for (const name of ['flood', 'clear']) seen.push(await fluid[name]({ duration: 60 }).then(() => alphas()));
    await fluid.burst({ x: 0.5, y: 0.5 });
    return [...seen, await total('density')];
  });
  assert.deepEqual(seen, [[255, 255], [0, 0], 0]);

  assert.ok(await page.evaluate(() => fluid.inject({ x: 0.5, y: 0.5 }) ?? total('density')));
  await until(page, async () => !(await total('density')));

  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await page.evaluate(() => fluid.configure({ densityFade: 0.01 }) ?? fluid.inject({ x: 0.5, y: 0.5, radius: 0.3 }));
  await until(page, () => !fluid.paused && alphas()[1] > 200);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await until(page, () => alphas()[1] === 0);

  await page.evaluate(() => Object.assign(fluid, { scene: 'smoke' }).ready);
  assert.equal(await buttonShows(page), true);
  await page.evaluate(() => fluid.setAttribute('reduced-motion', 'hide'));
  const shown = () => Promise.all(['p', 'canvas', 'button'].map((part) => page.locator(part).isVisible()));
  assert.deepEqual(await shown(), [true, false, false]);
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await moves(page);
  assert.deepEqual(await shown(), [false, true, false]);
});

testWorkerInChromium(
  'keep-alive keeps the fluid out of the page, until the attribute or the element goes',
  async (t, thread) => {
    const page = await open(t, tag(PLAIN_INK, `${SMALL} keep-alive`), { before });
    const facts = await page.evaluate(async () => {
      const element = fluid;
      element.inject({ x: 0.5, y: 0.5, radius: 0.2 });
      const poured = await total('density');
      const away = async (meanwhile) => {
        element.remove();
        await sleep(150);
        meanwhile();
        document.body.append(element);
        return (await total('density')) / poured;
      };
      const kept = await away(() => element.setAttribute('background', 'lime'));
      for (let frames = 0; frames < 60 && !pixel(0, 0)[3]; frames++) await waitFrames(1);
      return [kept, pixel(0, 0), await away(() => element.removeAttribute('keep-alive')), errors];
    });
    assert.deepEqual(facts, [1, [0, 255, 0, 255], 0, []]);

    await page.evaluate(async () => {
      window.weak = new WeakRef(Object.assign(fluid, { keepAlive: true }));
      for (const worker of workers) {
        const { postMessage } = worker;
        worker.postMessage = (batch) => {
          window.freed ||= batch.calls[0][0] === 'destroy';
          postMessage.call(worker, batch);
        };
      }
      fluid.remove();
      await sleep(150);
    });
    for (let tries = 0; tries < 5 && (await page.evaluate(() => Boolean(weak.deref()))); tries++)
      await page.requestGC();
    assert.equal(await page.evaluate(() => Boolean(weak.deref())), false);
    if (thread === 'worker') await until(page, () => window.freed);
  },
);
