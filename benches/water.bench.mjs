import { createSimulation } from '../dist/core.js';
import { measure, memoryRow, row, speedRow } from './table.mjs';
import { javascriptRain } from './water-baseline.mjs';
import { RAIN, rain, sloshing } from './water-workloads.mjs';

/** @type {import('../dist/core.js').Simulation | undefined} */
let current;

/** Keeps one simulation at a time, so that the memory is one's.
 * @param {() => Promise<import('../dist/core.js').Simulation>} create */
async function replace(create) {
  current?.destroy();
  current = await create();
  return current;
}

/** @param {() => Promise<import('../dist/core.js').Simulation>} create */
const ticks = (create) => async () => {
  const simulation = await replace(create);
  return () => simulation.step(1);
};

/** The share of the particles that moved in the last tick, from a sample of them. */
function movingShare() {
  const samples = Array.from({ length: 2000 }, (_, index) => current?.sample((index * 0.618034) % 1, index / 2000));
  const wet = samples.filter((sample) => sample?.density);
  return wet.filter((sample) => sample?.vx || sample?.vy).length / wet.length;
}

// Rain starts as an orderly fall. Spreading then mixes the list, and particles get in each other's way.
for (const [name, warmUp, rounds] of /** @type {const} */ ([
  ['falling in order', 0, 10],
  ['churned for 500 ticks', 500, 20],
])) {
  /** @param {() => unknown} tick */
  const warmed = (tick) => {
    for (let count = 0; count < warmUp; count++) tick();
    return tick;
  };
  const wasm = await measure(async () => warmed(await ticks(() => rain())()), rounds);
  speedRow(`water, simple: a tick of 1,000,000, ${name}`, wasm, 10);
  const share = movingShare();
  row('  of which moving at the end', `${(100 * share).toFixed(1)}%`, '90%', share >= 0.9);
  speedRow('  the same in typed-array JavaScript', await measure(() => warmed(javascriptRain()), rounds));
}
memoryRow('water, simple: memory for 1,000,000', 64);

async function lake() {
  const { width, height } = RAIN;
  const objects = [{ type: 'pool', shape: 'rectangle', top: 0.5 }];
  return createSimulation({ engine: 'water', width, height, options: { pressure: false, tickRate: 1 }, objects });
}
const resting = await measure(ticks(lake), 10);
row(
  'water, simple: a tick of 1,000,000 at rest',
  `${(resting.ms * 1000).toFixed(1)} µs`,
  'Y/200',
  resting.speed >= 200,
);

const cascade = await measure(async () => {
  const simulation = await replace(() => createSimulation('cascade'));
  simulation.step(10);
  return () => {
    simulation.step(1 / 60);
    simulation.render();
  };
});
speedRow('water, simple: a frame of cascade', cascade, 25);

for (const [particles, target] of /** @type {const} */ ([
  [20_000, 10],
  [100_000, 3],
])) {
  const frames = await measure(async () => {
    current?.destroy();
    const { simulation, frame } = await sloshing(particles);
    current = simulation;
    return frame;
  });
  speedRow(`water, pressure: a frame of ${particles.toLocaleString('en')} sloshing on 1000×500`, frames, target);
}
