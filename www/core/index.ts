import type { BuiltInScenes } from '../generated/scene-names.js';
import { builtInScenes } from '../generated/scenes.js';
import { wasmAddresses } from '../generated/wasm-addresses.js';
import { EngineSet } from './engine-set.js';
import type { Simulation } from './simulation.js';
import type { Engine, OptionDescription, Scene } from './types.js';

export type * from './types.js';
export { setWasmSource } from './wasm.js';
export type { Simulation };

const engineSet = new EngineSet(builtInScenes as Record<string, Scene>, wasmAddresses);

/** The built-in scenes by name. They are shared, so they are frozen: copy one to change it. */
export const scenes = engineSet.scenes as Readonly<BuiltInScenes & Record<string, Scene>>;

/** Starts a scene, or the built-in scene of that name. */
export function createSimulation(scene: Scene | string): Promise<Simulation> {
  return engineSet.create(scene);
}

/** Continues from the bytes of `save()`. */
export function loadSimulation(bytes: Uint8Array | ArrayBuffer): Promise<Simulation> {
  return engineSet.load(bytes);
}

/** Every option of an engine, with its type, default and range. */
export function describeOptions(engine: Engine): Promise<Record<string, OptionDescription>> {
  return engineSet.describeOptions(engine);
}

Reflect.defineProperty(createSimulation, Symbol.for('plash.internals'), { value: engineSet });
