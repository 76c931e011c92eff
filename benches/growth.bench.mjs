// How water's time and memory for each particle grow from a workload to one ten times its size.
import { measure, row, wasmMegabytes } from './table.mjs';
import { pouring, rain, sloshing } from './water-workloads.mjs';

/** @typedef {typeof import('../dist/core.js').createSimulation} Create */

/** Each takes the share of its full size.
 * @type {Record<string, (share: number, create: Create) => Promise<{ simulation: import('../dist/core.js').Simulation, frame: () => unknown }>>} */
const WORKLOADS = {
  async 'simple water, 100,000 to 1,000,000'(share, create) {
    const simulation = await rain(Math.sqrt(share), create);
    return { simulation, frame: () => simulation.step(1) };
  },
  'pressure, 10,000 to 100,000': (share, create) => sloshing(100_000, Math.sqrt(share), create),
  async 'water3d, 25,000 to 250,000'(share, create) {
    const shrunk = (/** @type {number[]} */ voxel, round = Math.round) =>
      voxel.map((at) => round(at * Math.cbrt(share)));
    const simulation = await create({
      ...pouring,
      width: Math.round(1000 * Math.sqrt(share)),
      height: Math.round(500 * Math.sqrt(share)),
      options: { ...pouring.options, size: shrunk([128, 128, 128], Math.ceil) },
      objects: pouring.objects.map(({ from, to, rate, ...rest }) => ({
        ...rest,
        from: shrunk(from, Math.floor),
        to: shrunk(to, Math.ceil),
        rate: rate && rate * share ** (2 / 3),
      })),
    });
    simulation.step(2);
    const frame = () => {
      simulation.step(1 / 60);
      return simulation.render();
    };
    return { simulation, frame };
  },
};

for (const [name, start] of Object.entries(WORKLOADS)) {
  const costs = [];
  for (const share of [0.1, 1]) {
    // A copy of the module has a wasm memory of its own.
    const { createSimulation } = await import(`../dist/core.js?${encodeURIComponent(name)}${share}`);
    const { simulation, frame } = await start(share, createSimulation);
    const { speed } = await measure(() => frame, 10, 5);
    const { particles = 0 } = simulation.stats();
    costs.push({ time: 1 / speed / particles, memory: wasmMegabytes() / particles });
  }
  const [time, memory] = [costs[1].time / costs[0].time, costs[1].memory / costs[0].memory];
  row(
    `${name}: time and memory each`,
    `${time.toFixed(2)}×, ${memory.toFixed(2)}×`,
    '1.5×',
    Math.max(time, memory) <= 1.5,
  );
}
