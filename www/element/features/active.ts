// The features that one session runs: it starts and ends them as the attributes change, and fetches their code.
import type { Capabilities } from '../../generated/engines.js';
import { accepted, attributeOf, type Rule } from '../attributes.js';
import { Subscriptions } from '../page/subscriptions.js';
import type { Context, Definition, Feature, Owner, PageTools, Running } from './feature.js';
import { Lazy } from './lazy.js';
import { FEATURES } from './table.js';

const pageTools = new Lazy(() => import('../tracing/index.js'));

export const attributesOf = ({ attributes, observes = [] }: Definition): string[] =>
  Object.keys(attributes as object)
    .map(attributeOf)
    .concat(observes);

const valuesOf = (host: Element, { attributes }: Definition): string[] =>
  Object.entries(attributes as Record<string, Rule>).map(([name, rule]) => accepted(host, attributeOf(name), rule));

/** Those that an element's attributes turn on. */
export const featuresOf = (host: Element, engine?: Capabilities): Definition[] =>
  FEATURES.filter(
    (each) => (each.isOn?.(host) ?? valuesOf(host, each)[0]) && (!engine || (each.suits?.(engine) ?? true)),
  );

const partsOf = ({ resident, code, isSelfContained }: Definition): Lazy<unknown>[] =>
  [resident, code, code && !isSelfContained && pageTools].filter((part) => part instanceof Lazy);

/** Fetches all that some features lack, side by side. */
export async function fetchFeatures(definitions: Definition[]): Promise<void> {
  await Promise.all(
    definitions.flatMap((each) => partsOf(each).map((part) => part.fetch(each.name ?? `${attributesOf(each)[0]}`))),
  );
}

interface Active {
  /** What it was started with. */
  key: string;
  subscriptions: Subscriptions;
  /** Absent if it has failed. It is then tried again when its key changes. */
  feature?: Feature;
}

export class ActiveFeatures {
  /** Present while code is on its way. Until then, no picture may be shown. */
  loading: Promise<void> | undefined;
  readonly #owner: Owner;
  readonly #session: Running;
  readonly #active = new Map<Definition, Active>();
  #isOn = false;

  constructor(owner: Owner, session: Running) {
    [this.#owner, this.#session] = [owner, session];
  }

  /** While time stands still, those that nobody sees can wait. */
  list(onlyDrawn = false): Feature[] {
    const wanted = onlyDrawn ? FEATURES.filter(({ isDrawn }) => isDrawn) : FEATURES;
    return [...wanted.flatMap((each) => this.#active.get(each)?.feature ?? []), ...this.#owner.residents];
  }

  isBehind(onlyDrawn: boolean): boolean {
    return this.list(onlyDrawn).some(({ pending, watch }) => pending || watch?.moved);
  }

  /** Starts and ends features to match the attributes. Throws if code does not come, unless there is a `report`. */
  sync(report?: Owner['report']): void {
    const { host, isHeld } = this.#owner;
    const keyOf = (each: Definition): string =>
      JSON.stringify([valuesOf(host, each), each.heedsReducedMotion && isHeld()]);
    const wanted = featuresOf(host, this.#session.engine).filter((each) => partsOf(each).length);
    this.#isOn = true;
    for (const [each, { key }] of this.#active) if (!wanted.includes(each) || key !== keyOf(each)) this.#remove(each);
    const fresh = wanted.filter((each) => !this.#active.has(each));
    const lacking = fresh.filter((each) => partsOf(each).some(({ module }) => !module));
    const add = (each: Definition): Active =>
      this.#active.set(each, { key: keyOf(each), subscriptions: new Subscriptions() }).get(each) as Active;
    for (const each of fresh.filter((each) => !lacking.includes(each))) this.#start(each, add(each));
    const finish = (error?: Error): void => {
      if (this.loading !== loading || !this.#isOn) return;
      if (error && !report) throw error;
      // Those that did come start now. The rest wait for another use.
      for (const each of lacking) if (partsOf(each).some(({ module }) => !module)) this.#drop(each, add(each));
      this.sync(report);
      this.#owner.redeclare();
      this.#session.schedule();
      if (error) report?.(error);
    };
    const loading = lacking.length ? fetchFeatures(lacking).then(() => finish(), finish) : undefined;
    this.loading = loading;
  }

  /** Catches up. One that fails is reported once and dropped. */
  update(milliseconds: number, onlyDrawn: boolean): void {
    for (const feature of this.list(onlyDrawn)) {
      // A change that was made in this very task counts too, unless the next frame can take it up.
      if (milliseconds === Infinity) feature.watch?.flush?.();
      if (!feature.pending && !feature.watch?.moved) continue;
      const entry = [...this.#active].find(([, active]) => active.feature === feature);
      try {
        if (feature.update?.(milliseconds)) this.#noteChange(entry?.[0]);
      } catch (error) {
        if (entry) this.#drop(...entry);
        this.#owner.report(error);
      }
    }
  }

  /** Ends them all, until the next `sync`. With `clears`, the simulation goes on without them. */
  end(clears = false): void {
    [this.#isOn, this.loading] = [false, undefined];
    for (const definition of this.#active.keys()) this.#remove(definition, clears);
  }

  #noteChange(definition?: Definition): void {
    if (definition?.isDrawn) this.#session.disturb();
    else this.#session.touch();
  }

  /** The children that it would have drawn show in its place. */
  #drop({ isDrawn }: Definition, active: Active): void {
    const { view } = this.#owner;
    active.subscriptions.end();
    active.feature = undefined;
    view.keepChildren(active, Boolean(isDrawn));
    active.subscriptions.onEnd(() => view.keepChildren(active, false));
  }

  #start(definition: Definition, active: Active): void {
    const values = valuesOf(this.#owner.host, definition) as Context['values'];
    const [session, { subscriptions }] = [this.#session, active];
    const context = { ...this.#owner, session, values, subscriptions, wake: session.schedule.bind(session) };
    const Feature = definition.code?.module?.default;
    active.feature = Feature && new Feature(context, pageTools.module as typeof PageTools);
  }

  #remove(definition: Definition, clears = true): void {
    const { feature, subscriptions } = this.#active.get(definition) as Active;
    this.#active.delete(definition);
    subscriptions.end();
    if (!clears || !feature) return;
    feature.clear?.();
    this.#noteChange(definition);
  }
}
