/** Listeners and observers that end together. */
export class Subscriptions {
  #undo: (() => void)[] = [];

  /** Passive unless `options` says otherwise, so that it never holds up a scroll. */
  listen<Kind extends Event>(
    target: EventTarget,
    types: string,
    listener: (event: Kind) => void,
    options?: AddEventListenerOptions,
  ): void {
    for (const type of types.split(' ')) {
      target.addEventListener(type, listener as EventListener, { passive: true, ...options });
      this.#undo.push(() => target.removeEventListener(type, listener as EventListener, options));
    }
  }

  onEnd(undo: () => void): void {
    this.#undo.push(undo);
  }

  keep<Observer extends { disconnect(): void }>(observer: Observer): Observer {
    this.#undo.push(() => observer.disconnect());
    return observer;
  }

  end(): void {
    for (const undo of this.#undo.splice(0)) undo();
  }
}
