// `aria-labelledby` and `aria-describedby`. An id cannot reach the part of the shadow tree that has the role, so the
// text is copied there, and kept up to date.
import type { Appearance } from '../../display/view.js';
import type { Subscriptions } from '../../page/subscriptions.js';
import type { Feature, Owner } from '../feature.js';

/** One observer serves all the elements in a tree. */
const watched = new WeakMap<Node, { observer: MutationObserver; listeners: Set<() => void> }>();

function watchText(root: Node, subscriptions: Subscriptions, changed: () => void): void {
  const listeners = watched.get(root)?.listeners ?? new Set();
  const tell = (): void => {
    for (const listener of listeners) listener();
  };
  const observer = watched.get(root)?.observer ?? new MutationObserver(tell);
  watched.set(root, { observer, listeners: listeners.add(changed) });
  observer.observe(root, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ['id', 'aria-label'],
  });
  subscriptions.onEnd(() => listeners.delete(changed) && !listeners.size && observer.disconnect());
}

export default class Naming implements Feature {
  readonly #owner: Owner;
  #told = '';

  constructor(owner: Owner) {
    this.#owner = owner;
  }

  connected(subscriptions: Subscriptions): void {
    const { host, redeclare } = this.#owner;
    watchText(host.getRootNode(), subscriptions, () => this.#told === JSON.stringify(this.#texts()) || redeclare());
  }

  appearance(): Partial<Appearance> {
    const [name, description] = this.#texts();
    this.#told = JSON.stringify([name, description]);
    return { ...(name && { name }), description };
  }

  #texts(): string[] {
    const { host } = this.#owner;
    const textOf = (id: string): string => {
      const element = (host.getRootNode() as Document).getElementById?.(id);
      return element?.getAttribute('aria-label') ?? element?.getAttribute('alt') ?? element?.textContent ?? '';
    };
    return ['aria-labelledby', 'aria-describedby'].map((name) =>
      (host.getAttribute(name)?.split(/\s+/) ?? []).map(textOf).join(' ').replace(/\s+/g, ' ').trim(),
    );
  }
}
