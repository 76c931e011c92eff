// Mouse, pen, touch and keys.
import type { Controls } from './controls.js';
import { drag } from './drag.js';
import { follow } from './follow.js';
import { keys } from './keys.js';

export const POINTER_MODES = ['drag', 'hover', 'page', 'none'] as const;
export type PointerMode = (typeof POINTER_MODES)[number];

export function listenForInput(mode: PointerMode, controls: Controls): void {
  if (mode === 'drag') {
    drag(controls);
    keys(controls);
  } else if (mode !== 'none') follow(controls, mode === 'page');
}
