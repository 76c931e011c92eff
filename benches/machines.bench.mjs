// A machine with its picture, and what its instruments add to that.
import { createSimulation, scenes } from '../dist/core.js';
import { measure, row, speedRow } from './table.mjs';

const wheel = await createSimulation({ ...scenes.waterwheel, seed: 1 });
wheel.step(4);
const frame = await measure(() => () => {
  wheel.step(1 / 60);
  return wheel.render();
});
speedRow('waterwheel, 1024×576, with its picture', frame, 4);

for (let at = 0; at < 10; at++) {
  const [left, top] = [0.4 + 0.11 * (at % 5), at < 5 ? 0.3 : 0.75];
  wheel.edit(`sensor ${at}`, { type: 'sensor', shape: 'rectangle', left, top, right: left + 0.11, bottom: top + 0.25 });
}
// Two runs of one flow differ by more than the sensors cost, so their work is timed by itself, as a page has it done: a look
// for crossings after each step, and a reading in each frame.
const withCore = Object.getOwnPropertySymbols(Object.getPrototypeOf(wheel)).map((key) => Reflect.get(wheel, key))[0];
const look = () => withCore.call(wheel, (/** @type {any} */ core) => core.take_crossings(false));
const before = wheel.stats().steps;
wheel.step(1);
const steps = (wheel.stats().steps - before) / 60;
const watching = (steps * frame.speed) / (await measure(() => look)).speed;
row('ten sensors that fire events add', `${(100 * watching).toFixed(1)}%`, '3%', watching < 0.03);
const reading = await measure(() => () => {
  wheel.inject({ x: 0, y: 0, radius: 0, amount: 0 });
  return wheel.sensors();
});
row('reading all ten in every frame adds', `${((100 * frame.speed) / reading.speed).toFixed(1)}%`);
