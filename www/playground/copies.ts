// Work on a passing copy of a saved simulation, which leaves the one on screen alone.
import { loadSimulation, type Simulation } from '../core/index.js';

export async function withCopy<Result>(save: Uint8Array, work: (copy: Simulation) => Result): Promise<Result> {
  const copy = await loadSimulation(save);
  try {
    return work(copy);
  } finally {
    copy.destroy();
  }
}
