// What the page's `quality="auto"` widgets can afford together: how many pixels, how often, and how fine a liquid's grid.
// A slow machine gives up the pixels over the standard, then frames, then sharpness, and only then real time.

import { clamp } from '../../core/clamp.js';
import type { Transport } from '../../core/threads/transport.js';
import type { Capabilities } from '../../generated/engines.js';
import { LIVELY, type Pace, SLOW } from '../pace.js';

export const QUALITIES = ['auto', 'low', 'medium', 'high'] as const;
export type Quality = (typeof QUALITIES)[number];

export interface Demand {
  quality: Quality;
  /** Whether it shows a photo, whether it is a gradient, and whether it is ripples over a floor with nothing on it. */
  isDetailed: boolean;
  isSoft?: boolean;
  isBare?: boolean;
}

export const demandOf = (asked: Demand, settings: { get<Value>(key: string): Value }): Demand => ({
  ...asked,
  isSoft: settings.get('gradient'),
  isBare: settings.get('tiles') === 0,
});

/** A widget, as the budget sees it. */
export interface Load {
  /** Milliseconds that its last picture took, with any step that comes once for each picture. */
  cost: number;
  /** The share of its thread that goes to steps however seldom it is drawn. */
  stepping: number;
  pace: Pace;
  transport: Transport;
  /** `adaptivePixels` are its pixels if it follows the cap, else 0. */
  viewport: { adaptivePixels: number; hasAdaptiveGrid: boolean; refit(): void };
}

const PINNED_CAPS = { low: 480 * 270, medium: 1024 * 576, high: 1920 * 1080 };
/** The most pixels that a picture at rest is given. */
export const SHARPEST = 3840 * 2160;
/** The pixels that frames are given up for. */
const STANDARD = 768 * 480;
/** A gradient has no detail that more would show, and an outline with fewer would blur and save next to nothing. */
const [SOFT_CAP, LEAST_OUTLINE] = [416 * 260, 640 * 360];
const LADDER = [256, 320, 416, 480, 560, 640, 0, 896, 1024, 1280, 1600, 2048].map(
  (width) => (width * width * 9) / 16 || STANDARD,
);
/** The share of its thread that the widgets may take. The main thread has the page's own work to do as well. */
const ALLOWANCE = { main: 0.78, worker: 0.9 };
/** The share of that which a new size aims at. The rest is the hysteresis. */
const COMFORTABLE = 0.8;
/** Widgets that cannot shrink may not squeeze the others below this. */
const LEAST_SHARE = 0.3;
/** A background runs for as long as the page is open. It gets more than the standard only for this share of the allowance. */
const THRIFT = 0.12;
/** Steps that take more of the allowance than this get a coarser grid. They cost about the cube of its rows. */
const MOST_STEPPING = 0.7;
const [COARSEST_GRID, GRID_RUNG] = [0.5, 0.1];
/** Just under the periods of the usual displays, and of every second refresh of theirs. */
const INTERVALS = [4, 6.9, 8.3, 11.1, 13.3, 16.6, 22.2, 26.6];
const WINDOW_MS = 250;

/** The least milliseconds between pictures that the machine keeps up with. */
export let affordableInterval = 0;
/** The share of its `resolution` that a liquid gets. */
export let gridShare = 1;
let autoCap = STANDARD;
/** For each recent frame, over the allowance: the milliseconds that follow the cap, those that do not, and the stepping. */
let samples: number[][] = [];
let windowStart = 0;

/** Lets a quantity rise only after some windows in which it could have. A rise that did not last makes the next wait longer. */
class Patience {
  #windows = 0;
  #needed = 3;
  #lastRise = -Infinity;

  settle(present: number, wanted: number, now: number): number {
    this.#windows = wanted > present ? this.#windows + 1 : 0;
    if (wanted < present) this.#needed = now - this.#lastRise < 5000 ? clamp(this.#needed * 2, 8, 64) : 8;
    else if (this.#windows < this.#needed) return present;
    else [this.#windows, this.#lastRise, this.#needed] = [0, now, Math.max(3, this.#needed - 2)];
    return wanted;
  }
}
const [forPixels, forGrid, forFrames] = [new Patience(), new Patience(), new Patience()];

/** Whether it draws a sharp edge at any size, from a grid that does not depend on that size. */
export const hasOutline = ({ inertia, surface }: Capabilities): boolean => inertia || surface;

/** Blur shows sooner in a photo or an outline than in ink, so those have so many times the pixels. */
export const sharpnessOf = ({ isDetailed, isBare }: Demand, engine: Capabilities): number =>
  isDetailed ? 3.6 : hasOutline(engine) && !isBare ? 1.6 : 1;

export function capOf(demand: Demand, engine: Capabilities, isAtRest = false): number {
  if (demand.quality !== 'auto') return PINNED_CAPS[demand.quality];
  const cap = Math.max(autoCap * sharpnessOf(demand, engine), hasOutline(engine) ? LEAST_OUTLINE : 0);
  return isAtRest ? SHARPEST : demand.isSoft && !demand.isDetailed ? Math.min(cap, SOFT_CAP) : cap;
}

/** Called after each frame, with the widgets that are running. */
export function govern(loads: Load[], now: number): void {
  let [adaptive, fixed, stepping, largest] = [0, 0, 0, 0];
  for (const { cost, stepping: own, transport, viewport } of loads) {
    const allowance = ALLOWANCE[transport.thread];
    if (viewport.adaptivePixels) adaptive += cost / allowance;
    else fixed += cost / allowance;
    stepping += own / allowance;
    largest = Math.max(largest, viewport.adaptivePixels);
  }
  if (!(adaptive + fixed + stepping)) return;
  if (samples.push([adaptive, fixed, stepping]) === 1) windowStart = now;
  if (now - windowStart < WINDOW_MS || samples.length < 5) return;
  // The median, so that a collection or another script's hiccup changes nothing.
  const typical = (part: number): number =>
    samples.map((sample) => sample[part] as number).sort((a, b) => a - b)[samples.length >> 1] as number;
  [adaptive, fixed, stepping] = [typical(0), typical(1), typical(2)];
  samples = [];

  const before = `${[autoCap, gridShare]}`;
  const hasGrid = loads.some(({ viewport }) => viewport.hasAdaptiveGrid);
  if (hasGrid) gridShare = forGrid.settle(gridShare, gridFor(stepping), now);
  // Widgets well under the cap lose nothing by it, and say nothing about a higher one.
  const isCapped = largest > autoCap * 0.9;
  if (adaptive) {
    /** The pixels that fit a share of the allowance, at so many milliseconds between pictures. */
    const fitting = (interval: number, share = 1): number =>
      (largest * share * Math.max(LEAST_SHARE, 1 - (stepping + fixed / interval) / share) * interval) / adaptive;
    const isLively = loads.some(({ pace }) => pace.interval <= LIVELY);
    // A pointer's visit changes no size, since each resampling blurs.
    const isVisited = loads.some(({ pace }) => pace.isVisited);
    const allowed = (isThrifty: boolean, share: number): number =>
      Math.max(
        share * (isThrifty ? fitting(SLOW, THRIFT) : fitting(LIVELY)),
        Math.min(share * fitting(SLOW), STANDARD),
      );
    const rungUnder = (most: number): number => LADDER.findLast((pixels) => pixels <= most) ?? (LADDER[0] as number);
    const [higher, lower] = [!isLively || isVisited, !isLively && !isVisited].map((isThrifty) =>
      rungUnder(allowed(isThrifty, COMFORTABLE)),
    ) as [number, number];
    const mayRise = higher > autoCap && isCapped;
    const mustFall = allowed(!isLively && !isVisited, 1) < Math.min(largest, autoCap);
    autoCap = forPixels.settle(autoCap, mustFall ? lower : mayRise ? higher : autoCap, now);
  }
  if (before !== `${[autoCap, gridShare]}`) {
    for (const { viewport } of loads) viewport.refit();
    // What was measured is of other sizes.
    return;
  }
  const interval = (adaptive + fixed) / Math.max(1 - stepping, 0.1);
  // Sharpness comes back before frames do.
  const isBlurred = (isCapped && autoCap < STANDARD) || (hasGrid && gridShare < 1);
  const over = (least: number): number => INTERVALS.find((each) => each >= least) ?? SLOW;
  const wanted = isBlurred
    ? SLOW
    : Math.max(over(interval), Math.min(over(interval / COMFORTABLE), affordableInterval));
  affordableInterval = -forFrames.settle(-affordableInterval, -wanted, now);
}

function gridFor(stepping: number): number {
  const fitting = (share: number): number => gridShare * Math.cbrt((share * MOST_STEPPING) / stepping);
  const rung = clamp(Math.floor(fitting(COMFORTABLE) / GRID_RUNG) * GRID_RUNG, COARSEST_GRID, 1);
  return rung > gridShare || stepping > MOST_STEPPING ? rung : gridShare;
}
