// What the ways of input have in common.
import type { View } from '../display/view.js';
import type { Point } from '../page/projection.js';
import type { Subscriptions } from '../page/subscriptions.js';
import type { Brush } from './brush.js';

/** What input works on. */
export interface Controls {
  host: HTMLElement;
  view: View;
  brush: Brush;
  subscriptions: Subscriptions;
  /** Whether strokes are wanted now. */
  accepts(): boolean;
  wake(): void;
  /** Works a gate, and says whether there was one. */
  press(point: Point): Promise<boolean>;
  togglePause(): void;
  /** Turns the camera by degrees and zooms it by a factor, in a scene that has one. */
  orbit?: (yaw: number, pitch: number, zoom: number) => void;
}

/** Stroke ids that no pointer has. */
export const KEYBOARD = -2;
export const DRAG_AND_DROP = -3;
export const FIRST_SCROLLING_FINGER = -4;

export const isPress = (event: PointerEvent, view: View): boolean =>
  !event.button && !event.composedPath().includes(view.button);
