// A window's display: how often it refreshes, and a wake-up for one chosen refresh with none for those before it.

const USUAL_PERIOD_MS = 1000 / 60;
/** So many refreshes in a row are timed before any is slept through. */
const [FEWEST_SAMPLES, MOST_SAMPLES] = [6, 24];
/** How far into the period before the chosen refresh the timer goes off. Sooner, the browser may still run that one. */
const TIMER_PHASE = 0.5;
/** After so many wake-ups in a row have missed their refresh, the display is taken to be another. */
const MOST_MISSES = 3;

export class Refresh {
  /** In milliseconds. */
  period = USUAL_PERIOD_MS;
  readonly #window: Window;
  readonly #tick: (now: number) => void;
  #gaps: number[] = [];
  #frame = 0;
  #timer = 0;
  /** The time that is waited for, and that of the last tick. Times are those of the window that loaded Plash. */
  #due = Infinity;
  #last = -Infinity;
  #isTicking = false;
  #misses = 0;

  constructor(shown: Window, tick: (now: number) => void) {
    [this.#window, this.#tick] = [shown, tick];
  }

  /** Ticks at the refresh that is nearest to `due`, or at the next if that is past. An earlier wish stands. */
  wakeAt(due: number): void {
    if (this.#frame || due >= this.#due) return;
    this.cancel();
    this.#due = due;
    // A page's tests may swap the clock for one that is ahead.
    const wait = due - Math.max(performance.now(), this.#last) - (1 - TIMER_PHASE) * this.period;
    const isNext = due - this.#last < 1.5 * this.period || this.#gaps.length < FEWEST_SAMPLES;
    if (isNext || wait < 1) this.#request(this.#isTicking);
    else this.#timer = this.#window.setTimeout(() => this.#request(false, due), wait);
  }

  cancel(): void {
    if (this.#frame) this.#window.cancelAnimationFrame(this.#frame);
    this.#window.clearTimeout(this.#timer);
    [this.#frame, this.#due] = [0, Infinity];
  }

  #request(isInARow: boolean, aim?: number): void {
    const shown = this.#window;
    this.#frame = shown.requestAnimationFrame((time) => {
      // Each window counts its time from its own start.
      const now = shown === window ? time : time + shown.performance.timeOrigin - performance.timeOrigin;
      if (isInARow) this.#measure(now - this.#last);
      if (aim) this.#misses = Math.abs(now - aim) > this.period / 4 ? this.#misses + 1 : 0;
      if (this.#misses >= MOST_MISSES) [this.#gaps, this.#misses] = [[], 0];
      [this.#frame, this.#due, this.#last, this.#isTicking] = [0, Infinity, now, true];
      try {
        this.#tick(now);
      } finally {
        this.#isTicking = false;
      }
    });
  }

  /** The mean of the gaps near the median, since a busy page skips refreshes and some browsers round their times. */
  #measure(gap: number): void {
    if (gap <= 0 || this.#gaps.push(gap) < FEWEST_SAMPLES) return;
    this.#gaps = this.#gaps.slice(-MOST_SAMPLES);
    const median = [...this.#gaps].sort((a, b) => a - b)[this.#gaps.length >> 1] as number;
    const usual = this.#gaps.filter((each) => Math.abs(each / median - 1) < 0.3);
    this.period = usual.reduce((sum, each) => sum + each) / usual.length;
  }
}
