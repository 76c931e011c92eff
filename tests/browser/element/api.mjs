import assert from 'node:assert/strict';
import { PLAIN_INK, SIMPLE_WATER, tag, until } from '../../support/element.mjs';
import { open, test, testInChromium } from '../../support/suite.mjs';

const optionsOf = (page) => page.evaluate(async () => (await fluid.getScene()).options);
const sizeOf = (page) => page.evaluate(async () => fluid.stats().then(({ width, height }) => [width, height]));
const assertColor = (found, wanted) =>
  assert.ok(
    wanted.every((channel, index) => Math.abs(found[index] - channel) <= 3),
    `${found} is not ${wanted}`,
  );

test('the default scene moves at once, with no input', async (t) => {
  const page = await open(t, '<plash-fluid quality="low"></plash-fluid>');
  await until(page, async () => (await fluid.stats()).time > 0.1);
  const first = await page.evaluate(() => total('density'));
  assert.ok(first > 100);
  await until(page, async (first) => (await total('density')) !== first, first);
});

test('the scene comes from a name, an object, a file or a child, and a change restarts it', async (t) => {
  const files = { '/scene.json': [200, 'application/json', JSON.stringify({ engine: 'water', seed: 7 })] };
  const page = await open(t, tag({ engine: 'textbook' }), { files });
  const engines = await page.evaluate(async () => {
    const seen = [];
    let readies = 0;
    fluid.addEventListener('ready', () => readies++);
    for (const change of [
      () => {},
      () => Object.assign(fluid.firstChild, { text: '{ "engine": "ink" }' }) && waitFrames(1),
      () => fluid.setAttribute('src', 'scene.json'),
      () => Object.assign(fluid, { scene: { engine: 'water3d' } }) && null,
      () => fluid.setAttribute('scene', 'textbook'),
      () => Object.assign(fluid, { scene: undefined }) && null,
    ]) {
      await change();
      seen.push((await fluid.getScene()).engine);
    }
    return [...seen, readies];
  });
  assert.deepEqual(engines, ['textbook', 'ink', 'water', 'water3d', 'textbook', 'water', 5]);
});

test('a scene file loads in UTF-8 or by its byte order mark, and any other is refused by name', async (t) => {
  const scene = { engine: 'textbook', objects: [{ type: 'source', id: 'Café', x: 0.5, y: 0.5 }] };
  const text = JSON.stringify(scene, null, 1).replaceAll('\n', '\r\n');
  const utf16 = (from) => Buffer.from(from, 'utf16le');
  const contents = {
    marked: `\ufeff${text}`,
    little: utf16(`\ufeff${text}`),
    big: utf16(`\ufeff${text}`).swap16(),
    unmarked: utf16(text),
    ansi: Buffer.from(text, 'latin1'),
    loose: `// Mine\n${text}`,
  };
  const files = Object.fromEntries(
    Object.entries(contents).map(([name, body]) => [`/${name}`, [200, 'application/json', body]]),
  );
  const page = await open(t, '<plash-fluid paused quality="low"></plash-fluid>', { files });
  const idIn = (name) =>
    page.evaluate(async (src) => (await Object.assign(fluid, { src }).getScene()).objects[0].id, name);
  for (const name of ['marked', 'little', 'big']) assert.equal(await idIn(name), 'Café', name);
  for (const name of ['ansi', 'unmarked']) await assert.rejects(idIn(name), RegExp(`could not load ${name}: .*UTF-8`));
  await assert.rejects(idIn('loose'), /loose must be JSON/);
});

test('a call that waits for ready keeps what it was given', async (t) => {
  const page = await open(t, '');
  const { options, objects } = await page.evaluate((scene) => {
    const element = Object.assign(document.createElement('plash-fluid'), { scene, paused: true });
    const [wall, options] = [{ type: 'wall', y: 0.5 }, { speed: 2 }];
    for (const x of [0.25, 0.75]) element.edit(`${x}`, Object.assign(wall, { x }));
    element.configure(options);
    options.speed = 3;
    return document.body.appendChild(element).getScene();
  }, PLAIN_INK);
  assert.deepEqual([options.speed, objects.map(({ x }) => x)], [2, [0.25, 0.75]]);
});

test('of two loads at once the later stands, and a reset overtakes both', async (t) => {
  const page = await open(t, tag(PLAIN_INK, 'paused quality="low"'));
  const times = await page.evaluate(async () => {
    const [first, second] = [fluid.step(0.01) ?? (await fluid.save()), fluid.step(0.01) ?? (await fluid.save())];
    await Promise.all([fluid.load(first), fluid.load(second)]);
    const { time } = await fluid.stats();
    await Promise.all([fluid.load(first), fluid.load(second), fluid.reset()]);
    return [time, (await fluid.stats()).time];
  });
  assert.deepEqual(times, [0.02, 0]);
});

test('calls before ready wait for it, in order', async (t) => {
  const page = await open(t, '');
  const result = await page.evaluate(async (scene) => {
    const element = Object.assign(document.createElement('plash-fluid'), { scene, paused: true });
    element.configure({ colors: ['lime'] });
    element.edit('post', { type: 'wall', x: 0.2, y: 0.2, color: 'red' });
    element.inject({ x: 0.5, y: 0.5 });
    const sample = element.sample(0.5, 0.5);
    document.body.append(element);
    return [(await sample).density > 0.9, pixel(0.5, 0.5), pixel(0.2, 0.2)];
  }, PLAIN_INK);
  assert.ok(result[0]);
  assertColor(result[1], [0, 255, 0]);
  assertColor(result[2], [255, 0, 0, 255]);
});

test('options lie over the scene, colors over both, and each lets go live', async (t) => {
  const scene = { engine: 'ink', options: { vorticity: 1, colors: ['#111111'] } };
  const page = await open(
    t,
    tag(scene, `paused colors="#333333" options='{"vorticity":2,"bloom":0,"colors":["#222222"]}'`),
  );
  assert.deepEqual(await optionsOf(page), { vorticity: 2, bloom: 0, colors: ['#333333'] });
  await page.evaluate(() => {
    fluid.step(0.01);
    fluid.configure({ speed: 2 });
    fluid.colors = null;
  });
  assert.deepEqual(await optionsOf(page), { vorticity: 2, bloom: 0, colors: ['#222222'], speed: 2 });
  await page.evaluate(() => fluid.removeAttribute('options'));
  assert.deepEqual(await optionsOf(page), { ...scene.options, speed: 2 });
  assert.equal(await page.evaluate(async () => (await fluid.stats()).time), 0.01);
});

testInChromium('a brand colour is exact, and follows the theme even while paused', async (t) => {
  const css = `<style>:root{--brand:#336699} .warm{--brand:hsl(20 100% 50%)}
    @media (prefers-color-scheme:dark){:root{--brand:color(srgb 1 1 0)}}</style>`;
  const page = await open(t, css + tag(PLAIN_INK, 'paused colors="var(--brand, red)"'));
  const centre = async (hex) => {
    await until(page, async (hex) => (await fluid.getScene()).options.colors[0] === hex, hex);
    return page.evaluate(async () => {
      fluid.setField('density', (await fluid.field('density')).data.fill(0));
      fluid.inject({ x: 0.5, y: 0.5, radius: 0.2 });
      await fluid.toBlob();
      return pixel(0.5, 0.5);
    });
  };
  assertColor(await centre('#336699'), [0x33, 0x66, 0x99, 255]);
  await page.emulateMedia({ colorScheme: 'dark' });
  assertColor(await centre('#ffff00'), [255, 255, 0, 255]);
  await page.evaluate(() => document.body.classList.add('warm'));
  assertColor(await centre('#ff5500'), [255, 0x55, 0, 255]);
});

test("a colour that the page does not define is the scene's, with one error, until the page defines it", async (t) => {
  const scene = {
    engine: 'liquid',
    options: { resolution: 16, colors: ['#111111', '#222222'], wallColor: 'var(--brand)' },
    objects: [{ type: 'wall', x: 0.5, y: 0.5, radius: 0.1, color: 'var(--brand)' }],
  };
  const attributes = 'paused level="50%" colors="var(--first), var(--brand)" background="var(--brand)"';
  const page = await open(t, tag(scene, `${attributes} style="--first:red"`));
  const { colors, background, wallColor } = await optionsOf(page);
  assert.deepEqual([colors, background, wallColor], [['#ff0000', '#222222'], 'transparent', '#76829a']);
  for (const [name, value, expected] of [
    ['--first', 'blue', '#0000ff,#222222'],
    ['--brand', 'lime', '#0000ff,#00ff00'],
    ['--brand', '', '#0000ff,#222222'],
  ]) {
    await page.evaluate((entry) => fluid.style.setProperty(...entry), [name, value]);
    await until(page, async (expected) => `${(await fluid.getScene()).options.colors}` === expected, expected);
  }
  const errors = await page.evaluate(() => window.errors);
  assert.equal(errors.length, 1);
  assert.match(errors[0], /--brand.*does not define/);
});

test('a transparent picture has no haze, before or after, and black ink has no halo', async (t) => {
  const page = await open(t, tag({ engine: 'ink', options: { densityFade: 5 } }, 'paused quality="low"'));
  const [before, inked, after] = await page.evaluate(async () => {
    const look = async () => {
      const image = await createImageBitmap(await fluid.toBlob());
      const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
      context.drawImage(image, 0, 0);
      const { data } = context.getImageData(0, 0, image.width, image.height);
      return {
        covered: data.filter((value, index) => index % 4 === 3 && value).length,
        centre: pixel(0.5, 0.5),
        outside: pixel(0.5, 0.36),
      };
    };
    const looks = [await look()];
    fluid.inject({ x: 0.5, y: 0.5, radius: 0.1, color: 'black' });
    looks.push(await look());
    fluid.step(3);
    return [...looks, await look()];
  });
  assert.deepEqual([before.covered, inked.outside[3], after.covered], [0, 0, 0]);
  assert.ok(Math.max(...inked.centre.slice(0, 3)) < 40 && inked.centre[3] > 240, `${inked.centre}`);
});

for (const [attribute, message] of [
  [`options='{"vorticty":5}'`, /vorticty.*vorticity/],
  [`options='{"resolution":-5}'`, /resolution.*-5/],
  [`options='{"viscosity":"abc"}'`, /viscosity.*abc/],
  ['options="{vorticity:5}"', /options must be JSON/],
  ['options="[1]"', /options must be an object/],
  ['colors="red, reed"', /colors.*reed/],
  ['scene="smok"', /smok.*smoke/],
  ['scene="constructor"', /constructor/],
  ['src="missing.json"', /missing.json.*404/],
  ['pointer="hoover"', /pointer.*hover.*hoover/],
  ['obstacles="h1,,"', /obstacles must be a selector/],
]) {
  test(`${attribute} is one error that names it, and can be put right`, async (t) => {
    const page = await open(t, `<plash-fluid paused quality="low" ${attribute}></plash-fluid>`, { wait: false });
    await until(page, () => errors.length);
    await page.evaluate((name) => fluid.removeAttribute(name) ?? fluid.ready, attribute.split('=')[0]);
    const errors = await page.evaluate(() => window.errors);
    assert.equal(errors.length, 1);
    assert.match(errors[0], message);
  });
}

test('a mistake while it runs changes nothing', async (t) => {
  const page = await open(t, tag(PLAIN_INK, 'paused'));
  await assert.rejects(
    page.evaluate(() => fluid.configure({ speed: 2, vorticty: 5 })),
    /vorticty/,
  );
  await assert.rejects(
    page.evaluate(() => fluid.inject({ x: 0.5, y: 0.5, color: 'reed' })),
    /color must be a CSS colour/,
  );
  await assert.rejects(
    page.evaluate(() => fluid.load(new Uint8Array(9))),
    /save/,
  );
  await page.evaluate(() => fluid.setAttribute('options', '{"speed":-1}'));
  assert.match(await page.evaluate(() => errors.join()), /^[^,]*speed/);
  assert.deepEqual(await optionsOf(page), PLAIN_INK.options);
});

for (const scene of [PLAIN_INK, SIMPLE_WATER]) {
  const field = scene.engine === 'ink' ? 'density' : 'water';
  test(`${scene.engine} and its walls survive a change of height, a rotation, and 0×0`, async (t) => {
    const objects = [{ type: 'wall', x: 0.2, y: 0.2, radius: 0.1 }];
    const page = await open(t, tag({ ...scene, objects }, 'paused style="width:400px;height:300px"'));
    await page.evaluate(() => fluid.inject({ x: 0.6, y: 0.6, radius: 0.1 }));
    for (const [width, height] of [
      [400, 244],
      [244, 400],
      [0, 0],
      [400, 300],
    ]) {
      await page.evaluate(
        (css) => fluid.setAttribute('style', css) ?? waitFrames(10),
        `width:${width}px;height:${height}px`,
      );
      if (width) await until(page, async (wanted) => (await fluid.stats()).height === wanted, height);
      assert.ok((await page.evaluate((name) => total(name), field)) > 300);
      assert.ok((await page.evaluate(() => total('walls'))) > 1000);
    }
    assert.deepEqual(await page.evaluate(() => errors), []);
  });

  test(`${scene.engine} runs on from a save as if unbroken`, async (t) => {
    const page = await open(t, tag({ ...scene, seed: undefined }, 'paused quality="low"').repeat(2));
    const same = await page.evaluate(async () => {
      const [first, second] = document.querySelectorAll('plash-fluid');
      first.inject({ x: 0.5, y: 0.3, vx: 1, vy: 0 });
      first.step(0.2);
      await second.load(await first.save());
      await waitFrames(10);
      for (const each of [first, second]) each.step(0.2);
      return `${await first.save()}` === `${await second.save()}`;
    });
    assert.ok(same);
  });
}

testInChromium('quality caps ink, whatever the screen, and never resizes water or a sized scene', async (t) => {
  const screen = { viewport: { width: 1920, height: 1080 }, deviceScaleFactor: 2 };
  const page = await open(t, tag(PLAIN_INK, 'paused'), screen);
  assert.deepEqual(await sizeOf(page), [810, 456]);
  const set = (properties) => page.evaluate((properties) => Object.assign(fluid, properties).ready, properties);
  await set({ quality: 'low' });
  assert.deepEqual(await sizeOf(page), [480, 270]);
  for (const [scene, size] of [
    [SIMPLE_WATER, [768, 432]],
    [{ ...PLAIN_INK, width: 600, height: 600 }, [600, 600]],
  ]) {
    await set({ scene, quality: 'low' });
    await set({ quality: 'medium' });
    assert.deepEqual(await sizeOf(page), size);
  }
});

testInChromium("water's pixels stay crisp and square when scaled", async (t) => {
  const page = await open(t, tag({ ...SIMPLE_WATER, width: 40, height: 40 }, 'paused background="black"'));
  await page.evaluate(() =>
    fluid.edit('dot', { type: 'wall', shape: 'mask', columns: 40, rows: 40, data: '00*820 ff 00*779', color: 'white' }),
  );
  await until(page, () => pixel(0.51, 0.51)[0]);
  const shot = await page.screenshot({ clip: { x: 380, y: 205, width: 50, height: 50 } });
  const { shades, across, down } = await page.evaluate(
    async (bytes) => {
      const context = new OffscreenCanvas(50, 50).getContext('2d');
      context.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
      const reds = (...box) => context.getImageData(...box).data.filter((_, index) => index % 4 === 0);
      return {
        shades: new Set(reds(0, 0, 50, 50)).size,
        across: reds(0, 25, 50, 1).filter(Boolean).length,
        down: reds(25, 0, 1, 50).filter(Boolean).length,
      };
    },
    [...shot],
  );
  assert.deepEqual([shades, across, down], [2, 11, 11]);
});
