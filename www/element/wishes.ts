import { parseNumber } from './attributes.js';
import { featuresOf } from './features/active.js';
import type { PointerMode } from './input/input.js';
import type { MirroredProperties } from './properties.js';
import type { Look } from './viewport.js';

/** What the element's own attributes ask for. */
export interface Wishes extends Look {
  pointer: PointerMode;
  paused: boolean;
  /** The most pictures a second, or 0 for as many as the motion needs. */
  fps: number;
}

export function wishesOf(host: Element & MirroredProperties, paused: boolean): Wishes {
  const { pointer = 'drag', quality = 'auto', fit = 'contain' } = host;
  const isDetailed = featuresOf(host).some((each) => each.isDetailed);
  const fps = parseNumber(`${host.fps}`);
  return { pointer, quality, fit, isDetailed, fps: fps >= 1 ? fps : 0, paused };
}
