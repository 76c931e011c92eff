// Gauges in a page, and where their line is drawn.
import assert from 'node:assert/strict';
import { scenes } from '../../dist/core.js';

/** A child that makes every run of a gauge the same. */
export const SEEDED = `<script type="application/json">${JSON.stringify({ ...scenes.gauge, seed: 1 })}</script>`;

const frame = (width, height) => `position:absolute;left:20px;top:20px;width:${width}px;height:${height}px`;
const BOTTLE = 'M52 10h16v60l40 40v120h-96v-120l40-40z';

/** Each makes a page from the gauge's other attributes and children. Its vessel is black, and nothing else is. */
export const VESSELS = {
  'a box of its own': (more, children = '') =>
    `<plash-fluid ${more} style="${frame(160, 240)};background:#000">${children}</plash-fluid>`,
  'a circle that is its parent': (more, children = '') =>
    `<div style="${frame(200, 200)};border-radius:50%;background:#000">
    <plash-fluid container="body>div" ${more} style="position:absolute;inset:0">${children}</plash-fluid></div>`,
  'a bottle that is its child': (more, children = '') =>
    `<plash-fluid container="path" ${more} style="${frame(120, 240)}">
    <svg width="120" height="240"><path d="${BOTTLE}"/></svg>${children}</plash-fluid>`,
  'a word beside it': (more, children = '') =>
    `<h1 style="${frame(330, 150)};margin:0;font:bold 150px/1 sans-serif">OIL</h1>
    <plash-fluid container="h1" ${more} style="${frame(330, 150)}">${children}</plash-fluid>`,
};

/** A small tank, half full, with more objects in it. */
export const tank = (...objects) => ({
  engine: 'liquid',
  seed: 1,
  options: { resolution: 32 },
  objects: [{ type: 'pool', shape: 'rectangle', top: 0.5 }, ...objects],
});

/** Lets a paused fluid catch up with the pointer, steps it by hand, and gives its bodies. */
export const advance = (page, seconds) =>
  page.evaluate(async (seconds) => {
    await waitFrames(2);
    fluid.step(seconds);
    await fluid.toBlob();
    return fluid.bodies();
  }, seconds);

export function assertNear(found, wanted, tolerance) {
  assert.ok(Math.abs(found - wanted) <= tolerance, `${found} is not within ${tolerance} of ${wanted}`);
}

/** Runs in the page. Steps by hand until the fluid sleeps, and gives the seconds that it took. */
export async function settle(most = 30) {
  let seconds = 0;
  do {
    fluid.step(0.25);
    seconds += 0.25;
  } while (!(await fluid.stats()).asleep && seconds < most);
  return seconds;
}

/** Runs in the page. Holds the fluid's picture against a screenshot of the bare vessel. */
async function compare(base64) {
  const box = fluid.getBoundingClientRect();
  const read = (image, left, top) => {
    const context = new OffscreenCanvas(box.width, box.height).getContext('2d');
    if (left) context.drawImage(image, left, top);
    else context.drawImage(image, 0, 0, box.width, box.height);
    return context.getImageData(0, 0, box.width, box.height).data;
  };
  const shot = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
  const [page, picture] = [read(shot, -box.x, -box.y), read(await createImageBitmap(await fluid.toBlob()))];
  const at = (x, y) => (y * box.width + x) * 4;
  const isIn = (x, y) => page[at(x, y)] < 128 && y >= 0 && y < box.height && x >= 0 && x < box.width;
  const around = (x, y, reach) =>
    [-reach, 0, reach].flatMap((dx) => [-reach, 0, reach].map((dy) => isIn(x + dx, y + dy)));
  const floats = [...document.querySelectorAll('.float')].map((each) => each.getBoundingClientRect());
  const isOpen = (x) => floats.every(({ left, right }) => x + box.x < left || x + box.x > right);
  const found = { wet: 0, outside: 0 };
  const [rows, lines] = [[], []];
  for (let x = 0; x < box.width; x++) {
    for (let y = 0; y < box.height; y++) {
      const [alpha, above] = [picture[at(x, y) + 3], picture[at(x, y - 1) + 3]];
      if (isIn(x, y)) rows[y] = y;
      if (alpha) found[around(x, y, 1).includes(true) ? 'wet' : 'outside']++;
      if (alpha >= 100 && above < 100 && isOpen(x) && !around(x, y, 4).includes(false)) lines.push(y);
    }
  }
  const [top, bottom] = [rows.find((y) => y >= 0), rows.length];
  return { ...found, levels: lines.map((y) => (bottom - y) / (bottom - top)).sort((one, other) => one - other) };
}

/** The pixels of fluid that are `wet` inside the vessel and `outside` it, and the line's `levels`, column by column. */
export async function survey(page) {
  const hide = (opacity) => {
    for (const each of [fluid.shadowRoot.querySelector('canvas'), ...document.querySelectorAll('.float')])
      each.style.filter = opacity;
  };
  await page.evaluate(hide, 'opacity(0)');
  const shot = await page.screenshot();
  await page.evaluate(hide, '');
  return page.evaluate(compare, shot.toString('base64'));
}

/** How far from `level` the line is, but for the tenth of its columns at either extreme, where it curves up the glass. */
export function missOf({ levels }, level) {
  if (levels.length < 8) return Infinity;
  return Math.max(...[0.1, 0.9].map((share) => Math.abs(levels[Math.floor(levels.length * share)] - level)));
}

/** For `before`. */
export function addGaugeHelpers() {
  const pixelsOf = (image) => {
    const context = Object.assign(document.createElement('canvas'), {
      width: image.width,
      height: image.height,
    }).getContext('2d', { willReadFrequently: true });
    context.drawImage(image, 0, 0);
    return context;
  };
  Object.assign(window, {
    /** How much of its height is drawn wet, by the middle one of five columns, of which a stream may wet two. */
    drawnLevel(element = fluid, image = element.shadowRoot.querySelector('canvas')) {
      const context = pixelsOf(image);
      const wetIn = (share) =>
        context
          .getImageData(share * image.width, 0, 1, image.height)
          .data.filter((alpha, at) => at % 4 === 3 && alpha >= 100).length;
      const columns = [0.1, 0.3, 0.5, 0.7, 0.9].map(wetIn);
      return (element.container ? columns[2] : columns.sort((one, other) => one - other)[2]) / image.height;
    },
    colorsIn: (image, ...points) =>
      points.map(([x, y]) => [...pixelsOf(image).getImageData(x * image.width, y * image.height, 1, 1).data]),
    /** What assistive technology is told, by the attributes' names without `aria-`. */
    aria: () =>
      Object.fromEntries(
        [...fluid.shadowRoot.firstElementChild.attributes].map(({ name, value }) => [name.replace('aria-', ''), value]),
      ),
  });
}
