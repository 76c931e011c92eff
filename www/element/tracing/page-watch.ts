// Notices when elements of the page may have moved or changed, so that a steady frame measures nothing.

import { delay } from '../page/delay.js';
import { Subscriptions } from '../page/subscriptions.js';
import { isElement, lineage } from './nodes.js';
import { Lists, setPolling } from './polling.js';
import { stamp } from './snapshots.js';

/** How long the first picture waits for the browser to render parts of the page. */
const PATIENCE_MS = 1000;
/** The keys of a keyframe that leave an element's looks alone. */
const MOTION = /^(offset|computedOffset|easing|composite|transform|translate|rotate|scale|left|top)$/;

type Root = Document | ShadowRoot;

const targetOf = ({ effect }: Animation): Element | null | undefined => (effect as KeyframeEffect | null)?.target;

/** The element that it watches for, what ends the watch, and what is called when anything may have moved. */
export interface Watcher {
  host: Element;
  subscriptions: Subscriptions;
  wake(looksChanged: boolean): void;
}

export class PageWatch {
  /** Whether anything may have moved, come or gone since `track`. */
  moved = true;
  /** Counts the changes that show in no style: fonts and images that have come. */
  arrivals = 0;
  /** Present until the browser has rendered what the last update asked of it. */
  drawn: Promise<unknown> | undefined;
  /** Those that were found, and have not changed their looks since they were put here. */
  readonly unchanged = new Set<Element>();
  readonly #host: Element;
  /** The document and its open shadow trees, from which most events do not come out. */
  readonly #roots = new Map<Root, Subscriptions>();
  readonly #flushes = new Map<Root, () => void>();
  #selector = '';
  readonly #sizes: ResizeObserver;
  readonly #changes = new WeakMap<Element, number>();
  readonly #awaited = new Set<string>();
  #wake: Watcher['wake'] | undefined;
  /** Each with its lineage. */
  #found = new Map<Element, Set<Node>>();
  /** Where there may be shadow trees that are not yet watched. */
  readonly #unsearched = new Set<Root | Element>();
  #animations = new Map<Animation, unknown>();
  #fonts = 0;

  constructor({ host, subscriptions, wake }: Watcher) {
    subscriptions.keep(this);
    const page = host.ownerDocument;
    const view = page.defaultView ?? window;
    [this.#host, this.#wake] = [host, wake];
    for (const root of [page, host.getRootNode() as Root]) this.#watchRoot(root);
    const restyled = (): void => this.#notice(page);
    subscriptions.listen(view, 'resize', restyled);
    for (const query of ['(prefers-color-scheme:dark)', '(forced-colors:active)'])
      subscriptions.listen(view.matchMedia(query), 'change', restyled);
    const resized = (entries: ResizeObserverEntry[]): void => {
      for (const { target } of entries) this.#notice(target, true);
    };
    this.#sizes = subscriptions.keep(new view.ResizeObserver(resized));
    this.#sizes.observe(page.documentElement);
    this.#sizes.observe(host);
    this.#pollFonts(new Lists());
    const poll = (entries: IntersectionObserverEntry[]): void => {
      setPolling(this.#poll, Boolean(this.#wake && entries.at(-1)?.isIntersecting));
    };
    subscriptions.keep(new view.IntersectionObserver(poll)).observe(host);
  }

  /** Every match in the page, in its open shadow trees, and in the tree that holds the widget. */
  query(selector: string): Element[] {
    this.#selector = selector;
    for (const place of this.#unsearched) {
      this.#unsearched.delete(place);
      for (const element of [place as Element, ...place.querySelectorAll('*')]) this.#enter(element);
    }
    for (const [root, subscriptions] of this.#roots) {
      if (root.isConnected) continue;
      subscriptions.end();
      this.#roots.delete(root);
      this.#flushes.delete(root);
    }
    return [...this.#roots.keys()].flatMap((root) => [...root.querySelectorAll(selector)]);
  }

  /** Watches these from now on. */
  track(elements: Element[]): void {
    for (const element of elements.filter((each) => !this.#found.delete(each))) {
      this.#sizes.observe(element);
      this.#changes.set(element, stamp());
    }
    for (const element of this.#found.keys()) {
      this.#sizes.unobserve(element);
      this.unchanged.delete(element);
    }
    this.#found = new Map(elements.map((element) => [element, lineage(element)]));
    const lists = new Lists();
    this.#pollFonts(lists);
    // An animation sends no event between its ends.
    this.moved = this.#pollAnimations(lists);
  }

  /** The `stamp` of the last thing that may have changed a tracked element's looks. */
  readonly changedAt = (element: Element): number => this.#changes.get(element) ?? 0;

  /** Has an element drawn again when `time` comes. */
  readonly again = (element: Element, time: Promise<void>): void => {
    const noticed = time.then(() => {
      this.arrivals++;
      this.unchanged.delete(element);
      this.#notice(undefined, false, true);
    });
    const drawn = Promise.all([this.drawn, Promise.race([noticed, delay(PATIENCE_MS)])]).then(() => {
      if (this.drawn === drawn) this.drawn = undefined;
    });
    this.drawn = drawn;
  };

  /** Takes in the changes that have been made in this very task. */
  flush(): void {
    for (const flush of this.#flushes.values()) flush();
  }

  disconnect(): void {
    this.#wake = undefined;
    setPolling(this.#poll, false);
    for (const subscriptions of this.#roots.values()) subscriptions.end();
  }

  /** Anything may have moved. What holds `target` may look different, and so may what it holds, unless `outwards`. */
  #notice(target?: Node | null, outwards = false, looksChanged = false): void {
    const isTouched = Boolean(target && this.#forget(target, outwards));
    this.moved = true;
    this.#wake?.(looksChanged || isTouched);
  }

  /** Says whether that was any of those that it tracks. */
  #forget(target: Node, outwards: boolean): boolean {
    let isTouched = false;
    const around = lineage(isElement(target) ? target : ((target as ShadowRoot).host ?? target));
    for (const [element, holders] of this.#found) {
      const isHeld = !outwards && (target.nodeType === Node.DOCUMENT_NODE || holders.has(target));
      if (!isHeld && !around.has(element)) continue;
      this.unchanged.delete(element);
      this.#changes.set(element, stamp());
      isTouched = true;
    }
    return isTouched;
  }

  /** Whether a change has brought a match, or has taken one away. */
  #mayChangeMatches(target: Node, type: string, added: NodeList): boolean {
    const selector = this.#selector;
    const brings = (node: Node): boolean =>
      isElement(node) && Boolean(node.matches(selector) || node.querySelector(selector));
    if (!selector) return false;
    if (type === 'attributes') return (target as Element).matches(selector) && !this.#found.has(target as Element);
    return [...added].some(brings) || [...this.#found.keys()].some(({ isConnected }) => !isConnected);
  }

  #enter(element: Element): void {
    const { localName, shadowRoot } = element;
    if (localName === this.#host.localName) return;
    if (shadowRoot) this.#watchRoot(shadowRoot);
    else if (localName?.includes('-') && !this.#awaited.has(localName) && !element.matches(':defined')) {
      // Its shadow tree will come with its definition, and no event.
      const page = element.ownerDocument;
      this.#awaited.add(localName);
      const defined = (): void => {
        for (const root of this.#roots.keys()) this.#unsearched.add(root);
        this.#notice(page);
      };
      page.defaultView?.customElements.whenDefined(localName).then(defined, () => {});
    }
  }

  #watchRoot(root: Root): void {
    if (this.#roots.has(root)) return;
    const subscriptions = new Subscriptions();
    const page = this.#host.ownerDocument;
    this.#roots.set(root, subscriptions);
    this.#unsearched.add(root);
    const isSheet = (node: Node): boolean => page.head?.contains(node) || /^(style|link)$/i.test(node.nodeName);
    const mutated = (records: MutationRecord[]): void => {
      for (const { target, type, attributeName, addedNodes, removedNodes } of records) {
        // A gauge may be set in every frame, and the page's other gauges should not have to look.
        if (attributeName === 'level' && (target as Element).localName === this.#host.localName) continue;
        // While nobody asks, as when it is paused, one search of everything is less to remember.
        for (const node of addedNodes)
          if (isElement(node)) this.#unsearched.add(this.#unsearched.size < 99 ? node : root);
        if ([target, ...addedNodes, ...removedNodes].some(isSheet)) this.#notice(page);
        // A node that comes or goes beside an element can move it, but leaves its looks alone.
        else this.#notice(target, type !== 'attributes', this.#mayChangeMatches(target, type, addedNodes));
      }
    };
    const options = { subtree: true, childList: true, attributes: true, characterData: true };
    const observer = subscriptions.keep(new MutationObserver(mutated));
    observer.observe(root, options);
    this.#flushes.set(root, () => mutated(observer.takeRecords()));
    const listen = (types: string, outwards: boolean): void => {
      const changed = ({ target }: Event): void =>
        this.#notice(!outwards && isSheet(target as Node) ? page : (target as Node), outwards);
      subscriptions.listen(root, types, changed, { capture: true });
    };
    listen('load transitionrun transitionend animationstart animationend', false);
    // The last five stand for :hover, :focus, :checked and :popover-open.
    listen('scroll slotchange pointerover pointerout focusin focusout change toggle', true);
  }

  readonly #poll = (lists: Lists): void => {
    if (this.#host.ownerDocument.hidden) return;
    this.#pollFonts(lists);
    if (!this.moved && this.#pollAnimations(lists)) this.#notice();
  };

  /** Safari sends no `loadingdone`, and no browser does for a font that was loaded before it was added. */
  #pollFonts(lists: Lists): void {
    const page = this.#host.ownerDocument;
    const loaded = lists.loadedFonts(page);
    if (loaded === this.#fonts) return;
    this.#fonts = loaded;
    this.arrivals++;
    this.#notice(page);
  }

  /** Whether an animation may have moved or changed anything since this was last asked, or is about to. */
  #pollAnimations(lists: Lists): boolean {
    const animations = [...this.#roots.keys()].flatMap(lists.animations);
    if (!animations.length && !this.#animations.size) return false;
    const carriers = new Set([lineage(this.#host), ...this.#found.values()].flatMap((nodes) => [...nodes]));
    const last = this.#animations;
    let moving = false;
    this.#animations = new Map();
    for (const animation of animations) {
      const target = targetOf(animation);
      if (!target) continue;
      const holder = [...lineage(target)].find((node) => this.#found.has(node as Element));
      const isRelated = Boolean(holder) || carriers.has(target);
      // Of the others, such as a spinner, only the start and the end count.
      const state = isRelated ? animation.currentTime : animation.playState;
      this.#animations.set(animation, state);
      if (state !== last.get(animation) || (isRelated && animation.playState === 'running')) {
        moving = true;
        const keys =
          holder === target ? (animation.effect as KeyframeEffect).getKeyframes().flatMap(Object.keys) : [''];
        if (holder && !keys.every((key) => MOTION.test(key))) this.#forget(target, true);
      }
      last.delete(animation);
    }
    for (const animation of last.keys()) this.#forget(targetOf(animation) ?? this.#host, false);
    return moving || last.size > 0;
  }
}
