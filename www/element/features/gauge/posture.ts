// The options that follow from a gauge's box: which way it fills, how fine a grid it needs, and how it rolls while it waits.

import { clamp } from '../../../core/clamp.js';
import type { Options } from '../../../core/types.js';
import { measure, windowOf } from '../../display/layout.js';
import type { Subscriptions } from '../../page/subscriptions.js';
import type { Owner } from '../feature.js';

/** A bar is no more CSS pixels tall than the first, and at least the second times as wide. No level could be read up it. */
const BAR = [40, 5] as const;
/** A plain gauge of up to so many CSS pixels each way has this many rows, which are finer than a full page's. */
const [SMALL, SMALL_ROWS] = [200, 32];
/** While it waits: how full it is, and the share of its height by which the surface would tilt at the sides. */
const [WAITING_LEVEL, ROLL] = [0.4, 0.17];
/** In degrees. */
const LEAST_SWAY = 3.5;

/** Gravity swings at half the rate at which the liquid would slosh, which splashes nothing. A bar would take too long
 * over that, so its gravity is stronger, and swings at the rate itself. */
function rollingOf(aspect: number): Options & { sway: number } {
  const [width, wavenumber] = [Math.max(aspect, 1), Math.PI / aspect];
  const gravity = Math.min(8 * width * width, 100);
  const natural = Math.sqrt(gravity * wavenumber * Math.tanh(wavenumber * WAITING_LEVEL)) / (2 * Math.PI);
  const tempo = clamp(natural / 2, Math.min(natural, 0.2), 0.42);
  const sway = Math.max((Math.atan((2 * ROLL) / Math.max(aspect, 0.5)) * 180) / Math.PI, LEAST_SWAY);
  return { level: WAITING_LEVEL, gravityAngle: 0, gravity, sway, tempo, viscosity: 0.012 * width ** 0.65 };
}

export class Posture {
  readonly #owner: Owner;
  /** It has the stage's size, but for a pixel that tells the direction of the text. */
  readonly #probe = document.createElement('s');
  #told = '';

  constructor(owner: Owner) {
    this.#owner = owner;
    this.#probe.style.cssText = 'position:absolute;inset:0 0 0 1px;inset-inline-start:0;visibility:hidden';
    owner.view.stage.append(this.#probe);
  }

  watch(subscriptions: Subscriptions): void {
    const changed = (): unknown => this.#told === JSON.stringify(this.#survey()) || this.#owner.redeclare();
    subscriptions.keep(new (windowOf(this.#probe).ResizeObserver)(changed)).observe(this.#probe);
  }

  /** `isPlain` if it runs the built-in gauge as that is. */
  options(isPlain: boolean, isWaiting: boolean): Options {
    const survey = this.#survey();
    const { side, isSmall, aspect } = survey;
    this.#told = JSON.stringify(survey);
    const options = { ...(side && { gravityAngle: 90 * side }), ...(isPlain && isSmall && { resolution: SMALL_ROWS }) };
    if (!isWaiting) return options;
    const rolling = rollingOf(aspect);
    // Held still, it is aslant, so that it is taken for no value.
    const still = this.#owner.isHeld() && { gravityAngle: rolling.sway, sway: 0 };
    return { ...options, ...rolling, ...still };
  }

  /** `side` is that of the picture that it fills from: −1 for the left, 1 for the right, and 0 for neither. */
  #survey(): { side: number; isSmall: boolean; aspect: number } {
    const { host, view } = this.#owner;
    const [width, height] = measure(view) ?? [SMALL + 1, SMALL + 1];
    const isBar = height <= BAR[0] && width >= BAR[1] * height && !host.getAttribute('container');
    const orientation = host.getAttribute('orientation');
    const isHorizontal = orientation === 'horizontal' || (orientation !== 'vertical' && isBar);
    return {
      side: isHorizontal ? (getComputedStyle(host).direction === 'rtl' ? 1 : -1) : 0,
      isSmall: Math.max(width, height) <= SMALL,
      aspect: host.hasAttribute('indeterminate') ? Number((width / height).toPrecision(2)) : 1,
    };
  }
}
