// The engine `ripples`: a 60th of a second with its picture.
import { createSimulation, scenes } from '../dist/core.js';
import { landscape } from '../tools/lib/landscape.mjs';
import { measure, memoryRow, speedRow } from './table.mjs';

const [width, height] = [1024, 576];

for (const [name, scene, photo, target] of [
  ['rain on a photo', scenes.rain, landscape(width, height), 9],
  ['pool, with caustics', scenes.pool, undefined, 6],
  ['rain with no backdrop', scenes.rain],
  ['the same in deep water', { ...scenes.rain, options: { ...scenes.rain.options, depth: 1 } }],
]) {
  const simulation = await createSimulation({ ...scene, width, height, seed: 1 });
  if (photo) simulation.setField('backdrop', photo);
  const frame = () => [simulation.step(1 / 60), simulation.render()];
  speedRow(`ripples, 1024×576: ${name}`, await measure(() => frame), target);
  simulation.destroy();
}
memoryRow('ripples: wasm memory', 24);
