// The published flows that ink is compared with, run on the built package.
import { readFileSync } from 'node:fs';
import { createSimulation, scenes } from '../../dist/core.js';

/** @typedef {[number, number][]} Points */

const ghia = JSON.parse(readFileSync(new URL('../../tests/reference/cavity.json', import.meta.url), 'utf8'));

/** The built-in scene `cavity`, run until a second changes no centre-line velocity by more than `steady`.
 * Positions and velocities are in Ghia's frame, whose y points up.
 * @param {{ reynolds: 100 | 1000, resolution: number, dt: number, steady: number }} settings */
export async function cavity({ reynolds, resolution, dt, steady }) {
  const scene = scenes.cavity;
  const options = { ...scene.options, resolution, viscosity: 1 / reynolds };
  const simulation = await createSimulation({ ...scene, seed: 1, options });
  const along = {
    u: (/** @type {number} */ y) => simulation.sample(0.5, 1 - y).vx,
    v: (/** @type {number} */ x) => -simulation.sample(x, 0.5).vy,
  };
  const places = Array.from({ length: resolution }, (_, cell) => (cell + 0.5) / resolution);
  const profiles = () => [...places.map(along.u), ...places.map(along.v)];
  for (let change = 1; change > steady && simulation.stats().time < 300; ) {
    const before = profiles();
    for (let step = 0; step < Math.round(1 / dt); step++) simulation.step(dt);
    change = Math.max(...profiles().map((value, index) => Math.abs(value - (before[index] ?? 0))));
  }
  /** @param {'u' | 'v'} name
   * @param {number[]} stations */
  const compare = (name, stations) => {
    /** @type {Points} */
    const published = stations.map((place, index) => [place, ghia[name][reynolds][index]]);
    // The first and last stations are the walls themselves.
    const errors = published.slice(1, -1).map(([place, value]) => Math.abs(along[name](place) - value));
    /** @type {Points} */
    const simulated = places.map((place) => [place, along[name](place)]);
    return { published, simulated, error: Math.max(...errors) };
  };
  const result = { u: compare('u', ghia.u.y), v: compare('v', ghia.v.x), seconds: simulation.stats().time };
  simulation.destroy();
  return result;
}

/** Schäfer and Turek's case 2D-2, scaled so that the channel is one height high.
 * The wake takes 5 s to start swinging, which a coarse grid can do. It then has `settle` seconds on the grid asked for.
 * @param {{ resolution: number, settle: number, periods: number }} settings */
export async function cylinder({ resolution, settle, periods }) {
  const [length, height, diameter, viscosity, dt] = [2.2, 0.41, 0.1, 0.001, 41 / resolution / 120];
  const simulation = await createSimulation({
    engine: 'ink',
    width: Math.round((4 * resolution * length) / height),
    height: 4 * resolution,
    seed: 1,
    options: { resolution: 41, viscosity: viscosity / height ** 2, vorticity: 0, velocityFade: 0 },
    objects: [
      { type: 'edge', side: 'all', mode: 'sticky' },
      { type: 'edge', side: 'left', mode: 'inflow', vx: 1 / height, profile: 'parabolic' },
      { type: 'edge', side: 'right', mode: 'open' },
      { type: 'wall', id: 'cylinder', x: 0.2 / length, y: 1 - 0.2 / height, radius: diameter / 2 / height },
    ],
  });
  for (let step = 0; step < 600; step++) simulation.step(1 / 120);
  simulation.configure({ resolution });
  /** @type {Points} */
  const signal = [];
  /** @type {number[]} */
  const crossings = [];
  // Each coefficient is 2F / (U²·D), in the case's own units.
  const [peak, toCoefficient] = [{ drag: 0, lift: 0 }, (2 * height ** 3) / diameter];
  for (let step = 1, last = 0; crossings.length <= periods && step * dt < settle + periods; step++) {
    simulation.step(dt);
    const [time, speed] = [step * dt, -simulation.sample(0.4 / length, 0.5).vy * height];
    if (time > settle) {
      signal.push([time, speed]);
      const { fx, fy } = simulation.force('cylinder');
      [peak.drag, peak.lift] = [Math.max(peak.drag, fx * toCoefficient), Math.max(peak.lift, -fy * toCoefficient)];
      if (last < 0 && speed >= 0) crossings.push(time - (dt * speed) / (speed - last));
    }
    last = speed;
  }
  simulation.destroy();
  const period = ((crossings[periods] ?? Number.NaN) - (crossings[0] ?? 0)) / periods;
  return { signal, ...peak, strouhal: diameter / period };
}
