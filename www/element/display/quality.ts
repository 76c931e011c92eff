// The page's one cap on the pixels of its `quality="auto"` widgets.
import type { Transport } from '../../core/threads/transport.js';
import type { Capabilities } from '../../generated/engines.js';

export const QUALITIES = ['auto', 'low', 'medium', 'high'] as const;
export type Quality = (typeof QUALITIES)[number];

export interface Demand {
  quality: Quality;
  /** Whether it shows a photo. */
  isDetailed: boolean;
}

/** A widget, as the cap sees it. */
export interface Load {
  /** Milliseconds that its last step and picture took. */
  cost: number;
  /** The part of that which a smaller picture would not save. */
  fixedCost: number;
  transport: Transport;
  /** `adaptivePixels` are its pixels if it follows the cap, else 0. */
  viewport: { adaptivePixels: number; refit(): void };
}

const PINNED_CAPS = { low: 480 * 270, medium: 1024 * 576, high: 1920 * 1080 };
/** The most pixels that a picture at rest is given. */
export const SHARPEST = 3840 * 2160;
const LADDER = [256, 320, 416, 512, 640, 768, 896, 1024, 1280, 1600].map((width) => (width * width * 9) / 16);
/** Milliseconds of a frame that the widgets may take. The main thread has the page's own work to do as well. */
const ALLOWANCE = { main: 12, worker: 15 };
/** The share of that which a new size aims at. The rest is the hysteresis. */
const COMFORTABLE = 0.79;
/** Widgets that cannot shrink may not squeeze the others below this. */
const LEAST_SHARE = 0.35;
const WINDOW_MS = 250;

let autoCap = 768 * 432;
/** The share of a frame's allowance that each recent frame used. */
let samples: number[] = [];
let windowStart = 0;
let calmWindows = 0;
let patience = 3;
let lastRise = -Infinity;

/** Whether it draws a sharp edge at any size, from a grid that does not depend on that size. */
export const hasOutline = ({ dye, crispPixels, camera }: Capabilities): boolean => !(dye || crispPixels || camera);

/** Blur shows far sooner in a photo or an outline than in ink, so those start with so many times the pixels. */
export const sharpnessOf = ({ isDetailed }: Demand, engine: Capabilities): number =>
  isDetailed || hasOutline(engine) ? 4 : 1;

export function capOf(demand: Demand, engine: Capabilities, isAtRest = false): number {
  if (demand.quality !== 'auto') return PINNED_CAPS[demand.quality];
  // Below that, an outline would blur and save next to nothing.
  const least = hasOutline(engine) ? PINNED_CAPS.medium : 0;
  return isAtRest ? SHARPEST : Math.max(autoCap * sharpnessOf(demand, engine), least);
}

/** Called after each frame, with the widgets that are running. */
export function govern(loads: Load[], now: number): void {
  let [adaptive, fixed, largest] = [0, 0, 0];
  for (const { cost, fixedCost, transport, viewport } of loads) {
    const { adaptivePixels } = viewport;
    const savable = adaptivePixels ? Math.max(cost - fixedCost, 0) : 0;
    adaptive += savable / ALLOWANCE[transport.thread];
    fixed += (cost - savable) / ALLOWANCE[transport.thread];
    largest = Math.max(largest, adaptivePixels);
  }
  if (!adaptive) return;
  if (samples.push(adaptive / Math.max(LEAST_SHARE, 1 - fixed)) === 1) windowStart = now;
  if (now - windowStart < WINDOW_MS || samples.length < 5) return;
  // The median, so that a collection or another script's hiccup changes nothing.
  const typical = samples.sort((a, b) => a - b)[samples.length >> 1] as number;
  samples = [];

  const affordable = (largest * COMFORTABLE) / typical;
  let cap = autoCap;
  if (typical > 1) {
    cap = Math.min(cap, LADDER.findLast((pixels) => pixels <= affordable) ?? (LADDER[0] as number));
    // A rise that did not last makes the next one wait longer.
    if (cap < autoCap) patience = now - lastRise < 5000 ? Math.min(Math.max(patience * 2, 8), 64) : 8;
  }
  const next = LADDER.find((pixels) => pixels > autoCap) ?? Infinity;
  // Widgets well under the cap would not grow with it, and so say nothing about the next rung.
  calmWindows = next <= affordable && largest > autoCap * 0.9 ? calmWindows + 1 : 0;
  if (calmWindows >= patience) [cap, lastRise, patience] = [next, now, Math.max(3, patience - 2)];
  if (cap === autoCap) return;
  [autoCap, calmWindows] = [cap, 0];
  for (const load of loads) load.viewport.refit();
}
