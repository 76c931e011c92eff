// Children that stay in sight, though the rest are hidden once there is a picture.

/** The `id` of the animations by which Plash itself styles elements. They tell of no change in the page. */
export const OWN_ANIMATION = 'plash';

export class Revealed {
  readonly #host: Element;
  readonly #isUnder: boolean;
  /** An animation can style any descendant, and leaves the page's markup alone. */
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
      animation.cancel();
      this.#animations.delete(child);
    }
    for (const child of children) {
      if (this.#animations.has(child)) continue;
      const position = getComputedStyle(child).position.replace('static', 'relative');
      const style = { visibility: 'visible', ...(this.#isUnder && { position, zIndex: -1 }) };
      this.#animations.set(child, child.animate([style, style], { id: OWN_ANIMATION, fill: 'forwards' }));
    }
  }

  disconnect(): void {
    this.show([]);
  }
}
