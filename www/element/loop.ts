// The page's one animation loop. It runs only while some session has work.
import { clamp } from './display/layout.js';
import { govern, type Load } from './display/quality.js';

export interface Animated extends Load {
  /** The window that shows it. The one that loaded Plash gives no frames while it is hidden. */
  window: Window;
  /** Milliseconds that its last frame took. In the worker, that is the best guess at the one just sent. */
  frameTime: number;
  frame(dt: number): void;
}

/** A little under a 60th of a second, so that a 60 Hz display that runs fast skips nothing. */
const PERIOD_MS = 16.6;
const JITTER_MS = 2;
const MAX_BACKLOG = 0.1;
/** Past this, the remaining sessions wait, and go first in the next frame. */
const FRAME_BUDGET_MS = 14;

/** Longest waiting first, each with whether it has had a frame since it woke. */
const awake = new Map<Animated, boolean>();
const lastFrames = new WeakMap<Animated, number>();
const requests = new Map<Window, number>();
let due = 0;
/** The sessions that the last tick found busy, and its time. */
let late: Animated[] = [];
let lateFor = 0;

function run(sessions: Animated[], now: number): void {
  // A busy thread gets no second frame, which input would have to wait behind. The first that is sent makes it busy.
  const free = sessions.filter((session) => !session.transport.busy);
  [late, lateFor] = [sessions.filter((session) => session.transport.busy), now];
  const spent = { main: 0, worker: 0 };
  for (const session of free) {
    if (spent[session.transport.thread] > FRAME_BUDGET_MS) continue;
    const elapsed = (now - (lastFrames.get(session) ?? -Infinity)) / 1000;
    // A rest is no backlog, but one that dozes off between every two frames must still keep time.
    const dt = awake.get(session) || elapsed < MAX_BACKLOG ? elapsed : 1 / 60;
    // An earlier session's `frame` listener may have stopped this one.
    if (!awake.delete(session)) continue;
    awake.set(session, true);
    lastFrames.set(session, now);
    const start = performance.now();
    session.frame(clamp(dt, 0, MAX_BACKLOG));
    spent.main += performance.now() - start;
    if (session.transport.thread === 'worker') spent.worker += session.frameTime;
  }
  govern(free, now);
}

function tick(now: number): void {
  // A page's tests may swap the clock for one that is behind.
  if (due > now + 2 * PERIOD_MS) due = now;
  if (now >= due - JITTER_MS) {
    due = Math.max(due + PERIOD_MS, now + PERIOD_MS / 2);
    run([...awake.keys()], now);
  }
  for (const session of awake.keys()) request(session.window);
}

/** Called when a frame comes back. If it overran a little, waiting for the next tick would halve the frame rate. */
export function catchUp(): void {
  if (late.some((session) => !session.transport.busy)) run(late, lateFor);
}

function request(shown: Window): void {
  if (requests.has(shown)) return;
  const id = shown.requestAnimationFrame((now) => {
    requests.delete(shown);
    // Each window counts its time from its own start.
    tick(shown === window ? now : now + shown.performance.timeOrigin - performance.timeOrigin);
  });
  requests.set(shown, id);
}

export function wake(session: Animated): void {
  if (!awake.has(session)) awake.set(session, false);
  request(session.window);
}

export function rest(session: Animated): void {
  if (!awake.delete(session)) return;
  late = late.filter((other) => other !== session);
  for (const [shown, id] of requests) {
    if ([...awake.keys()].some((other) => other.window === shown)) continue;
    shown.cancelAnimationFrame(id);
    requests.delete(shown);
  }
}
