// The entry for one engine, with the wasm inside. The build makes it once for each, with that engine's wasm and scenes.
// Its functions reach the engines of the page's other entries too.
import './inline.js';
import type * as core from './core/index.js';
import { ownEngines } from './core/internals.js';
import type { PlashFluidElement as OwnElement } from './element/element.js';
import { engineOfSave, engineOfScene, install, setWith } from './install.js';

export type { Simulation } from './core/index.js';
export { scenes, setWasmSource } from './core/index.js';
export type * from './core/types.js';
export type { FrameDetail, PlashFluidEventMap } from './element/element.js';
export type { BurstOptions, EffectOptions, FloodOptions } from './element/features/effects/index.js';
export { setWorkerSource } from './install.js';

/** `<plash-fluid>`: live fluid that fills its box. */
export const PlashFluidElement: typeof OwnElement = install(ownEngines);
export type PlashFluidElement = OwnElement;

/** Starts a scene, or the built-in scene of that name. */
export const createSimulation: typeof core.createSimulation = async (scene) =>
  (await setWith(engineOfScene(scene))).create(scene);

/** Continues from the bytes of `save()`. */
export const loadSimulation: typeof core.loadSimulation = async (bytes) =>
  (await setWith(engineOfSave(bytes))).load(bytes);

/** Every option of an engine, with its type, default and range. */
export const describeOptions: typeof core.describeOptions = async (engine) =>
  (await setWith(engine)).describeOptions(engine);
