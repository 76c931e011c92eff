// A gauge shows the value that it was last given, and no other.
import assert from 'node:assert/strict';
import { until } from '../../support/element.mjs';
import { assertNear, addGaugeHelpers as before } from '../../support/gauge.mjs';
import { open, testWorker, testWorkerInChromium } from '../../support/suite.mjs';

const BOX = 'style="width:80px;height:120px"';
const gauge = (attributes, children = '') => `<plash-fluid ${attributes} ${BOX}>${children}</plash-fluid>`;
const comesTo = (page, level) => until(page, (level) => Math.abs(drawnLevel() - level) < 0.012, level);

testWorker('a level that comes late makes a gauge, and one that goes leaves it empty', async (t) => {
  const page = await open(t, gauge('paused'), { before });
  for (const nothing of [null, '', undefined, 'undefined']) {
    await page.evaluate(() => Object.assign(fluid, { level: 0.7 }).ready);
    await comesTo(page, 0.7);
    assert.equal(await page.evaluate(() => aria().valuenow), '70');
    await page.evaluate(([level]) => Object.assign(fluid, { level: level ?? undefined }) && 0, [nothing]);
    await comesTo(page, 0);
    assert.deepEqual(await page.evaluate(() => [aria().valuenow ?? null, aria().role, errors]), [null, 'img', []]);
  }
});

testWorkerInChromium('with no value a gauge opens empty, and floats still have their water', async (t) => {
  const tags = [
    'scene="gauge"',
    'level=""',
    'scene="bottle" level',
    'floats="p"',
    `scene="gauge" options='{"level":0.3}'`,
  ];
  const page = await open(t, tags.map((attributes) => gauge(`${attributes} paused`)).join(''), { before });
  const levels = await page.$$eval('plash-fluid', (all) =>
    Promise.all(all.map(async (each) => (await each.getScene()).options.level)),
  );
  assert.deepEqual(levels, [0, 0, 0, 0.5, 0.3]);
});

testWorkerInChromium('each attribute that implies a scene does so when it comes late, and only then', async (t) => {
  const page = await open(t, gauge('paused', '<canvas width="8" height="8"></canvas><p>A</p>'));
  const after = (properties) =>
    page.evaluate(async (properties) => {
      Object.assign(fluid, properties).step(0.01);
      const [{ engine, options }, { time }] = [await fluid.getScene(), await fluid.stats()];
      return [engine, Boolean(options.distortion), options.vorticity === 0, time < 0.015];
    }, properties);
  assert.deepEqual(await after({ backdrop: 'canvas' }), ['ink', true, true, true]);
  assert.deepEqual(await after({ backdrop: null }), ['ink', true, true, false]);
  assert.deepEqual(await after({ picture: 'p' }), ['ink', false, true, true]);
  assert.deepEqual(await after({ picture: null, floats: 'p' }), ['liquid', false, false, true]);
  assert.deepEqual(await after({ level: 0.4 }), ['liquid', false, false, false]);
  assert.equal((await after({ level: null, floats: null, scene: 'textbook' }))[0], 'textbook');
  assert.deepEqual(await after({ picture: 'p' }), ['textbook', false, false, false]);
});

testWorkerInChromium('numbers are taken as programs and people write them', async (t) => {
  const page = await open(t, gauge('level="0.3" paused'), { before });
  const read = (level, max) =>
    page.evaluate(
      async ([level, max]) => {
        Object.assign(fluid, { level, max });
        const { valuenow, valuemax, valuetext } = aria();
        return [
          Math.round((await fluid.getScene()).options.level * 1e4) / 1e4,
          valuenow,
          valuemax,
          valuetext,
          ...errors.splice(0),
        ];
      },
      [level, max ?? null],
    );
  for (const [level, max, ...wanted] of [
    ['1.0000000000000002', null, 1, '100', '100', undefined],
    [1.02, null, 1, '100', '100', '1.02'],
    ['104%', null, 1, '100', '100', '104%'],
    ['-3%', null, 0, '0', '100', '-3%'],
    ['\u22120.1', null, 0, '0', '100', '\u22120.1'],
    ['62,5%', null, 0.625, '62.5', '100', undefined],
    [' 62\u00a0% ', null, 0.62, '62', '100', undefined],
    ['%62', null, 0.62, '62', '100', undefined],
    ['６２％', null, 0.62, '62', '100', undefined],
    ['0,625', null, 0.625, '62.5', '100', undefined],
    [1e-7, null, 0, '0.00001', '100', undefined],
    [62, 248, 0.25, '62', '248', undefined],
    ['50%', 248, 0.5, '124', '248', undefined],
  ]) {
    assert.deepEqual(await read(level, max), wanted, `${level}`);
  }
  await page.evaluate(() => fluid.addEventListener('error', (event) => event.preventDefault()));
  for (const [level, max, message] of [
    [62, null, /"62".*twice max \(1\)/],
    [250, 100, /"250".*twice max \(100\)/],
    ['1,234', 5000, /"1,234".*no comma/],
    ...['half', '%', '0x1', 'NaN', 'Infinity', '62%%', '1.2.3'].map((text) => [
      text,
      null,
      RegExp(`^level must be a number.*"${text}"$`),
    ]),
    [0.5, 'many', /^max must be a number above 0, but is "many"$/],
  ]) {
    await read('40%', max === 'many' ? null : max);
    const [share, valuenow, , , ...errors] = await read(level, max);
    assert.deepEqual([share, valuenow, errors.length], [0, undefined, 1], `${level}`);
    assert.match(errors[0], message);
  }
});

testWorkerInChromium('a meter takes its name and its text from ARIA, and follows them', async (t) => {
  const page = await open(
    t,
    `<h2 id="a">Disk</h2><p id="b">one</p>${gauge('level="0.4" aria-labelledby="a b" aria-valuetext="4 GB" alt="Other"')}`,
    { before },
  );
  assert.equal(await page.getByRole('meter', { name: 'Disk one' }).getAttribute('aria-valuetext'), '4 GB');
  await page.evaluate(() => {
    b.outerHTML = '<p id="b">two</p>';
    fluid.setAttribute('aria-valuetext', '5 GB');
    fluid.setAttribute('aria-describedby', 'a');
  });
  assert.deepEqual(await page.evaluate(() => [aria().label, aria().valuetext, aria().description]), [
    'Disk two',
    '5 GB',
    'Disk',
  ]);
});

for (const [name, attributes, children] of [
  ['a box', '', ''],
  [
    'a container',
    'container="svg"',
    '<svg viewBox="0 0 80 120"><rect width="80" height="120" rx="30" fill="#8881"/></svg>',
  ],
]) {
  testWorkerInChromium(`under forced colours, the outline and the level of ${name} show`, async (t) => {
    const page = await open(t, gauge(`level="0.5" colors="#001" ${attributes}`, children), { before });
    await page.emulateMedia({ forcedColors: 'active', colorScheme: 'dark' });
    const look = async () => {
      const shot = (await page.screenshot()).toString('base64');
      return page.evaluate(brightnessIn, [
        shot,
        [
          [40, 0],
          [0, 40],
          [40, 30],
          [40, 90],
        ],
      ]);
    };
    let seen;
    for (let tries = 0; tries < 40 && `${seen}` !== 'true,true,false,true'; tries++)
      seen = (await look()).map((light) => light > 100);
    assert.deepEqual(seen, [true, true, false, true]);
    await page.emulateMedia({ forcedColors: 'none' });
    await until(page, async () => (await fluid.getScene()).options.colors[0] === '#001');
  });
}

/** Runs in the page. The brightest channel at some points of a screenshot. */
async function brightnessIn([base64, points]) {
  const context = new OffscreenCanvas(80, 120).getContext('2d');
  context.drawImage(await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob()), 0, 0);
  return points.map(([x, y]) => Math.max(...context.getImageData(x, y, 1, 1).data.slice(0, 3)));
}

const icon = (shape, width) =>
  `<svg viewBox="0 0 24 24" fill="none" stroke="#888" stroke-width="${width}">${shape}</svg>`;
const HEART = '<path d="M12 21 4 12a5 5 0 0 1 8-6"/><path d="M12 6a5 5 0 0 1 8 6l-8 9"/>';
for (const [name, svg, isFilled] of [
  ['an icon of several strokes', icon(HEART, 2).replace('>', ' stroke-linecap="round">'), true],
  ['a hairline', icon('<circle cx="12" cy="12" r="10"/>', 0.2), true],
  [
    'an outline that is a filled path',
    '<svg viewBox="0 0 24 24"><path d="M2 2h20v20H2zm.5.5v19h19v-19z"/></svg>',
    true,
  ],
  ['a ring', icon('<circle cx="12" cy="12" r="10"/>', 2.4), false],
  ['a thin letter', '<p style="margin:0;font:100 130px/120px sans-serif;text-align:center">O</p>', false],
]) {
  testWorkerInChromium(`a container ${isFilled ? 'fills' : 'leaves'} what it encloses: ${name}`, async (t) => {
    const page = await open(
      t,
      `<plash-fluid level="0.9" container="svg,p" style="width:120px;height:120px">${svg}</plash-fluid>`,
    );
    assert.deepEqual(await page.evaluate(() => [pixel(0.5, 0.55)[3] > 100, pixel(0.02, 0.98)[3]]), [isFilled, 0]);
  });
}

testWorkerInChromium('each of 300 gauges stands at its level by the time that it is seen', async (t) => {
  const tags =
    '<plash-fluid level="0.1" pointer="none" style="float:left;width:48px;height:72px"></plash-fluid>'.repeat(300);
  const page = await open(t, tags, { before });
  const misses = () =>
    [...document.querySelectorAll('plash-fluid')]
      .filter((each) => each.getBoundingClientRect().top < innerHeight && each.getBoundingClientRect().bottom > 0)
      .map((each) => Math.abs(drawnLevel(each) - each.level));
  await page.$$eval('plash-fluid', (all) =>
    all.map((each, index) => each.setAttribute('level', 0.2 + (index % 8) / 10)),
  );
  await until(page, `Math.max(...(${misses})()) <= 0.01`);
  await until(page, () => drawnLevel(document.body.lastElementChild) > 0);
  for (const top of [450, 900]) {
    await page.evaluate((top) => scrollTo(0, top) ?? waitFrames(3), top);
    assertNear(Math.max(...(await page.evaluate(misses))), 0, 0.01);
  }
});
