// The page's one animation loop. It runs only while some widget has work.
import { govern, type Load } from './quality.js';

export interface Animated extends Load {
  frame(dt: number): void;
}

/** A little under a 60th of a second, so that a 60 Hz display that runs fast skips nothing. */
const PERIOD_MS = 16.6;
const JITTER_MS = 2;
const MAX_BACKLOG = 0.1;
/** Past this, the remaining widgets wait, and go first in the next frame. */
const FRAME_BUDGET_MS = 14;

/** Each widget with the time of its last frame, longest waiting first. */
const awake = new Map<Animated, number | undefined>();
let request = 0;
let due = 0;

function tick(now: number): void {
  request = 0;
  if (now >= due - JITTER_MS) {
    due = Math.max(due + PERIOD_MS, now + PERIOD_MS / 2);
    const start = performance.now();
    for (const widget of [...awake.keys()]) {
      const last = awake.get(widget) ?? now - PERIOD_MS;
      // An earlier widget's `frame` listener may have stopped this one.
      if (!awake.delete(widget)) continue;
      awake.set(widget, now);
      widget.frame(Math.min(Math.max(now - last, 0) / 1000, MAX_BACKLOG));
      if (performance.now() - start > FRAME_BUDGET_MS) break;
    }
    govern([...awake.keys()], now);
  }
  if (awake.size) request ||= requestAnimationFrame(tick);
}

export function wake(widget: Animated): void {
  if (!awake.has(widget)) awake.set(widget, undefined);
  request ||= requestAnimationFrame(tick);
}

export function rest(widget: Animated): void {
  if (!awake.delete(widget) || awake.size) return;
  cancelAnimationFrame(request);
  request = due = 0;
}
