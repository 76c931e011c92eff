// Water in three dimensions: a frame's ticks and its picture, with the camera turning.
import { createSimulation } from '../dist/core.js';
import { measure, memoryRow, speedRow } from './table.mjs';
import { pouring } from './water-workloads.mjs';

/** @type {import('../dist/types/core/index.js').Simulation | undefined} */
let simulation;

/** @param {import('../dist/types/core/index.js').Scene | string} scene
 * @param {number} fewest particles that the workload must keep in motion */
const turning = (scene, fewest) => async () => {
  simulation?.destroy();
  const running = await createSimulation(scene);
  simulation = running;
  running.resize(1000, 500);
  for (let second = 0; second < 4; second++) running.step(1);
  let yaw = 0;
  return () => {
    yaw = (yaw + 0.6) % 360;
    running.configure({ yaw });
    running.step(1 / 60);
    running.render();
    const { particles = 0, asleep } = running.stats();
    if (asleep || particles < fewest) throw new Error(`the workload has run down to ${particles} particles`);
  };
};

speedRow('water3d, 250,000 voxels in 128³, 1000×500, turning', await measure(turning(pouring, 250_000)), 4);
memoryRow('water3d, 250,000 voxels in 128³: wasm memory', 64);
speedRow('water3d, the scene cascade-3d, 1000×500, turning', await measure(turning('cascade-3d', 1), 30));
speedRow('water3d, the scene cuboids, 1000×500, turning', await measure(turning('cuboids', 1), 30));
