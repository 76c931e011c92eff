// What lies in a gauge: its label, and floats that are seen through the liquid.
import assert from 'node:assert/strict';
import { assertAccessible } from '../../support/browser.mjs';
import { until } from '../../support/element.mjs';
import { addGaugeHelpers as before, settle } from '../../support/gauge.mjs';
import { open, testWorker, testWorkerInChromium } from '../../support/suite.mjs';

const BAR = '<svg width="20" height="80" aria-hidden="true"><path d="M0 0h20v80H0z" fill="currentColor"/></svg>';
/** The label is a bar of `currentColor`, from 30% to 70% of the height, beside its text. */
const labelled = (attributes, style = '', children = '') =>
  `<plash-fluid level="50%" options='{"shading":0}' paused ${attributes} style="width:200px;height:200px;${style}">${children}
  <b slot="label" style="display:flex;width:80px;line-height:80px">${BAR}62 GB</b></plash-fluid>`;

/** The page's colours in one column, as the screen has them. */
async function seen(page, x, ...rows) {
  await page.evaluate(() => fluid.toBlob().then(() => waitFrames(4)));
  return page.evaluate(
    async ([base64, x, rows]) => {
      const shot = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
      return colorsIn(shot, ...rows.map((y) => [x / shot.width, y / shot.height])).map((rgba) => `${rgba.slice(0, 3)}`);
    },
    [(await page.screenshot()).toString('base64'), x, rows],
  );
}
const [BLACK, WHITE] = ['0,0,0', '255,255,255'];

testWorkerInChromium('a label changes colour along the surface, to one that can be read', async (t) => {
  const page = await open(t, labelled('colors="navy"'), { before });
  assert.deepEqual(await seen(page, 70, 97, 102), [BLACK, WHITE]);
  await page.evaluate(() => Object.assign(fluid, { level: 0.6 }) && 0);
  assert.deepEqual(await seen(page, 70, 77, 82), [BLACK, WHITE]);
  await page.evaluate(() => {
    Object.assign(document.body.style, { background: '#000', color: '#fff' });
    fluid.colors = 'gold';
  });
  assert.deepEqual(await seen(page, 70, 77, 82), [WHITE, BLACK]);
  await page.evaluate(() => fluid.style.setProperty('--plash-wet-color', 'rgb(9, 8, 7)'));
  assert.deepEqual(await seen(page, 70, 77, 82), [WHITE, '9,8,7']);
});

testWorkerInChromium('a label can be read on a dark vessel in a light page', async (t) => {
  const vessel = '<svg width="200" height="200"><circle cx="100" cy="100" r="100" fill="#111"/></svg>';
  const page = await open(t, labelled('colors="gold" container="svg"', '', vessel), { before });
  assert.deepEqual(await seen(page, 70, 97, 102), [WHITE, BLACK]);
});

testWorkerInChromium('a label goes by its own vessel, and not by artwork that lies under it', async (t) => {
  const shape = (fill, style) =>
    `<svg width="200" height="200" style="${style}"><path d="M0 0h200v200H0z" fill="${fill}"/></svg>`;
  const gauge = labelled('colors="navy" container="svg"', '', shape('#fff', ''));
  const page = await open(t, gauge + shape('#111', 'position:absolute;left:0;top:0;z-index:-1'), { before });
  assert.deepEqual(await seen(page, 70, 97, 102), [BLACK, WHITE]);
});

testWorkerInChromium('a label is real text, which is selected and found once', async (t) => {
  const page = await open(t, `<main><h1>Disk</h1>${labelled('alt="Disk"')}</main>`);
  await page.getByText('62 GB').click({ clickCount: 3 });
  assert.equal(await page.evaluate(() => `${getSelection()}`.trim()), '62 GB');
  await assertAccessible(page);
});

testWorker('the wet copy of a label is clipped to the liquid, and goes with the label', async (t) => {
  const before = () => {
    const { attachShadow } = Element.prototype;
    Element.prototype.attachShadow = function () {
      return attachShadow.call(this, { mode: 'open' });
    };
  };
  const page = await open(t, labelled('colors="navy"'), { before });
  const wet = () => {
    const copy = fluid.shadowRoot.querySelector('section').shadowRoot.firstChild;
    const rows = copy.style.clipPath.match(/[\d.]+/g).filter((_, at) => at % 2);
    return rows.length > 2 && `${copy.textContent} from ${Math.round(Math.min(...rows))}`;
  };
  assert.equal(await until(page, wet), '62 GB from 100');
  await page.evaluate(() => Object.assign(fluid.querySelector('b'), { textContent: '<i>' }) && 0);
  await until(page, `(${wet})() === '<i> from 100'`);
  await page.evaluate(() => fluid.querySelector('b').remove());
  await until(page, () => fluid.shadowRoot.querySelector('section')?.hidden ?? true);
});

testWorkerInChromium('what is under water of a float is seen through the liquid', async (t) => {
  const raft = '<p style="width:120px;height:40px;margin:0 40px;background:#fff"></p>';
  const tag = `<plash-fluid floats="p" colors="blue" paused style="width:200px;height:200px">${raft}</plash-fluid>`;
  const page = await open(t, tag, { before });
  await page.evaluate(settle);
  const { x, y } = await page.evaluate(async () => (await fluid.bodies())[0]);
  const [dry, wet] = await seen(page, 200 * x, 200 * y - 12, 200 * y + 12);
  assert.equal(dry, WHITE);
  assert.match(wet, /^1\d\d,1\d\d,2\d\d$/);
});
