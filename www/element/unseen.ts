// Pictures that nobody sees are kept true too, since a printer or a tool that copies the page gives no warning.
// They are drawn one at a time, in rounds with a rest between, so one that keeps changing costs little.
import { clamp } from '../core/clamp.js';
import { delay } from './page/delay.js';

const BETWEEN_ROUNDS_MS = 150;
const LONGEST_REST_MS = 1000;
/** One whose worker is stuck holds the others up for no longer than this. */
const LONGEST_TURN_MS = 500;

const queue = new Set<() => Promise<unknown>>();
let isWorking = false;

export async function takeTurn(job: () => Promise<unknown>): Promise<void> {
  queue.add(job);
  if (isWorking) return;
  isWorking = true;
  for (await delay(); queue.size; ) {
    const start = performance.now();
    for (const next of [...queue]) {
      queue.delete(next);
      await Promise.race([next().then(() => delay()), delay(LONGEST_TURN_MS)]);
    }
    await delay(clamp(performance.now() - start, BETWEEN_ROUNDS_MS, LONGEST_REST_MS));
  }
  isWorking = false;
}
