// `pointer-ignore`: the parts of the page that the pointer pours nothing over.
import { windowOf } from '../../display/layout.js';
import type { Context, Feature } from '../feature.js';

const ID = 'plash-ignored-';
/** Per second: a tenth of the ink is left after a frame or two. */
const DRAIN_RATE = 90;

export default class Ignored implements Feature {
  readonly watch = { moved: true };
  readonly #context: Context;
  /** The last of them that the pointer was over, and the one that has the focus. */
  #touched: Element | undefined;
  #focused: Element | undefined;
  #drains: string[] = [];

  constructor(context: Context) {
    this.#context = context;
    const { host, session, values, subscriptions, wake } = context;
    const [page, { brush }, [selector]] = [host.ownerDocument, session, values];
    const among = (nodes: EventTarget[]): Element | undefined =>
      nodes.map((node) => (node as Element).closest?.(selector)).find(Boolean) ?? undefined;
    const moved = (): void => {
      this.watch.moved = true;
      wake();
    };
    let isPressingOne = false;
    const point = (event: PointerEvent & TouchEvent): void => {
      // floor: only Safari without a touch screen lacks these, and it sends no such event.
      const { clientX, clientY } = event.changedTouches?.[0] ?? event;
      // A finger's events, and a drag's, keep the target that they began on.
      const isOverTarget = event.type === 'pointerdown' || (event.type === 'pointermove' && !event.buttons);
      const under = among([...(isOverTarget ? event.composedPath() : []), ...page.elementsFromPoint(clientX, clientY)]);
      if (isOverTarget) isPressingOne = Boolean(under && event.buttons);
      const isSelecting = event.buttons && !isOverTarget && page.getSelection()?.type === 'Range';
      brush.lifted = Boolean(under || isPressingOne || (isSelecting && !event.composedPath().includes(host)));
      if (under && under !== this.#touched) {
        this.#touched = under;
        moved();
      }
    };
    const listen = <Kind extends Event>(types: string, listener: (event: Kind) => void): void =>
      subscriptions.listen(windowOf(host), types, listener, { capture: true });
    listen('pointerdown pointermove touchmove dragover', point);
    listen('keydown', () => {
      brush.lifted = false;
    });
    listen('focusin focusout', (event) => {
      this.#focused = event.type === 'focusin' ? among(event.composedPath()) : undefined;
      moved();
    });
    listen('selectionchange scroll resize input', moved);
    // It must hear each event before the brush does.
    session.listenAgain();
  }

  /** Ink drifts. Where all of it is the pointer's, drains keep it off whatever is in use. */
  update(): boolean {
    const { host, view, session } = this.#context;
    this.watch.moved = false;
    const selection = host.ownerDocument.getSelection();
    const selected = selection?.type === 'Range' ? selection.getRangeAt(0) : undefined;
    let changed = false;
    for (const [index, used] of [this.#touched, this.#focused, selected].entries()) {
      const bounds = session.isFleeting() ? used?.getBoundingClientRect() : undefined;
      const drain = bounds?.width
        ? { type: 'drain', shape: 'rectangle', rate: DRAIN_RATE, ...view.boxOf(bounds) }
        : null;
      const said = JSON.stringify(drain);
      if (said === (this.#drains[index] ?? 'null')) continue;
      session.transport.edit(ID + index, drain);
      [this.#drains[index], changed] = [said, true];
    }
    return changed;
  }

  clear(): void {
    const { brush, transport } = this.#context.session;
    brush.lifted = false;
    for (const index of this.#drains.keys()) transport.edit(ID + index, null);
  }
}
