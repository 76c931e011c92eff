// The classic script: an entry with the wasm inside, as the global `Plash`. For one engine, the build swaps the entry.
import './inline.js';
import * as exports from './index.js';
import { loadedScenes } from './install.js';

const page = globalThis as { Plash?: Partial<typeof exports> };
// An earlier copy stays in charge. An element whose id is "Plash" is a global of that name too, and gives way.
const earlier = page.Plash?.createSimulation && page.Plash;
if (!earlier) page.Plash = exports;
else {
  // This copy knows the earlier one's scenes only if the two could trade engines.
  const [all, known] = [loadedScenes(), Object.keys(earlier.scenes ?? {})];
  if (known.every((name) => all[name]) && Object.keys(all).length > known.length) {
    page.Plash = { ...earlier, scenes: Object.freeze(all) as typeof exports.scenes };
  }
}
