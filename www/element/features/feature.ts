// What a feature of the element is, and what it is handed.
import type { Frame, FrameRequest } from '../../core/stepper.js';
import type { Transport } from '../../core/threads/transport.js';
import type { Options, Scene } from '../../core/types.js';
import type { Capabilities } from '../../generated/engines.js';
import type { Rule } from '../attributes.js';
import type { Appearance, View } from '../display/view.js';
import type { Brush } from '../input/brush.js';
import type { Pace } from '../pace.js';
import type { Subscriptions } from '../page/subscriptions.js';
import type { Settings } from '../settings.js';
import type * as PageTools from '../tracing/index.js';
import { Lazy } from './lazy.js';

export { SELECTOR } from '../attributes.js';
export { Lazy, type PageTools };

/** The simulation that runs now. */
export interface Running {
  readonly transport: Transport;
  readonly engine: Capabilities;
  readonly settings: Settings;
  readonly brush: Brush;
  readonly visible: boolean;
  /** Whether it is known to be out of sight, and whether it has had its first picture. */
  readonly isUnseen: boolean;
  readonly isLive: boolean;
  readonly paused: boolean;
  /** Whether its last picture was of a fluid at rest, and whether a script has ever called `step`. */
  readonly isIdle: boolean;
  readonly isStepped: boolean;
  readonly viewport: { readonly box: [width: number, height: number] | undefined; refit(): void };
  readonly pace: Pace;
  /** Milliseconds that its last frame took. */
  readonly frameTime: number;
  /** Whether all of its ink is what the pointer or a script has poured, and soon fades, as a trail's does. */
  isFleeting(): boolean;
  /** Notes that the simulation has been changed. */
  touch(): void;
  /** The same, where that is in its options, its size or a part of the page. */
  disturb(): void;
  /** Takes a picture that is no longer true off the canvas. */
  outdate(): void;
  /** Makes the picture true at once, since it is about to be seen. Unless that `isUrgent`, a busy page may put it off. */
  reveal(isUrgent?: boolean): void;
  /** Gives up the sharpness of a picture at rest, which is about to be exported. */
  fitForMotion(): void;
  /** Notes that a feature may have work for the next frame, or no longer. `looksChanged` counts out of sight too. */
  schedule(looksChanged?: boolean): void;
  /** Brings the canvas up to date with every call so far. */
  draw(drawn: (error?: Error) => void): void;
  /** Has the features `develop` a copy of the picture. */
  develop(canvas: HTMLCanvasElement): void;
  /** Puts the pointer's listeners behind those that have been added since. */
  listenAgain(): void;
}

/** The element. */
export interface Owner {
  readonly host: HTMLElement;
  readonly view: View;
  /** The features that live as long as it does. */
  readonly residents: Feature[];
  session(): Running | undefined;
  /** Whether a session is on its way. */
  isStarting(): boolean;
  /** Whether the visitor's wish for reduced motion holds it still. */
  isHeld(): boolean;
  /** Changes the simulation now, or when there is one, after the features have caught up. */
  change(work: (session: Running) => void): void;
  /** Asks the features for their `options` and `appearance` again. */
  redeclare(): void;
  report(error: unknown): void;
}

/** What a feature that runs with one simulation is handed. It starts afresh when one of its attributes changes. */
export interface Context extends Pick<Owner, 'host' | 'view' | 'isHeld' | 'report'> {
  readonly session: Running;
  /** The texts of its attributes, in the order of its definition. */
  readonly values: [first: string, ...rest: string[]];
  /** They end with the feature. */
  readonly subscriptions: Subscriptions;
  wake: Running['schedule'];
}

export interface Feature {
  /** What it follows in the page. `moved` counts as `pending`, and the first picture waits for `drawn`. */
  readonly watch?: { moved: boolean; drawn?: Promise<unknown>; flush?(): void };
  /** Whether it has work for the next frame. */
  readonly pending?: boolean;
  /** Whether it shows the picture somewhere else, so that the element must run out of sight too. */
  readonly isViewer?: boolean;
  /** The fields that it fills from the page, which a save leaves out. */
  readonly fields?: string[];
  /** Catches up for about so long, and says whether that changed the simulation. */
  update?(milliseconds: number): boolean;
  /** The options, the picture's size or a part of the page has changed. */
  disturbed?(options?: Options): void;
  /** Nobody will see what is in motion come to its end. */
  interrupted?(): void;
  /** Draws on the blank canvas at once, if it can, what the next frame will show. */
  sketch?(): void;
  /** The element is in the page for as long as these last. */
  connected?(subscriptions: Subscriptions): void;
  /** An attribute has a new value. */
  changed?(name: string): void;
  /** The visitor has come to want reduced motion. */
  held?(): void;
  /** Adds to a request that is about to be sent. Only the frames of the animation have `splats`. */
  prepare?(request: FrameRequest): void;
  /** The canvas has just been given this frame. */
  shown?(frame: Frame): void;
  /** Adds to a picture that leaves the element what it lays over the canvas in the page. */
  develop?(canvas: HTMLCanvasElement): void;
  /** Takes its objects out of a simulation that goes on without it. */
  clear?(): void;
  /** What it lays over the scene's options, and over what assistive technology is told. */
  options?(engine: Capabilities, stated: Options): Options;
  appearance?(): Partial<Appearance>;
}

/** A feature that follows elements of the page. */
export class PageFeature implements Feature {
  readonly watch: PageTools.PageWatch;
  readonly #complaints = new Set<string>();

  constructor(
    protected readonly context: Context,
    protected readonly tools: typeof PageTools,
  ) {
    this.watch = new tools.PageWatch(context);
  }

  /** One element's fault spoils no other's. It is tried again whenever it may have changed, and told of once. */
  protected complain(error: Error): void {
    if (this.#complaints.has(error.message)) return;
    this.#complaints.add(error.message);
    // Not now, since a listener may end the feature.
    queueMicrotask(() => this.context.report(error));
  }
}

type Resident = new (owner: Owner) => Feature;

/** A row of the table. `Properties` are those that it gives the element. */
export interface Definition<Properties = unknown> {
  /** By their properties' names. The first turns it on. */
  attributes: { [Name in keyof Properties]: Rule };
  /** For messages, if it has no attribute to go by. */
  name?: string;
  /** Other attributes that it reads, which are no properties. */
  observes?: string[];
  /** In place of having a first attribute that is not empty. */
  isOn?(host: Element): boolean;
  /** What an element that has it on runs, if it states no scene. */
  scene?: Scene | string;
  /** A part that lives as long as the element. It is fetched as `code` is, unless a method cannot wait for that. */
  resident?: Resident | Lazy<{ default: Resident }>;
  /** The part that is fetched when a page first turns it on. It may import values only from its own folder and the
   * element's core, or one fetch would wait for another. So it is handed `PageTools`, unless it `isSelfContained`. */
  code?: Lazy<{ default: new (context: Context, tools: typeof PageTools) => Feature }>;
  isSelfContained?: boolean;
  suits?(engine: Capabilities): boolean;
  /** Whether it shows in the picture, and so must keep up even while time stands still. */
  isDrawn?: boolean;
  /** Whether blur would show far sooner in it than in ink. */
  isDetailed?: boolean;
  /** Whether it starts afresh when the visitor's wish for reduced motion does. */
  heedsReducedMotion?: boolean;
}

/** How the ids begin of the objects that stand for parts of the page, and so are no part of a scene or a save. */
export const OWN_PREFIX = 'plash-';
