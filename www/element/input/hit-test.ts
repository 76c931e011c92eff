// In a liquid, this asks what a stroke begins on, and carries the bodies that strokes have taken.
import type { Hit, Target } from '../../core/mouse-joints.js';
import type { Transport } from '../../core/threads/transport.js';
import type { Point } from '../page/projection.js';

export class HitTest {
  readonly #transport: Transport;
  readonly #answered: (found?: Hit) => void;
  #sent = '';

  constructor(transport: Transport, answered: (found?: Hit) => void) {
    this.#transport = transport;
    this.#answered = answered;
  }

  /** Says what is at a point. Given a hand, it takes any body there. */
  async at({ x, y }: Point, ...hand: [hand: number] | []): Promise<Hit> {
    // If the simulation has failed, that is told elsewhere.
    const found = await this.#transport.ask('hitTest', x, y, ...hand).catch(() => undefined);
    // The stroke may be over already, and must then let go.
    if (found === 'body') this.#sent = 'taken';
    this.#answered(found);
    return found ?? 'air';
  }

  /** Takes the targets of all the pointers that may hold a body. */
  hold(targets: Target[]): void {
    if (`${targets}` === this.#sent) return;
    this.#sent = `${targets}`;
    this.#transport.change('hold', targets);
  }
}
