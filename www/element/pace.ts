// How often one picture needs to be drawn.

/** The longest time between pictures, in milliseconds, that each kind of motion bears: the display's own, 60, 30 and 24
 * a second. Each has a little to spare, for a display that runs slow. */
export const [AT_ONCE, LIVELY, SLOW, CREEPING] = [0, 17.2, 34.4, 43];
/** In heights per second: the fastest thing in sight is slow under the first, and creeps under the second. */
const [SLOW_SPEED, CREEPING_SPEED] = [0.65, 0.2];
const [EXPECTED_SPEED, SMALL] = [1.5, 0.5];
/** How long a need lasts, so that the rate does not flicker. */
const HOLD_MS = 700;
/** How long the wake of a pointer or an effect may last. */
const VISIT_MS = 8000;

export class Pace {
  /** The attribute `fps`, or 0. */
  fps = 0;
  /** How large the picture is beside a window, as far as that lets it be drawn less often. */
  size = 1;
  /** When each of the intervals was last needed, shortest first. */
  readonly #needed = new Map([AT_ONCE, LIVELY, SLOW].map((interval) => [interval, -Infinity]));
  #isCreeping = true;

  /** Whether it takes less than a frame of the page does, so that it had better share one. */
  get isSmall(): boolean {
    return this.size < SMALL;
  }

  /** The longest interval that will do just now. */
  get interval(): number {
    const since = this.#isCreeping ? Infinity : performance.now() - HOLD_MS;
    for (const [interval, time] of this.#needed) if (time > since) return interval;
    this.#isCreeping = true;
    return CREEPING;
  }

  /** Whether its motion may be that of a pointer or an effect, and not its own. */
  get isVisited(): boolean {
    return performance.now() - (this.#needed.get(AT_ONCE) as number) < VISIT_MS;
  }

  need(interval: number): void {
    this.#isCreeping = false;
    this.#needed.set(interval, performance.now());
  }

  /** Something has been changed, whose speed is not yet known. */
  expect(): void {
    this.need(SLOW);
    this.observe(EXPECTED_SPEED);
  }

  observe(speed: number): void {
    if (speed * this.size > CREEPING_SPEED) this.need(speed * this.size > SLOW_SPEED ? LIVELY : SLOW);
  }

  /** Milliseconds from one picture to the next. Motion is even only if that is a whole number of the display's periods.
   * `affordable` is the least that the machine can keep up. A small picture that creeps by less than a pixel shows no
   * judder, so on every `isOffBeat` it may wait half a period more. */
  between(period: number, affordable: number, isOffBeat = false): number {
    const { interval } = this;
    const leeway = isOffBeat && this.isSmall && interval === CREEPING ? 0.5 : 0;
    const wanted = this.fps ? Math.ceil(1000 / this.fps / period - 0.05) : Math.floor(interval / period + leeway);
    const possible = Math.min(Math.ceil(affordable / period), Math.floor(SLOW / period));
    return period * Math.max(wanted, possible, 1);
  }
}
