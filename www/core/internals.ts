// What the element and the playground need of the core beyond its exports. They are bundled apart from it, and
// whatever it exports is public, so this hangs from `createSimulation` by a symbol.
import { createSimulation } from '../core/index.js';
import type { EngineSet } from './engine-set.js';

/** @internal */
export const ownEngines: EngineSet = Reflect.get(createSimulation, Symbol.for('plash.internals'));
