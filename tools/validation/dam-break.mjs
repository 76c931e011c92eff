// A collapsing column of water, beside Martin and Moyce's measurements of one.
import { readFileSync } from 'node:fs';
import { createSimulation } from '../../dist/core.js';

/** In pixels. The column is twice as high as it is wide, as theirs was. */
const [WIDTH, HEIGHT, COLUMN] = [500, 250, 100];
const GRAVITY = 1.5;
const TICK = 1 / 120;

/** The front's distance from the back wall in column widths, Z, against the time T = t·√(2g / width).
 * @returns {Promise<{ simulated: [number, number][], published: [number, number][] }>} */
export async function damBreak() {
  /** @type {{ front: { T: number[], Z: number[] } }} */
  const { front } = JSON.parse(readFileSync(new URL('../../tests/reference/dam-break.json', import.meta.url), 'utf8'));
  const simulation = await createSimulation({
    engine: 'water',
    width: WIDTH,
    height: HEIGHT,
    seed: 1,
    options: { gravity: GRAVITY },
    objects: [{ type: 'pool', shape: 'rectangle', right: COLUMN / WIDTH, top: 1 - (2 * COLUMN) / HEIGHT }],
  });
  /** @type {[number, number][]} */
  const simulated = [];
  for (let time = 0; time < Math.max(...front.T) + 0.05; ) {
    let tip = 0;
    simulation.field('water').data.forEach((wet, index) => {
      if (wet) tip = Math.max(tip, (index % WIDTH) + 1);
    });
    simulated.push([time, tip / COLUMN]);
    simulation.step(TICK);
    time = simulation.stats().time * Math.sqrt((2 * GRAVITY * HEIGHT) / COLUMN);
  }
  simulation.destroy();
  return { simulated, published: front.T.map((time, index) => [time, front.Z[index] ?? Number.NaN]) };
}
