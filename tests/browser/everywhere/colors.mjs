import assert from 'node:assert/strict';
import { PLAIN_INK, tag } from '../../support/element.mjs';
import { test } from '../../support/other-browsers.mjs';

const COLORS = {
  tomato: '#ff6347',
  'rgb(51 102 153 / 0.2)': '#33669933',
  'hsla(120, 100%, 25%, 0.4)': '#00800066',
  'rgba(10, 20, 30, 0)': '#0a141e00',
  'hwb(240 0% 0%)': '#0000ff',
  'oklch(0.62796 0.25768 29.234)': '#ff0000',
  'lab(100 0 0)': '#ffffff',
  'color(display-p3 0 1 0)': '#00ff00',
  'color(srgb 0.2 0.4 0.6 / 0.2)': '#33669933',
  'color-mix(in srgb, red 20%, blue)': '#3300cc',
  currentColor: '#010203',
  'var(--brand)': '#ffd700',
  'var(--missing, navy)': '#000080',
};

export function colors(open) {
  test('every form of CSS colour is read exactly, and whatever is no colour is refused', async (t) => {
    const page = await open(t, tag(PLAIN_INK, 'paused style="color:#010203;--brand:gold;--size:4px"'));
    const read = (colors) =>
      page.evaluate(async (colors) => {
        const results = [];
        for (const color of colors) {
          try {
            fluid.configure({ colors: [color] });
            results.push((await fluid.getScene()).options.colors[0]);
          } catch (error) {
            results.push(error.name);
          }
        }
        return results;
      }, colors);
    assert.deepEqual(await read(Object.keys(COLORS)), Object.values(COLORS));
    assert.deepEqual(await read(['var(--missing)', 'var(--size)']), ['#ff1f6b', '#ff1f6b']);
    assert.equal(await page.evaluate(() => errors.length), 2);
    const mistakes = ['tomatoe', 'inherit', ''];
    assert.deepEqual(await read(mistakes), Array(mistakes.length).fill('RangeError'));
  });
}
