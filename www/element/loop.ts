// The page's one animation loop. It runs only while some session has work, and sleeps until one of them is due.
import { clamp } from '../core/clamp.js';
import { affordableInterval, govern, type Load } from './display/quality.js';
import { Refresh } from './display/refresh.js';

export interface Animated extends Load {
  /** The window that shows it. The one that loaded Plash gives no frames while it is hidden. */
  window: Window;
  /** Milliseconds that its last frame took. In the worker, that is the best guess at the one just sent. */
  frameTime: number;
  /** `interval` is the milliseconds that are planned between its frames, and `isEvery` that they are the display's own. */
  frame(dt: number, interval: number, isEvery: boolean): void;
}

/** In seconds: how much of a delay is made up for. */
const MAX_BACKLOG = 0.1;
/** Past this share of their interval, or so many milliseconds, the remaining sessions wait, and go first in the next frame. */
const [BUDGET_SHARE, LONGEST_BUDGET_MS] = [0.84, 22];

/** Longest waiting first, each with whether it has had a frame since it woke. */
const awake = new Map<Animated, boolean>();
const lastFrames = new WeakMap<Animated, number>();
const displays = new WeakMap<Window, Refresh>();
/** The sessions that the last tick found busy, and its time. */
let late: Animated[] = [];
let lateFor = 0;
/** It changes with each frame of the small pictures. */
let isOffBeat = false;

function displayOf({ window: shown }: Animated): Refresh {
  return displays.get(shown) ?? (displays.set(shown, new Refresh(shown, tick.bind(null, shown))).get(shown) as Refresh);
}

function tick(shown: Window, now: number): void {
  const display = displays.get(shown) as Refresh;
  const own = (): Animated[] => [...awake.keys()].filter((session) => session.window === shown);
  // A page's tests may swap the clock for one that is behind.
  const isDue = (session: Animated, early = 0.5): boolean =>
    now > dueOf(session) - early * display.period || now < lastOf(session);
  const due = own().filter((session) => isDue(session));
  const paces = new Set(due.map(({ pace }) => pace.interval));
  // Small pictures fall into step, since each frame of the page costs more than they do.
  const joins = (session: Animated): boolean =>
    session.pace.isSmall && paces.has(session.pace.interval) && isDue(session, 1.5);
  const running = own().filter((session) => due.includes(session) || joins(session));
  if (running.some(({ pace }) => pace.isSmall)) isOffBeat = !isOffBeat;
  run(running, now);
  display.wakeAt(own().reduce((first, session) => Math.min(first, dueOf(session)), Infinity));
}

const lastOf = (session: Animated): number => lastFrames.get(session) ?? -Infinity;
const intervalOf = (session: Animated): number =>
  session.pace.between(displayOf(session).period, affordableInterval, isOffBeat);
const dueOf = (session: Animated): number => lastOf(session) + intervalOf(session);

function run(sessions: Animated[], now: number): void {
  // A busy thread gets no second frame, which input would have to wait behind. The first that is sent makes it busy.
  const free = sessions.filter((session) => !session.transport.busy);
  [late, lateFor] = [sessions.filter((session) => session.transport.busy), now];
  const spent = { main: 0, worker: 0 };
  for (const session of free) {
    const interval = intervalOf(session);
    if (spent[session.transport.thread] > Math.min(BUDGET_SHARE * interval, LONGEST_BUDGET_MS)) continue;
    const [elapsed, longest] = [(now - lastOf(session)) / 1000, MAX_BACKLOG + (interval > 50 ? interval / 1000 : 0)];
    // A rest is no backlog, but one that dozes off between every two frames must still keep time.
    const dt = awake.get(session) || elapsed < longest ? elapsed : 1 / 60;
    // An earlier session's `frame` listener may have stopped this one.
    if (!awake.delete(session)) continue;
    awake.set(session, true);
    lastFrames.set(session, now);
    const start = performance.now();
    session.frame(clamp(dt, 0, longest), interval, interval < 1.5 * displayOf(session).period);
    spent.main += performance.now() - start;
    if (session.transport.thread === 'worker') spent.worker += session.frameTime;
  }
  // One that dozes off after each frame counts too.
  if (free.length) govern([...new Set([...free, ...awake.keys()])], now);
}

/** Called when a frame comes back. If it overran a little, waiting for the next tick would halve the frame rate. */
export function catchUp(): void {
  if (late.some((session) => !session.transport.busy)) run(late, lateFor);
}

export function wake(session: Animated): void {
  if (!awake.has(session)) awake.set(session, false);
  displayOf(session).wakeAt(dueOf(session));
}

export function rest(session: Animated): void {
  if (!awake.delete(session)) return;
  late = late.filter((other) => other !== session);
  if (![...awake.keys()].some((other) => other.window === session.window)) displayOf(session).cancel();
}
