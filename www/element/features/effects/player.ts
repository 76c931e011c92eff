// The clock of an element's effects. It is the wall's and not the simulation's, since a page's navigation waits on it.
import type { Box, FrameRequest, TransitionFrame } from '../../../core/stepper.js';
import { AT_ONCE } from '../../pace.js';
import { delay } from '../../page/delay.js';
import { Subscriptions } from '../../page/subscriptions.js';
import type { Owner, Running } from '../feature.js';
import { BURST_MS, PATIENCE_MS, SIDES } from './arguments.js';
import { Burst } from './burst.js';

interface Transition {
  name: TransitionFrame['name'];
  run: number;
  from: () => Box;
  /** When it was called, when it had its first frame, and when it is due, by `performance.now()`. */
  called: number;
  began?: number;
  due: number;
  /** Whether its last frame has been sent, and whether that has been drawn. */
  closed?: boolean;
  drawn?: boolean;
  settle(error?: Error): void;
}

const TICK_MS = 16;
/** An element is out of sight until its observer has first spoken. */
const SIGHTING_MS = 120;

const refusal = (name: string, session?: Running): TypeError | undefined =>
  session && !session.engine.effects ? new TypeError(`${name} needs the engine "ink"`) : undefined;

export default class Player {
  readonly #owner: Owner;
  readonly #bursts = new Map<Burst, number>();
  #transition: Transition | undefined;
  #runs = 0;
  /** Where the last flood came from. It leaves the same way. */
  #from = (): Box => SIDES.bottom;

  constructor(owner: Owner) {
    this.#owner = owner;
  }

  get pending(): boolean {
    return this.#bursts.size > 0 || Boolean(this.#transition && !this.#transition.closed);
  }

  /** `called` and `due` are by `performance.now()`. */
  async play(
    name: TransitionFrame['name'],
    origin: (() => Box) | undefined,
    called: number,
    due: number,
  ): Promise<void> {
    const [{ host }, from] = [this.#owner, origin ?? this.#from];
    const refused = refusal(name, this.#owner.session());
    if (refused) throw refused;
    this.#transition?.settle();
    this.#from = from;
    await new Promise<void>((resolve, reject) => {
      const subscriptions = new Subscriptions();
      const timer = setInterval(() => this.#tick(), TICK_MS);
      subscriptions.listen(host.ownerDocument, 'visibilitychange', () => this.#tick());
      const settle = (error?: Error): void => {
        clearInterval(timer);
        subscriptions.end();
        this.#transition = undefined;
        this.#owner.session()?.schedule();
        error ? reject(error) : resolve();
      };
      this.#transition = { name, run: ++this.#runs % 2 ** 20, from, called, due, settle };
      this.#owner.session()?.pace.need(AT_ONCE);
      this.#owner.session()?.schedule();
      this.#tick();
    });
  }

  async burst(box: () => Box, radius: number): Promise<void> {
    const owner = this.#owner;
    const page = owner.host.ownerDocument;
    for (let waited = 0; waited < PATIENCE_MS && owner.isStarting() && !page.hidden; waited += TICK_MS)
      await delay(TICK_MS);
    const session = owner.session();
    const refused = refusal('burst', session);
    if (refused) throw refused;
    // In time that stands still, the ink would hang over the page.
    if (!session || session.paused || page.hidden) return;
    const { width, height } = session.transport;
    const burst = new Burst(box(), radius, width / height, session.settings.get('colors'));
    this.#bursts.set(burst, performance.now());
    session.pace.need(AT_ONCE);
    session.schedule();
    await delay(BURST_MS);
    this.#bursts.delete(burst);
  }

  /** A transition moves the fluid in place of the scene's own steps. */
  prepare(request: FrameRequest): void {
    const [now, session] = [performance.now(), this.#owner.session()];
    if (!request.splats || !session) return;
    for (const [burst, began] of session.paused ? [] : this.#bursts) {
      request.splats.push(...burst.advance(Math.min((now + TICK_MS - began) / BURST_MS, 1)));
    }
    const transition = this.#transition;
    if (!transition) return;
    request.dt = undefined;
    this.#closeIfDue(transition, session);
    if (transition.closed) return;
    transition.began ??= now - TICK_MS;
    request.transition = this.#frameOf(
      transition,
      Math.min((now - transition.began) / (transition.due - transition.began), 0.99),
    );
  }

  #frameOf(transition: Transition, progress: number): TransitionFrame {
    const { name, run } = transition;
    // Measured once: whatever it came from may be gone by the end.
    const box = transition.from();
    this.#from = transition.from = () => box;
    return { name, run, progress, ...box };
  }

  #tick(): void {
    const [transition, owner] = [this.#transition, this.#owner];
    if (!transition) return;
    const [now, session] = [performance.now(), owner.session()];
    const refused = refusal(transition.name, session);
    if (refused) {
      transition.settle(refused);
      return;
    }
    // A hidden tab's timers may sleep for a minute, and nobody is there to see.
    if (owner.isHeld() || owner.host.ownerDocument.hidden) transition.due = Math.min(transition.due, now);
    this.#closeIfDue(transition, session);
    const isHopeless = (!session && !owner.isStarting()) || now > transition.due + PATIENCE_MS;
    if (this.#transition === transition && now >= transition.due && (transition.drawn || isHopeless))
      transition.settle();
  }

  /** Sends the last frame, early enough for its picture to follow the one in hand and be back in time. */
  #closeIfDue(transition: Transition, session?: Running): void {
    const now = performance.now();
    const isUnseen = session && !session.visible && now - transition.called > SIGHTING_MS;
    if (transition.closed || !(isUnseen || now + TICK_MS + 1.5 * (session?.frameTime ?? 0) >= transition.due)) return;
    transition.closed = true;
    this.#owner.change((session) => {
      session.transport.change('transition', this.#frameOf(transition, 1));
      session.draw(() => {
        transition.drawn = true;
        queueMicrotask(() => this.#tick());
      });
    });
  }
}
