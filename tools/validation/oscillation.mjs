// Times anything that swings.
import { FRAME, run } from './tank.mjs';

/** The mean time between the rises of a signal through 0, and the share of its swing that it keeps in a period.
 * @param {import('./tank.mjs').Simulation} simulation
 * @param {number} seconds
 * @param {() => number} signal */
export function oscillation(simulation, seconds, signal) {
  /** @type {number[]} */
  const rises = [];
  /** @type {number[]} */
  const peaks = [];
  let [last, peak] = [signal(), 0];
  run(simulation, seconds, (time) => {
    const now = signal();
    if (last < 0 && now >= 0) {
      rises.push(time - (FRAME * now) / (now - last));
      peaks.push(peak);
      peak = 0;
    }
    [last, peak] = [now, Math.max(peak, -now)];
  });
  const periods = rises.length - 1;
  return {
    period: ((rises.at(-1) ?? 0) - (rises[0] ?? 0)) / periods,
    kept: ((peaks.at(-1) ?? 0) / (peaks[1] ?? 0)) ** (1 / (periods - 1)),
  };
}
