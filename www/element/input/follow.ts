// The pointer in the modes `hover` and `page`.
import { windowOf } from '../display/layout.js';
import type { Point } from '../page/projection.js';
import { type Controls, DRAG_AND_DROP, FIRST_SCROLLING_FINGER, isPress } from './controls.js';
import { locate, pathOf } from './positions.js';

const isNear = ({ x, y }: Point): boolean => Math.max(Math.abs(x - 0.5), Math.abs(y - 0.5)) < 0.7;

/** The fluid follows, and nothing is taken from the page. */
export function follow({ host, view, brush, subscriptions, accepts, wake, press }: Controls, wholePage: boolean): void {
  const listen = <Kind extends Event>(types: string, listener: (event: Kind) => void): void =>
    subscriptions.listen(wholePage ? windowOf(host) : host, types, listener, { capture: true });
  // The path is measured only if it is wanted.
  const move = (id: number, path: () => Point[]): void => {
    if (!accepts()) brush.end(id);
    for (const point of accepts() ? path() : []) {
      if (brush.extend(id, point)) wake();
      else void brush.begin(id, point, false);
      if (!isNear(point)) brush.end(id);
    }
  };
  // Once a touch scrolls, its pointer is cancelled and only touch events tell where it is.
  let scrolling = false;

  listen('pointerdown', (event: PointerEvent) => {
    scrolling = false;
    if (!accepts() || !isPress(event, view)) return;
    const point = locate(view, event);
    if (!isNear(point)) return;
    void brush.begin(event.pointerId, point, true, wholePage ? undefined : press(point));
    wake();
  });
  listen('pointermove', (event: PointerEvent) => move(event.pointerId, () => pathOf(view, event)));
  // While the browser drags a link or an image, only these tell where the pointer is.
  listen('dragover', (event: DragEvent) => move(DRAG_AND_DROP, () => [locate(view, event)]));
  listen('dragleave dragend drop', (event: DragEvent) => {
    if (!(wholePage && event.relatedTarget)) brush.end(DRAG_AND_DROP);
  });
  listen('pointerup pointercancel pointerout', (event: PointerEvent) => {
    scrolling ||= event.type === 'pointercancel';
    if (!(wholePage && event.relatedTarget)) brush.end(event.pointerId);
  });
  listen('touchmove touchend touchcancel', (event: TouchEvent) => {
    // floor: only Safari without a touch screen lacks these, and it sends no such event.
    for (const { identifier, clientX, clientY } of event.changedTouches) {
      const id = FIRST_SCROLLING_FINGER - Math.abs(identifier);
      if (scrolling && event.type === 'touchmove') move(id, () => [locate(view, { clientX, clientY })]);
      else brush.end(id);
    }
  });
}
