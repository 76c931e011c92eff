// The pointers that hold bodies, beside the simulation, where the answer to a press is known at once.
import type { Simulation } from './simulation.js';

/** A pointer that is down, and where it pulls to. */
export type Target = [hand: number, x: number, y: number];
/** What a stroke begins on. */
export type Hit = 'body' | 'liquid' | 'air';

export class MouseJoints {
  readonly #simulation: Simulation;
  readonly #holding = new Set<number>();

  constructor(simulation: Simulation) {
    this.#simulation = simulation;
  }

  /** Says what is at a point. Given a hand, it takes any body there. */
  hitTest(x: number, y: number, hand?: number): Hit {
    if (hand !== undefined && this.#simulation.grab(hand, x, y)) {
      this.#holding.add(hand);
      return 'body';
    }
    return this.#simulation.sample(x, y).density > 0.5 ? 'liquid' : 'air';
  }

  /** Takes all the pointers that are down. The rest let go, so no lost event can leave a body hanging. */
  move(targets: Target[]): void {
    for (const holding of this.#holding) {
      const target = targets.find(([hand]) => hand === holding);
      if (target && this.#simulation.grab(...target)) continue;
      this.#simulation.release(holding);
      this.#holding.delete(holding);
    }
  }
}
