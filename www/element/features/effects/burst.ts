// Ink that flies outward. Fluid cannot spread evenly from a place, so it goes as jets, each of which curls at its head.

import { clamp } from '../../../core/clamp.js';
import type { Box } from '../../../core/stepper.js';
import type { Splat } from '../../../core/types.js';
import { BURST_MS } from './arguments.js';

/** The share of a jet's way that it is led. It coasts for the rest. */
const LED = 0.85;

/** In heights. */
interface Jet {
  x: number;
  y: number;
  dx: number;
  dy: number;
  width: number;
  color: string;
}

/** Quick at first. */
const ease = (progress: number): number => 1 - (1 - progress) ** 2;

export class Burst {
  readonly #jets: Jet[];
  readonly #aspect: number;
  #progress = 0;

  constructor(box: Box, radius: number, aspect: number, colors: readonly string[]) {
    const [left, right] = [box.left * aspect, box.right * aspect];
    // The jets aim at points that are evenly spaced round a larger box, each from the nearest point of the outline.
    const [width, height] = [right - left + radius, box.bottom - box.top + radius];
    const count = clamp(Math.round((5 * (width + height)) / radius), 0, 48);
    const turn = Math.random();
    this.#aspect = aspect;
    this.#jets = Array.from({ length: count }, (_, index) => {
      const around = (((index + turn + 0.4 * Math.random()) / count) % 1) * 2 * (width + height);
      const along = (start: number, length: number): number =>
        clamp(around - start, 0, length) - clamp(around - start - width - height, 0, length) - radius / 2;
      const [aimX, aimY] = [left + along(0, width), box.top + along(width, height)];
      const [x, y] = [clamp(aimX, left, right), clamp(aimY, box.top, box.bottom)];
      const reach = index % 2 ? 0.4 + 0.25 * Math.random() : 0.7 + 0.2 * Math.random();
      const scale = (radius * reach) / Math.hypot(aimX - x, aimY - y);
      const color = colors[index % colors.length] as string;
      return { x, y, dx: (aimX - x) * scale, dy: (aimY - y) * scale, width: radius * (0.07 + 0.06 * reach), color };
    });
  }

  /** What it pours on its way to `progress`, from 0 to 1. */
  advance(progress: number): Splat[] {
    const [from, to] = [ease(this.#progress), ease(progress)];
    const speed = (1 - (this.#progress + progress) / 2) * (2700 / BURST_MS);
    // The flow carries the ink for the last of the way, and curls it.
    const amount = 1 - this.#progress ** 2;
    this.#progress = progress;
    return this.#jets.map(({ x, y, dx, dy, width, color }) => ({
      fromX: (x + dx * from * LED) / this.#aspect,
      fromY: y + dy * from * LED,
      x: (x + dx * to * LED) / this.#aspect,
      y: y + dy * to * LED,
      vx: dx * speed,
      vy: dy * speed,
      radius: width * (0.45 + 0.75 * to),
      amount,
      color,
    }));
  }
}
