// node benches/hour.mjs [SCENE...], after a build: runs scenes for a simulated hour, and compares its end with its start.
// Scenes that state no size run at 320×180. It takes many minutes, so `npm run bench` leaves it out.
import { createSimulation, scenes } from '../dist/core.js';
import { row, wasmMegabytes } from './table.mjs';

const SELF_RUNNING = [
  'ink',
  'smoke',
  'ambient',
  'fire',
  'wash',
  'gradient',
  'textbook',
  'bubbles',
  'cascade',
  'cuboids',
  'cascade-3d',
  'water',
  'fountain',
  'wind-tunnel',
  'liquid',
  'waves',
  'drops',
  'siphon',
  'oil',
  'honey',
  'lava-lamp',
];

/** Runs a minute, and returns the mean share of pixels that changed visibly from one second to the next.
 * @param {import('../www/core/index.js').Simulation} simulation */
function liveliness(simulation) {
  let changed = 0;
  for (let second = 0; second < 60; second++) {
    const before = simulation.render().slice();
    for (let frame = 0; frame < 30; frame++) simulation.step(1 / 30);
    const after = simulation.render();
    for (let byte = 0; byte < after.length; byte += 4) {
      changed += Number([0, 1, 2, 3].some((channel) => Math.abs(after[byte + channel] - before[byte + channel]) > 8));
    }
  }
  return changed / (60 * simulation.width * simulation.height);
}

for (const name of process.argv.length > 2 ? process.argv.slice(2) : SELF_RUNNING) {
  const simulation = await createSimulation({ width: 320, height: 180, ...scenes[name], seed: 1 });
  liveliness(simulation);
  const [early, megabytes] = [liveliness(simulation), wasmMegabytes()];
  for (let frame = 0; frame < 57 * 60 * 30; frame++) simulation.step(1 / 30);
  const [late, grown] = [liveliness(simulation), wasmMegabytes() - megabytes];
  const measured = `${(100 * early).toFixed(1)}%, ${(100 * late).toFixed(1)}%; +${grown.toFixed(1)} MB`;
  row(`${name}: pixels changing in minutes 2 and 60; memory`, measured, 'alive, flat', late > early / 3 && grown < 0.5);
  simulation.destroy();
}
