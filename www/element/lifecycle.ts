// The life of one element: idle, starting, running, parked or failed, and idle again when it leaves the page.
import { WorkerError } from '../core/threads/start.js';
import type { Transport } from '../core/threads/transport.js';
import type { Options, Scene } from '../core/types.js';
import type { Capabilities } from '../generated/engines.js';
import { isOn, sceneScript } from './attributes.js';
import { View } from './display/view.js';
import { attributesOf, featuresOf, fetchFeatures } from './features/active.js';
import type { Feature } from './features/feature.js';
import { Residents } from './features/residents.js';
import { FEATURES } from './features/table.js';
import { type Brief, launch, resume, warmUp } from './launch.js';
import { Subscriptions } from './page/subscriptions.js';
import { type MirroredProperties, mistakesOf } from './properties.js';
import { declaredOptions, findScene, impliedScene } from './scene-source.js';
import type { Session, SessionOwner } from './session.js';
import { wishesOf } from './wishes.js';

interface Host extends HTMLElement, MirroredProperties {
  get scene(): Scene | string | null;
  get options(): Options | string | null;
}

/** A start has its session from when it asks for the first picture. One that is parked is out of the page. */
type State =
  | { name: 'idle' }
  | { name: 'starting'; session?: Session }
  | { name: 'running' | 'parked'; session: Session }
  | { name: 'failed'; error: Error };

type Work = (session: Session) => void;

/** A framework that moves a node takes it out first, and the move should keep the fluid. */
const LEAVING_MS = 100;
/** How long a question waits for an element that is not in the page to be put there. */
const ABSENCE_MS = 2000;
export const FEATURE_ATTRIBUTES = FEATURES.flatMap(attributesOf);

const running = new Set<Lifecycle>();
/** Frees the fluid of an element that was kept alive out of the page, once the element itself has been collected. */
const parked = new FinalizationRegistry((transport: Transport) => transport.end());

/** Whether it ends a simulation. A trap is known by its name, since there may be no `WebAssembly` to ask. */
const isFatal = (error: unknown): error is Error =>
  error instanceof WorkerError || (error as Error | undefined)?.name === 'RuntimeError';

export class Lifecycle {
  readonly view: View;
  ready!: Promise<void>;
  readonly #host: Host;
  readonly #owner: SessionOwner;
  readonly #subscriptions = new Subscriptions();
  readonly #reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');
  readonly #residents = new Residents();
  #state: State = { name: 'idle' };
  #settle!: [resolve: () => void, reject: (error: Error) => void];
  /** The present start. It is aborted when another overtakes it. */
  #attempt = new AbortController();
  /** Calls that wait for a session, or for a feature's code. */
  #waiting: Work[] = [];
  /** Whether someone has asked for motion in spite of the visitor's preference. */
  #insisted = false;
  /** The text of the child that holds a scene. */
  #script: string | undefined;
  /** The scene that the present start found. */
  #scene: Scene | string | undefined;
  #leaving = 0;

  constructor(host: Host) {
    this.#host = host;
    this.view = new View(
      host,
      () => this.#recolor(),
      (error) => this.#announce(error),
    );
    const owner: SessionOwner = {
      host,
      view: this.view,
      residents: this.#residents.list,
      session: () => this.session,
      isStarting: () => this.#state.name === 'starting' && this.#isInPage,
      isHeld: () => this.#isHeld,
      change: (work) => {
        const whole: Work = (session) => {
          session.followPage();
          work(session);
        };
        if (this.session) this.#try(() => this.change(whole, true));
        else this.change(whole, true);
      },
      redeclare: () => this.#declare(),
      report: (error) => this.#report(error),
      togglePause: () => this.setPaused(!this.paused, true),
      appeared: () => this.#recolor(),
      idled: () => this.#show(),
    };
    this.#residents.admit(owner);
    this.#owner = owner;
    this.view.button.addEventListener('click', owner.togglePause);
    this.view.label.addEventListener('slotchange', () => this.session && this.#refresh());
    this.#renewReady();
    this.#show();
  }

  get session(): Session | undefined {
    return 'session' in this.#state ? this.#state.session : undefined;
  }

  get paused(): boolean {
    return this.#isHeld || isOn(this.#host.getAttribute('paused'));
  }

  get #isInPage(): boolean {
    const window = this.#host.ownerDocument.defaultView;
    return this.#host.isConnected && Boolean(window && !window.closed);
  }

  get #isHeld(): boolean {
    return this.#reducedMotion.matches && !this.#insisted;
  }

  get #isPending(): boolean {
    return this.#state.name === 'idle' || this.#state.name === 'starting';
  }

  /** Whether it failed on something that the page wrote, and so may put right. */
  get #isMistaken(): boolean {
    const error = this.#state.name === 'failed' && this.#state.error;
    return error instanceof TypeError || error instanceof RangeError;
  }

  resident<Kind extends Feature>(kind: abstract new (...values: never) => Kind): Kind {
    return this.#owner.residents.find((each) => each instanceof kind) as Kind;
  }

  /** Only a deliberate start overrides reduced motion: a framework's first `paused={false}` is not one. */
  setPaused(paused: boolean, deliberate = Boolean(this.session && !this.#isPending)): void {
    if (!paused && deliberate && this.#isHeld) {
      this.#insisted = true;
      this.#declare();
    }
    if (paused) this.#host.setAttribute('paused', '');
    else this.#host.removeAttribute('paused');
    this.#refresh();
  }

  connect(): void {
    const window = this.#host.ownerDocument.defaultView;
    // A template's document shows nothing.
    if (!window) return;
    clearTimeout(this.#leaving);
    this.view.adopt();
    this.#watch(window);
    const state = this.#state;
    if (state.name === 'idle') {
      this.#script = sceneScript(this.#host);
      this.#begin();
      return;
    }
    if (state.name === 'parked') this.#enter({ ...state, name: 'running' });
    this.#try((session) => session.moved());
    // The attributes may have changed while it was away.
    if (state.name === 'parked') this.#declare();
    this.#refresh();
    this.#recolor();
    this.#followScript();
  }

  disconnect(): void {
    clearTimeout(this.#leaving);
    const awaited = this.#isPending && this.ready;
    this.#leaving = setTimeout(() => {
      this.#leave();
      if (awaited === this.ready) this.#giveUp();
    }, LEAVING_MS);
  }

  /** An attribute or a property has a new value. */
  changed(name: string): void {
    if (this.#state.name === 'parked' && name === 'keep-alive') this.#leave();
    for (const feature of this.#owner.residents) feature.changed?.(name);
    if (this.#state.name === 'idle') return;
    const isOwnOption = ['options', 'colors', 'background'].includes(name);
    const isOfFeature = FEATURE_ATTRIBUTES.includes(name);
    const thread = this.#host.thread?.replace('auto', 'worker');
    const isMove = name === 'thread' && (this.#isPending || this.session?.transport.thread !== thread);
    const isRetry = isOfFeature ? this.#state.name === 'failed' : isOwnOption && this.#isMistaken;
    const isUnstated = !this.#host.scene && !this.#host.src && this.#script === undefined && !this.session?.isLoaded;
    const implied = isOfFeature && isUnstated && this.#scene && impliedScene(this.#host);
    if (name === 'scene' || name === 'src' || isMove || isRetry || (implied && implied !== this.#scene)) {
      this.#begin();
      return;
    }
    if (isOwnOption || isOfFeature) this.#declare();
    if (this.session) mistakesOf(this.#host, name).forEach(this.#owner.report);
    // A start that is under way takes them up when they have come.
    else fetchFeatures(featuresOf(this.#host)).catch(() => {});
    this.#refresh();
  }

  restart(): void {
    if (this.#state.name !== 'idle') this.#begin();
  }

  /** Changes the simulation now, or when that can be done. A mistake then is an `error` event. */
  change(work: Work, needsFeatures = false): void {
    const { session } = this;
    const whole: Work = (session) => {
      work(session);
      session.touch();
    };
    if (!session || this.#waiting.length || (needsFeatures && session.features.loading)) {
      if (this.#state.name !== 'failed' && this.#waiting.push(whole) === 1) void this.#catchUp();
      return;
    }
    try {
      whole(session);
    } catch (error) {
      if (!isFatal(error) && !this.#isPending) throw error;
      this.#report(error);
    }
  }

  /** Asks the simulation something, now or when that can be done. */
  async ask<Answer>(question: (session: Session) => Answer, followsPage = false): Promise<Awaited<Answer>> {
    while (!this.session || (this.session.features.loading && (followsPage || this.#waiting.length))) {
      await (this.session?.features.loading ?? this.#awaitReady());
    }
    try {
      if (followsPage) this.session.followPage();
      return await question(this.session);
    } catch (error) {
      if (isFatal(error)) this.#report(error);
      throw error;
    }
  }

  async load(bytes: Uint8Array | ArrayBuffer): Promise<void> {
    // A start that has failed is no obstacle.
    while (this.#isPending)
      await this.#awaitReady().catch((error) => this.#state.name === 'failed' || Promise.reject(error));
    const attempt = this.#attempt;
    const session = await resume(this.#owner, bytes, this.#brief(), this.session);
    // A restart that came later overtakes this. A load that came earlier does not.
    if (attempt !== this.#attempt && !this.session?.isLoaded) return session.leave('ended');
    this.#stop({ name: 'starting' });
    await this.#run(session);
  }

  #awaitReady(): Promise<void> {
    const { ready } = this;
    if (!this.#isInPage) setTimeout(() => ready === this.ready && this.#giveUp(), ABSENCE_MS);
    return ready;
  }

  /** Tells those who wait for an element that is out of the page. If it comes back, there is a new `ready`. */
  #giveUp(): void {
    if (this.#state.name !== 'idle') return;
    this.#settle[1](new DOMException('The element is not in the page, so it has no fluid.', 'AbortError'));
    this.#renewReady();
  }

  #watch(window: Window): void {
    this.#subscriptions.end();
    // When a frame is taken out of its page, the elements in it are told nothing else.
    if (window !== globalThis.window) this.#subscriptions.listen(window, 'pagehide', () => this.disconnect());
    this.#subscriptions.listen(this.#reducedMotion, 'change', () => {
      this.#insisted = false;
      this.#declare();
      this.#refresh();
      if (this.#isHeld) for (const feature of this.#owner.residents) feature.held?.();
    });
    for (const feature of this.#owner.residents) feature.connected?.(this.#subscriptions);
    const children = new MutationObserver(() => this.#followScript());
    this.#subscriptions.keep(children).observe(this.#host, { childList: true, subtree: true, characterData: true });
  }

  #followScript(): void {
    const last = this.#script;
    this.#script = sceneScript(this.#host);
    if (this.#script !== last && !this.#host.scene && !this.#host.src) this.restart();
  }

  #brief(): Brief {
    const host = this.#host;
    const options = (engine: Capabilities): Options => {
      const stated = declaredOptions(host, host.options);
      this.#residents.admit(this.#owner, this.#subscriptions);
      return Object.assign({}, stated, ...this.#owner.residents.map((each) => each.options?.(engine, stated)));
    };
    return { thread: host.thread ?? 'auto', look: () => wishesOf(this.#host, this.paused), options };
  }

  /** Calls that were meant for the old scene have been made. Any that still wait are for whichever comes. */
  #begin(): void {
    this.#stop({ name: 'starting' });
    this.#scene = undefined;
    void this.#start(this.#attempt.signal);
  }

  async #start(signal: AbortSignal): Promise<void> {
    const host = this.#host;
    const proceed = (): void => {
      if (!signal.aborted) this.#leave();
      signal.throwIfAborted();
    };
    const prepare = async (features: Promise<void>): Promise<Session> => {
      const scene = await findScene(host, host.scene);
      proceed();
      this.#scene = scene;
      // The memory of those that have left the page is wanted now.
      for (const other of running) other.#leave();
      const session = await launch(this.#owner, scene, this.#brief(), features, proceed, signal);
      if (signal.aborted) session.leave('ended');
      else signal.addEventListener('abort', session.leave.bind(session, 'ended'));
      return session;
    };
    try {
      // Whoever made the element has yet to set its other attributes and its listeners.
      await undefined;
      proceed();
      const features = fetchFeatures(featuresOf(host));
      const [session] = await Promise.all([prepare(features), features]);
      proceed();
      session.apply(wishesOf(this.#host, this.paused));
      await session.awaitPage();
      proceed();
      await warmUp(session, this.#isHeld && !isOn(host.getAttribute('paused')), proceed);
      void this.#run(session);
    } catch (error) {
      if (!signal.aborted) this.#leave();
      if (!signal.aborted) this.#fail(error as Error);
      if (isFatal(error)) this.#report(error);
    }
  }

  async #run(session: Session): Promise<void> {
    this.#enter({ name: 'starting', session });
    session.viewport.watch();
    // The attributes may have changed on the way.
    this.#refresh();
    this.#declare();
    mistakesOf(this.#host).forEach(this.#owner.report);
    do {
      if (session.features.loading) await session.awaitPage();
      void this.#catchUp();
      this.#try(() => session.followPage());
      // An `error` listener may have stopped it.
      if (this.session !== session) return;
      const error = await new Promise<Error | undefined>((drawn) => session.draw(drawn));
      if (error && this.session === session) this.#report(error);
    } while (session.features.loading);
    if (this.session !== session) return;
    this.#enter({ name: 'running', session });
    this.view.hasPicture = session.isLive = true;
    this.#refresh();
    this.#settle[0]();
    this.#host.dispatchEvent(new Event('ready'));
  }

  /** Makes the calls that wait, once the session has all its code. */
  async #catchUp(): Promise<void> {
    while (this.session?.features.loading) await this.session.features.loading;
    if (this.session) for (const work of this.#waiting.splice(0)) this.#try(work);
  }

  #enter(state: State): void {
    if (!this.#isPending && (state.name === 'idle' || state.name === 'starting')) this.#renewReady();
    this.#state = state;
    parked.unregister(this);
    if (state.name === 'parked') parked.register(this, state.session.transport, this);
    if (this.session && state.name !== 'parked') running.add(this);
    else running.delete(this);
  }

  #renewReady(): void {
    this.ready = new Promise((...settle) => {
      this.#settle = settle;
    });
    // The `error` event tells of a failure, so nobody has to catch this.
    this.ready.catch(() => {});
  }

  /** A restart keeps the old picture up, so that nothing flashes. */
  #stop(next: { name: 'idle' } | { name: 'starting' }): void {
    const { session } = this;
    this.#enter(next);
    session?.leave('ended');
    this.#attempt.abort();
    this.#attempt = new AbortController();
    if (next.name === 'starting') return;
    this.view.clear();
    this.#show();
  }

  #leave(): void {
    const state = this.#state;
    if (this.#isInPage || state.name === 'idle') return;
    this.#subscriptions.end();
    if (!this.#host.keepAlive || (state.name !== 'running' && state.name !== 'parked')) this.#stop({ name: 'idle' });
    else if (state.name === 'running') {
      this.#enter({ ...state, name: 'parked' });
      this.#try((session) => session.leave('parked'));
    }
  }

  #fail(error: Error): void {
    this.#stop({ name: 'idle' });
    this.#enter({ name: 'failed', error });
    this.#waiting = [];
    this.#settle[1](error);
    this.#announce(error);
  }

  /** A trap or a dead worker ends every element that was in it, even the sleeping ones. After anything else, it runs on. */
  #report(error: unknown): void {
    if (!isFatal(error)) this.#announce(error as Error);
    else {
      for (const other of [...running]) {
        const failure = other.session?.transport.failure;
        if (failure) other.#fail(failure);
      }
    }
  }

  #announce(error: Error): void {
    const event = new ErrorEvent('error', { error, message: error.message, cancelable: true });
    if (this.#host.dispatchEvent(event)) console.error(error);
  }

  #try(work: Work): void {
    try {
      if (this.session) work(this.session);
    } catch (error) {
      this.#report(error);
    }
  }

  #declare(): void {
    // Out of the page, CSS colours mean nothing.
    if (this.#state.name !== 'parked')
      this.#try(({ settings, engine, send }) => settings.declare(this.#brief().options(engine), send));
    this.#show();
  }

  #recolor(): void {
    if (!this.#isInPage) return;
    if (this.#isMistaken) this.restart();
    this.#try((session) => session.recolor());
  }

  #refresh(): void {
    this.#show();
    if (this.#state.name !== 'parked')
      this.#try((session) => session.apply(wishesOf(this.#host, this.paused), this.#owner.report));
  }

  #show(): void {
    const host = this.#host;
    const own = {
      isHidden: this.#isHeld && host.reducedMotion === 'hide',
      interactive: host.pointer === 'drag',
      name: host.alt ?? host.getAttribute('aria-label'),
      button: host.controls || (this.#reducedMotion.matches && !(this.#isHeld && this.session?.isIdle)),
      paused: this.paused,
    };
    this.view.show(Object.assign(own, ...this.#owner.residents.map((each) => each.appearance?.())));
  }
}
