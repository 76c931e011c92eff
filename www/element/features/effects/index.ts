// The effects' methods. A call is checked, timed and measured at once, since the code that plays it may be on its way.
import type { FrameRequest, TransitionFrame } from '../../../core/stepper.js';
import { delay } from '../../page/delay.js';
import { type Definition, type Feature, Lazy, type Owner } from '../feature.js';
import { BURST_MS, locate, type Origin, optionsOf, PATIENCE_MS, SIDES, type Side, within } from './arguments.js';
import type Player from './player.js';

export interface EffectOptions {
  /** In seconds, from 0 to 60. */
  duration?: number;
}

export interface FloodOptions extends EffectOptions {
  /** @default "bottom" */
  from?: Side | Origin;
}

export interface BurstOptions {
  /** How far the ink flies, in picture heights. @default 0.25 */
  radius?: number;
}

const DURATIONS = { flood: 0.8, clear: 0.8, dissolve: 1.6, reform: 1.6 };

const code = new Lazy(() => import('./player.js'));

export class Effects implements Feature {
  readonly #owner: Owner;
  #player: Player | undefined;
  #loading: Promise<unknown> | undefined;
  /** Whether a flood was the last thing asked for. */
  #isFlooded = false;
  #tidying = 0;

  constructor(owner: Owner) {
    this.#owner = owner;
  }

  get pending(): boolean {
    return Boolean(this.#player?.pending);
  }

  prepare(request: FrameRequest): void {
    this.#player?.prepare(request);
  }

  async play(name: TransitionFrame['name'], options: unknown): Promise<void> {
    const isFlood = name === 'flood';
    const given = optionsOf(name, options, isFlood ? ['from', 'duration'] : ['duration']);
    const milliseconds = 1000 * within(`${name}'s duration`, given.duration ?? DURATIONS[name], 0, 60);
    const from = isFlood ? locate("flood's from", this.#owner.view, given.from ?? 'bottom', SIDES) : undefined;
    const called = performance.now();
    this.#isFlooded = isFlood;
    await this.#withPlayer(milliseconds, (player) => player.play(name, from, called, called + milliseconds));
  }

  async burst(from: unknown, options: unknown): Promise<void> {
    const box = locate("burst's from", this.#owner.view, from);
    const radius = within("burst's radius", optionsOf('burst', options, ['radius']).radius ?? 0.25, 0.001, 4);
    await this.#withPlayer(0, (player) => player.burst(box, radius));
  }

  /** Under reduced motion, a trail's ink would hang over the page for good. It goes as it would have faded. */
  held(): void {
    const owner = this.#owner;
    if (owner.isHeld() && !this.#isFlooded && owner.session()?.isFleeting()) void this.play('clear', {});
  }

  /** A script has poured ink. If the element is a layer of the page, which takes no pointer, that is tidied soon. */
  poured(): void {
    const { host, isHeld } = this.#owner;
    if (!isHeld() || this.#tidying) return;
    this.#tidying = setTimeout(() => {
      this.#tidying = 0;
      if (getComputedStyle(host).pointerEvents === 'none') this.held();
    }, BURST_MS);
  }

  /** A page's navigation may wait on an effect of so many milliseconds, so it ends even if its code does not come. */
  #withPlayer(milliseconds: number, work: (player: Player) => Promise<void>): Promise<unknown> {
    if (code.module) this.#player ??= new code.module.default(this.#owner);
    if (this.#player && !this.#loading) return work(this.#player);
    this.#loading ??= code
      .fetch('effects')
      .catch(this.#owner.report)
      .finally(() => (this.#loading = undefined));
    const over = delay(milliseconds);
    const played = this.#loading.then(() => (code.module ? this.#withPlayer(0, work) : over));
    return Promise.race([played, over.then(() => delay(PATIENCE_MS)).then(() => this.#player && played)]);
  }
}

export const effects: Definition = { attributes: {}, resident: Effects };
