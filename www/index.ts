import { ownEngines } from './core/internals.js';
import type { PlashFluidElement as OwnElement } from './element/element.js';
import { install } from './install.js';

export * from './core/index.js';
export type { FrameDetail, PlashFluidEventMap } from './element/element.js';
export type { BurstOptions, EffectOptions, FloodOptions } from './element/features/effects/index.js';
export { setWorkerSource } from './install.js';

/** `<plash-fluid>`: live fluid that fills its box. */
export const PlashFluidElement: typeof OwnElement = install(ownEngines);
export type PlashFluidElement = OwnElement;
