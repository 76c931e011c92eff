// Styles that Plash lays on the page's elements. An animation can style any of them, and leaves their markup alone.

/** The `id` of these animations. They tell of no change in the page. */
export const OWN_ANIMATION = 'plash';

/** Holds a style above those of the page's own animations so far, until it is cancelled. */
export function holdStyle(element: Element, style: Keyframe, composite: CompositeOperation = 'replace'): Animation {
  const options = { id: OWN_ANIMATION, fill: 'forwards', composite } as const;
  const animation = element.animate([style, style], options);
  // A browser drops an animation that has finished once a later one covers its properties, be it ours or the page's.
  for (const each of element.getAnimations()) if (each.effect?.getTiming().fill?.match(/forwards|both/)) each.persist();
  return animation;
}

/** Children that stay in sight, though the rest are hidden once there is a picture. */
export class Revealed {
  readonly #host: Element;
  readonly #isUnder: boolean;
  readonly #animations = new Map<Element, Animation>();

  /** With `isUnder`, they lie under the picture. */
  constructor(host: Element, isUnder: boolean) {
    this.#host = host;
    this.#isUnder = isUnder;
  }

  /** Shows those of `elements` that the host holds, and no others. */
  show(elements: Element[]): void {
    const host = this.#host;
    const held = elements.filter((each) => each !== host && host.contains(each));
    const children = held.length && getComputedStyle(host).visibility === 'visible' ? held : [];
    for (const [child, animation] of this.#animations) {
      if (children.includes(child)) continue;
      animation.oncancel = null;
      animation.cancel();
      this.#animations.delete(child);
    }
    for (const child of children) {
      if (this.#animations.has(child)) continue;
      const position = getComputedStyle(child).position.replace('static', 'relative');
      const animation = holdStyle(child, { visibility: 'visible', ...(this.#isUnder && { position, zIndex: -1 }) });
      // The page may cancel all of an element's animations, meaning its own.
      animation.oncancel = () => animation.finish();
      this.#animations.set(child, animation);
    }
  }

  disconnect(): void {
    this.show([]);
  }
}
