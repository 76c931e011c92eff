// The scene `gradient`: what a picture costs, and whether each colour is still there after a simulated hour.
import { createSimulation, scenes } from '../dist/core.js';
import { measure, row, speedRow } from './table.mjs';

/** The most that a channel may differ by, of 255, in a pixel that counts as having a colour. */
const NEAR = 24;

const simulation = await createSimulation({ ...scenes.gradient, width: 416, height: 260, seed: 1 });
const frame = () => [simulation.step(1 / 30), simulation.render()];
speedRow('gradient, 416×260, a 30th of a second with its picture', await measure(() => frame));

while (simulation.stats().time < 3600) simulation.step(10);
const picture = simulation.render();
const shares = scenes.gradient.options.colors.map((color) => {
  const channels = [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));
  let count = 0;
  for (let at = 0; at < picture.length; at += 4) {
    count += Number(channels.every((channel, index) => Math.abs(picture[at + index] - channel) <= NEAR));
  }
  return (400 * count) / picture.length;
});
const measured = shares.map((share) => `${share.toFixed(0)}%`).join(', ');
row('gradient after an hour: the pixels of each colour', measured, 'each 1%', Math.min(...shares) >= 1);
