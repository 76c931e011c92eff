// `motion`: the movement of the page, of the element and of the device, as an acceleration of the whole picture.

import { clamp } from '../../../core/clamp.js';
import { windowOf } from '../../display/layout.js';
import { Geometry } from '../../page/geometry.js';
import { centreOf, type Point, project } from '../../page/projection.js';
import { type Context, PageFeature, type PageTools } from '../feature.js';
import { UPRIGHT, watchTilt } from './tilt.js';

/** Seconds over which a change of speed is spread, since a wheel moves the page in jerks. */
const SOFTNESS = 0.09;
/** In CSS pixels per second²: what feels like gravity. At true scale, any scroll would throw a small gauge at its lid. */
const GRAVITY = 6000;
/** In g: the most that movement adds, and what counts as none. */
const [STRONGEST, FAINTEST] = [0.8, 0.01];
/** A flat surface does not answer a push straight up or down, so this share of one goes sideways. */
const SIDEWAYS = 0.6;

export default class Motion extends PageFeature {
  readonly #followsPage: boolean;
  /** Where the picture's middle and the page were on the screen, and when, in seconds. */
  #last: { middle: Point; scroll: Point; time: number } | undefined;
  /** In CSS pixels per second, along the picture's axes. It lags behind the true one, and that lag is the push. */
  #velocity: Point = { x: 0, y: 0 };
  #isCoasting = false;
  #down = UPRIGHT;
  #sent = '0,0';

  constructor(context: Context, tools: typeof PageTools) {
    super(context, tools);
    const { host, values, subscriptions, wake, isHeld } = context;
    const motions = isHeld() ? '' : values[0];
    this.#followsPage = motions.includes('scroll');
    if (!motions.includes('tilt')) return;
    watchTilt(windowOf(host), subscriptions, (down) => {
      if (down === this.#down) return;
      [this.#down, this.watch.moved] = [down, true];
      wake();
    });
  }

  get pending(): boolean {
    return this.#isCoasting;
  }

  update(): boolean {
    this.watch.track([]);
    const push = this.#followsPage ? this.#measure() : { x: 0, y: 0 };
    if (!push) return false;
    const gravity = this.context.session.settings.get<number>('gravity');
    const limit = (share: number): number => clamp(share * gravity, -100, 100) + 0;
    return this.#send(limit(push.x - this.#down.x), limit(push.y + 1 - this.#down.y));
  }

  clear(): void {
    this.#send(0, 0);
  }

  #send(ax: number, ay: number): boolean {
    if (this.#sent === `${[ax, ay]}`) return false;
    this.#sent = `${[ax, ay]}`;
    this.context.session.transport.change('accelerate', ax, ay);
    return true;
  }

  /** The picture's acceleration in g, or undefined if it has been measured in this frame already. */
  #measure(): Point | undefined {
    const { host, view } = this.context;
    const time = Number(host.ownerDocument.timeline.currentTime) / 1000;
    const last = this.#last;
    if (last?.time === time) {
      this.#isCoasting = true;
      return;
    }
    const geometry = new Geometry(view);
    const plane = geometry.plane(view.canvas);
    const { scrollX, scrollY } = windowOf(host);
    const middle = project(plane.matrix, centreOf(plane));
    this.#last = { middle, scroll: { x: scrollX, y: scrollY }, time };
    let before = last?.middle ?? middle;
    // One that is fixed to the window feels the page go by.
    if (last && Math.hypot(before.x - middle.x, before.y - middle.y) < 0.1) {
      before = { x: middle.x + scrollX - last.scroll.x, y: middle.y + scrollY - last.scroll.y };
    }
    const from = project(plane.matrix.inverse(), before);
    // After a rest, the whole move belongs to the last frame.
    const dt = last && this.#isCoasting ? clamp(time - last.time, 1e-3, 0.25) : 1 / 60;
    const { x, y } = this.#velocity;
    const share = 1 - Math.exp(-dt / SOFTNESS);
    const gain = (way: number, speed: number): number => (clamp(way / dt || 0, -GRAVITY, GRAVITY) - speed) * share;
    const [across, down] = [gain(plane.width / 2 - from.x, x), gain(plane.height / 2 - from.y, y)];
    this.#isCoasting = Math.hypot(x + across, y + down) > FAINTEST * GRAVITY * SOFTNESS;
    this.#velocity = this.#isCoasting ? { x: x + across, y: y + down } : { x: 0, y: 0 };
    const soften = (change: number): number =>
      this.#isCoasting ? STRONGEST * Math.tanh(change / dt / GRAVITY / STRONGEST) : 0;
    return { x: soften(across + SIDEWAYS * down), y: soften(down) };
  }
}
