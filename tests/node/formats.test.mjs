// Scene files, links and saves: those of the first release, those that people make, and bad ones.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { deflateSync } from 'node:zlib';
import jpeg from 'jpeg-js';
import { createSimulation, loadSimulation, scenes } from '../../dist/core.js';
import {
  isCutShort,
  isLocal,
  readLink,
  readLinkedPhoto,
  readSceneFile,
  traceFigure,
  writeLink,
  writePhoto,
  writeScene,
} from '../../dist/site/formats.js';

const folder = new URL('../fixtures/', import.meta.url);
const fixture = (name) => readFileSync(new URL(name, folder));
const names = readdirSync(folder, { recursive: true }).flatMap((file) => file.match(/^(version-.*)\.json$/)?.[1] ?? []);
const read = (text) => readSceneFile(`${text}`);
const linkOf = (json) => `#data=1.${deflateSync(json).toString('base64url')}`;
const fluidIn = (simulation) =>
  simulation.stats().particles ??
  (simulation.scene().engine === 'ripples'
    ? simulation.field('height').data.filter(Boolean).length
    : simulation.field('density').data.reduce((sum, each) => sum + each));

test('there are fixtures for every engine', () => {
  const engines = (list) => new Set(list.map(({ engine }) => engine));
  assert.deepEqual(engines(names.map((name) => JSON.parse(fixture(`${name}.json`)))), engines(Object.values(scenes)));
});

test('a link of the second release keeps its photo and its fit', () => {
  const { address, fit } = readLinkedPhoto(`${fixture('version-1-release-2/ripples.link')}`);
  const { width, height } = jpeg.decode(Buffer.from(address.replace('data:image/jpeg;base64,', ''), 'base64'));
  assert.deepEqual([width, height, fit], [32, 24, 'contain']);
});

for (const name of names) {
  const scene = JSON.parse(fixture(`${name}.json`));
  const { version, ...content } = scene;

  test(`${name}: the scene file, the link and the save of version 1 open and run`, async () => {
    assert.equal(version, 1);
    assert.deepEqual(await read(fixture(`${name}.json`)), scene);
    assert.deepEqual(await readLink(`${fixture(`${name}.link`)}`), content);
    const [fresh, saved] = [await createSimulation(scene), await loadSimulation(fixture(`${name}.plash`))];
    assert.deepEqual(saved.scene(), scene);
    assert.ok(Math.abs(saved.stats().time - 0.25) < 1e-9);
    assert.ok(fluidIn(saved) > 1, 'the save holds its fluid');
    for (const simulation of [fresh, saved]) {
      for (let frame = 0; frame < 30; frame++) simulation.step(1 / 60);
      assert.ok(fluidIn(simulation) > 1);
      simulation.destroy();
    }
  });

  test(`${name}: a save that is cut off, changed or newer is refused`, async () => {
    const bytes = fixture(`${name}.plash`);
    const withByte = (at, value) => Uint8Array.from(bytes).fill(value, at, at + 1);
    for (const length of [3, 12, bytes.length >> 1, bytes.length - 1]) {
      await assert.rejects(loadSimulation(bytes.subarray(0, length)), /truncated/);
    }
    for (let at = 12; at < bytes.length; at += 97)
      await assert.rejects(loadSimulation(withByte(at, ~bytes[at])), /corrupt/);
    await assert.rejects(loadSimulation(withByte(6, 2)), /version 2.*update/);
    await assert.rejects(loadSimulation(fixture(`${name}.json`)), /not a Plash save/);
  });
}

test('every built-in scene survives a file and a link', async () => {
  for (const [name, scene] of Object.entries(scenes)) {
    assert.deepEqual(await read(writeScene(scene)), { version: 1, ...scene });
    assert.deepEqual(await readLink(await writeLink(scene)), scene);
    assert.equal(await readLink(await writeLink(name)), name);
  }
});

const CLEAN = {
  engine: 'ink',
  width: 32,
  options: { densityFade: 0.5, arrows: true, view: 'speed', colors: ['#ff0000'] },
  objects: [
    { type: 'wall', id: 'Café // 1', shape: 'line', points: [[0.25, 0.5]] },
    { type: 'gate', id: '12', x: 0.5, y: 0.5, opensAfter: 2 },
  ],
};
const text = JSON.stringify(CLEAN, null, 2);

for (const [how, content] of Object.entries({
  'a byte order mark': `\ufeff${text}`,
  CRLF: text.replaceAll('\n', '\r\n'),
  comments: `// Mine\n${text.replace('"width"', '/* small */ "width"')} // The end`,
  'a code fence': ['```json', text, '```'].join('\n'),
  'trailing commas': text.replace(/\n *[}\]]/g, ',$&'),
  'quoted numbers and flags': text.replace(/(?<=\s)([\d.]+|true)(?=,?\n)/g, '"$1"'),
  'capitals in names': text.replace(/"(\w+":|ink"|speed"|wall"|gate"|line"|#ff0000")/g, (name) => name.toUpperCase()),
})) {
  test(`a scene file with ${how} reads as the clean one does`, async () => {
    assert.notDeepEqual(Buffer.from(content), Buffer.from(text));
    assert.deepEqual(await read(content), CLEAN);
  });
}

for (const [fault, content, message] of [
  ['a missing comma', text.replace('32,', '32'), /^line 4, column 3: a comma is missing/],
  ['single quotes', text.replace('"ink"', "'ink'"), /^line 2, column 13: .*double quotes/],
  ['curly quotes', text.replace('"ink"', '“ink”'), /^line 2, column 13: .*straight double quotes/],
  ['a bare name', text.replace('"width"', 'width'), /^line 3, column 3: "width" .*double quotes/],
  ['a decimal comma', text.replace('0.5', '"0,5"'), /^line 5, column 5: options.densityFade .*"0,5"/],
  ['NaN', text.replace('0.5', 'NaN'), /^line 5, column 20: a number must be finite/],
  ['an empty number', text.replace('0.5', '""'), /^line 5, column 5: options.densityFade must be a number/],
  ['a misspelt option', text.replace('arrows', 'arows'), /^line 6, column 5: .*"arows".*Did you mean "arrows"/],
  ['a bad key in an object', text.replace('"y": 0.5', '"y": []'), /^line 28, column 7: objects\["12"\].y must/],
  ['a missing key', text.replace('"y": 0.5,', ''), /^line 24, column 5: objects\["12"\].y is missing/],
  ['an unknown engine', text.replace('ink', 'inc'), /^line 2, column 3: .*Did you mean "ink"/],
  ['a key twice', text.replace('"width"', '"Engine": "water", "width"'), /^line 3, column 3: "engine" is stated twice/],
  ['__proto__', text.replace('"width"', '"__proto__": {}, "width"'), /unknown key in scene: "__proto__"/],
  ['a newer version', '{ "novelty": 1, "version": 2, "engine": "plasma" }', /version is 2.*update/],
  ['two scenes', text + text, /more text after the scene/],
  ['a list', '[]', /a scene is a JSON object/],
  ['a name', '"ink"', /a scene is a JSON object/],
  ['nothing', ' \n', /empty/],
  ['too large a picture', '{ "engine": "ink", "width": 8192, "height": 8192 }', /at most 16777216 pixels/],
  ['too deep a nest', '['.repeat(1e6), /column 17: .* nested at most 16 deep/],
  ['too many values', `[${'0,'.repeat(1e6)}0]`, /at most 1000000 values/],
  ['too many bytes', Buffer.alloc(2 ** 25 + 1, ' '), /33 MB, and the limit is 32 MB/],
]) {
  test(`a scene file with ${fault} is refused, with the cause`, () => assert.rejects(read(content), { message }));
}

test('a scene file that is cut off anywhere says so', async () => {
  for (let length = 1; length < text.length; length++) {
    await assert.rejects(read(text.slice(0, length)), { message: /^line \d+, column \d+: .*cut off/ }, `at ${length}`);
  }
});

test('a link that is cut off or changed anywhere is refused, or still holds the same scene', async () => {
  const link = await writeLink(CLEAN);
  for (let at = 'data='.length; at < link.length; at++) {
    await assert.rejects(readLink(link.slice(0, at)), /cut off or damaged/, `cut at ${at}`);
    const changed = link.slice(0, at) + (link[at] === 'A' ? 'B' : 'A') + link.slice(at + 1);
    await readLink(changed).then(
      (scene) => assert.deepEqual(scene, CLEAN),
      (error) => assert.match(error.message, /damaged/),
    );
  }
});

test('a link outlasts what mail and chat do to it', async () => {
  const link = await writeLink(CLEAN);
  for (const worn of [`${link}.`, `${link})`, link.replace(/.{60}/g, '$&%0A'), `${link}&utm_source=mail`]) {
    assert.deepEqual(await readLink(`#${worn}`), CLEAN);
  }
  assert.equal(await readLink('#top'), undefined);
});

test('a link that is newer, unknown or past a limit is refused', async () => {
  await assert.rejects(readLink('#data=2.AAAA'), /version 2.*update/);
  await assert.rejects(readLink('#scene=smok'), /Did you mean "smoke"/);
  await assert.rejects(readLink('#scene=constructor'), /unknown/);
  await assert.rejects(readLink(`#data=1.${'A'.repeat(1e6)}`), /1000000 characters/);
  await assert.rejects(readLink(linkOf(Buffer.alloc(2 ** 26, ' '))), /8 MB unpacked/);
  const huge = { engine: 'ink', width: 4096, height: 4096 };
  await assert.rejects(readLink(linkOf(JSON.stringify(huge))), /4194304 pixels/);
  await assert.rejects(writeLink(huge), /4194304 pixels/);
});

test('local addresses are told from public ones', () => {
  const local = ['localhost:8080', '127.0.0.1', '192.168.1.4', '172.20.0.2', '10.0.0.1', '[::1]', 'desk', 'desk.local'];
  for (const host of local) assert.ok(isLocal(`http://${host}/`), host);
  assert.ok(isLocal('file:///home/someone/index.html'));
  for (const host of ['example.com', '10.example.com', '172.32.0.1', 'localhost.example.com', '[2001:db8::1]']) {
    assert.ok(!isLocal(`https://${host}/`), host);
  }
});

test('materials keep their names and their letter case through a file and a link', async () => {
  const materials = { Oil: { density: 0.5 }, oil: { color: '#123456' }, 'Liquid Gold': { density: 19 } };
  const objects = [{ type: 'pool', x: 0.5, y: 0.5, material: 'Oil' }];
  const typed = `{ "Engine": "Liquid", "MATERIALS": { "Oil": { "Density": "0.5" }, "oil": { "color": "#123456" },
    "Liquid Gold": { "density": 19, } }, "objects": [{ "type": "Pool", "x": 0.5, "y": 0.5, "Material": "Oil" }] }`;
  const scene = await read(typed);
  assert.deepEqual(scene, { engine: 'liquid', materials, objects });
  assert.deepEqual(await read(writeScene(scene)), { version: 1, ...scene });
  assert.deepEqual(await readLink(await writeLink(scene)), scene);
});

test('in a file, a material in another letter case is that material', async () => {
  const pool = (material) => ({ type: 'pool', x: 0.5, y: 0.5, material });
  const file = {
    engine: 'liquid',
    materials: { Oil: { density: 0.5 }, Gold: {} },
    objects: ['Oil', 'HONEY', 'gold'].map(pool),
  };
  assert.deepEqual(await read(JSON.stringify(file)), {
    engine: 'liquid',
    materials: { oil: { density: 0.5 }, Gold: {} },
    objects: ['oil', 'honey', 'Gold'].map(pool),
  });
  assert.deepEqual(
    await readLink(await writeLink({ ...file, objects: [] })),
    { ...file, objects: [] },
    'a link is as it was made',
  );
});

test('a photo that is cut short is known, in a file and in a link', () => {
  const photo = readFileSync(new URL('../../www/examples/photo.jpg', import.meta.url));
  const address = `data:image/jpeg;base64,${photo.toString('base64')}`;
  const isCut = (bytes) => isCutShort(bytes.toString('latin1'));
  assert.deepEqual([photo, Buffer.concat([photo, Buffer.from('and a clip')])].map(isCut), [false, false]);
  assert.deepEqual(
    [30, 900, photo.length - 2].map((length) => isCut(photo.subarray(0, length))),
    [true, true, true],
  );
  assert.deepEqual(readLinkedPhoto(`#scene=rain${writePhoto(address, 'fill')}`), {
    address: address.replaceAll('=', ''),
    fit: 'fill',
  });
  for (const bad of [writePhoto(address, 'cover').slice(0, 5000), '&photo=PHN2Zz4']) {
    assert.throws(() => readLinkedPhoto(bad), /photo is cut off or damaged/);
  }
});

test('a traced figure is cropped to its shape, keeps its hole and drops specks', () => {
  const isIn = (x, y, from, to) => Math.min(x, y) >= from && Math.max(x, y) < to;
  const cover = new Uint8Array(60 * 60).map((_, at) => {
    const [x, y] = [at % 60, Math.floor(at / 60)];
    return (isIn(x, y, 20, 60) && !isIn(x, y, 30, 40)) || at === 0 ? 255 : 0;
  });
  const { path, width, height } = traceFigure(cover, 60);
  assert.deepEqual([width, height, path.match(/M[\d. ]+z/g).length], [40, 40, 2]);
  assert.throws(() => traceFigure(new Uint8Array(4), 2), /no solid shape/);
});
