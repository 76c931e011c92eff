// `level`: how full a liquid is kept. A change pours in view where it can, and else is simply there.
import type { Frame } from '../../../core/stepper.js';
import type { Options } from '../../../core/types.js';
import type { Capabilities } from '../../../generated/engines.js';
import { isOn, sceneScript } from '../../attributes.js';
import { windowOf } from '../../display/layout.js';
import { type Appearance, paint } from '../../display/view.js';
import type { Subscriptions } from '../../page/subscriptions.js';
import type { Feature, Owner, Running } from '../feature.js';
import { Posture } from './posture.js';
import { BeyondMax, type Reading, readingOf, readLevel } from './reading.js';

/** Seconds in which any change of level is over, with some to spare. */
const SETTLING = 4;
/** Seconds that a crowded page may put a change behind the clock before it is cut short, and the share that is forgiven. */
const [MOST_LAG, FORGIVEN] = [0.5, 0.1];

/** In CSS pixels. A gauge that is smaller than a window crosses fewer of them at the same speed, and needs fewer frames. */
const WINDOW = 900;

/** A change that has yet to come to rest. */
interface Change {
  session: Running;
  /** Whether a frame has been asked for since it began. */
  isSent: boolean;
  stepped: number;
  /** Seconds that it is behind, as of `clock`. */
  lag: number;
  clock: number;
}

const lagOf = ({ lag, clock }: Change): number => lag + (performance.now() - clock) / 1000;

export default class Gauge implements Feature {
  readonly #owner: Owner;
  readonly #posture: Posture;
  #reading: Reading | undefined;
  /** The texts that it was read from. */
  #read = '';
  /** Whether the page has given it a level since its scene, if only an empty one. */
  #isGauge = false;
  #isOutlined = false;
  #latest: Change | undefined;
  /** The session, once its time has begun. Until then, the core opens it afresh at each level. */
  #begun: Running | undefined;

  constructor(owner: Owner) {
    [this.#owner, this.#posture] = [owner, new Posture(owner)];
  }

  /** Whether a change is under way that nobody would see to its end. */
  get pending(): boolean {
    const change = this.#change;
    if (!change) return false;
    const { paused, isStepped, isUnseen, isLive } = change.session;
    // A script that steps a paused gauge keeps the clock itself.
    if (paused && isStepped && !this.#owner.isHeld()) return false;
    return paused || isUnseen || !isLive || lagOf(change) > MOST_LAG;
  }

  get #isWaiting(): boolean {
    return isOn(this.#owner.host.getAttribute('indeterminate'));
  }

  get #change(): Change | undefined {
    return this.#latest?.session === this.#owner.session() ? this.#latest : undefined;
  }

  connected(subscriptions: Subscriptions): void {
    subscriptions.listen(this.#forcedColors(), 'change', this.#owner.redeclare);
    this.#posture.watch(subscriptions);
  }

  changed(name: string): void {
    if (['level', 'scene', 'src'].includes(name)) this.#isGauge = name === 'level';
    const session = this.#owner.session();
    // One that has waited out of sight is to pour all the same, if it gets its level as it comes into view.
    if (!['level', 'indeterminate'].includes(name) || !session?.isLive || session.paused || session === this.#begun)
      return;
    this.#begun = session;
    session.transport.change('settle', 0);
  }

  options(engine: Capabilities, stated: Options): Options {
    const { host } = this.#owner;
    this.#isGauge ||= host.hasAttribute('level');
    const reading = this.#readAttributes();
    const [scene, isWaiting] = [Reflect.get(host, 'scene'), this.#isWaiting];
    const isBuiltIn = scene ? scene === 'gauge' : !host.getAttribute('src') && sceneScript(host) === undefined;
    // The built-in gauge's own level is no figure that the page has given. Under floats it is only their water.
    const isBare = isBuiltIn && !host.getAttribute('floats');
    // A wave that would stand still is left out, so that the gauge is at rest.
    const wave = isOn(host.getAttribute('wave')) && engine.level && { wave: true };
    const still = this.#owner.isHeld() && (wave || stated.wave) && { wave: false };
    if (!reading && !(engine.level && (this.#isGauge || isBare || isWaiting))) {
      this.#isOutlined = false;
      return { ...wave, ...still };
    }
    const level = reading?.level ?? stated.level ?? 0;
    // The core has the words for an engine that takes no level.
    if (!engine.level) return { level };
    const posture = this.#posture.options(isBare && !host.getAttribute('container'), isWaiting);
    const chosen = Object.entries(posture).filter(([key]) => !(key in stated) || (isWaiting && key !== 'resolution'));
    // floor: without the property, nothing opts out.
    this.#isOutlined = this.#forcedColors().matches && getComputedStyle(host).forcedColorAdjust !== 'none';
    const forced = {
      colors: Array.isArray(level) ? ['Highlight', 'GrayText', 'LinkText'] : ['Highlight'],
      background: 'transparent',
      shading: 0,
    };
    return { level, ...Object.fromEntries(chosen), ...wave, ...still, ...(this.#isOutlined && forced) };
  }

  appearance(): Partial<Appearance> {
    const [{ host }, reading, isOutlined] = [this.#owner, this.#reading, this.#isOutlined];
    const level = this.#owner.session()?.settings.get<Reading['level'] | undefined>('level');
    const stated = host.getAttribute('aria-valuetext') ?? undefined;
    if (level !== undefined && this.#isWaiting) return { isOutlined, meter: { text: stated } };
    if (!reading || level === undefined) return { isOutlined };
    // `configure` or `load` may have given it another level since.
    const { value, max, text } = `${level}` === `${reading.level}` ? reading : readingOf(level, reading.max);
    return { isOutlined, meter: { value, max, text: stated ?? text } };
  }

  disturbed(options?: Options): void {
    const [session, last] = [this.#owner.session(), this.#change];
    if (session?.settings.get('level') === undefined) return;
    // Anything else, such as a new shape, counts only where the liquid cannot be seen to follow it.
    const isStill = session.isUnseen || this.#owner.isHeld() || (session.paused && session.isIdle);
    if (options?.level === undefined && !(session.isLive && isStill)) return;
    this.#latest = {
      session,
      isSent: false,
      stepped: 0,
      lag: session.isUnseen ? Infinity : (last?.lag ?? 0),
      clock: last?.clock ?? performance.now(),
    };
  }

  update(): boolean {
    const session = this.#change?.session;
    this.#latest = undefined;
    // What floats takes its time, which only a visitor who wants reduced motion must be spared.
    session?.transport.change('settle', this.#owner.isHeld() ? SETTLING : 0);
    session?.touch();
    return false;
  }

  prepare(): void {
    if (this.#latest) this.#latest.isSent = true;
  }

  shown({ asleep, stepped }: Frame): void {
    const change = this.#change;
    const session = this.#owner.session();
    if (stepped) this.#begun = session;
    if (session) session.pace.size = Math.min(Math.max(...(session.viewport.box ?? [WINDOW])) / WINDOW, 1);
    if (!change) return;
    change.lag = Math.max(lagOf(change) - stepped * (1 + FORGIVEN), 0);
    [change.clock, change.stepped] = [performance.now(), change.stepped + stepped];
    const pourTime = change.session.settings.get<number>('pourTime');
    if (change.isSent && (asleep || change.stepped > SETTLING + pourTime)) this.#latest = undefined;
  }

  interrupted(): void {
    const change = this.#change;
    if (!change) return;
    change.lag = Infinity;
    if (this.pending) change.session.outdate();
  }

  /** A gauge opens at its level, so a new one shows what this one's worker has yet to. */
  sketch(): void {
    const session = this.#owner.session();
    if (session?.settings.get('level') === undefined) return;
    session.transport.withFreshCopy((copy) => paint(this.#owner.view.canvas, copy.renderImageData()));
  }

  #forcedColors(): MediaQueryList {
    return windowOf(this.#owner.host).matchMedia('(forced-colors: active)');
  }

  /** Tells once of what is wrong. The gauge then has no value, and never goes on showing an old one. */
  #readAttributes(): Reading | undefined {
    const { host, report } = this.#owner;
    const [level, max] = [host.getAttribute('level'), host.getAttribute('max')];
    const read = JSON.stringify([level, max]);
    if (read === this.#read) return this.#reading;
    [this.#read, this.#reading] = [read, undefined];
    try {
      this.#reading = readLevel(level, max);
    } catch (error) {
      // A framework may be about to set `max`.
      queueMicrotask(() => (error instanceof BeyondMax && host.getAttribute('max') !== max) || report(error));
    }
    return this.#reading;
  }
}
