// The pointer in the mode `drag`.
import { clamp } from '../../core/clamp.js';
import { windowOf } from '../display/layout.js';
import { Subscriptions } from '../page/subscriptions.js';
import { type Controls, isPress } from './controls.js';
import { alongPicture, locate, type Position, pathOf } from './positions.js';

/** In CSS pixels: a press that goes further is a drag, and no click. */
const CLICK_SLOP = 6;

const gap = (from: Position, to: Position): number => Math.hypot(to.clientX - from.clientX, to.clientY - from.clientY);

/** A pointer that works the camera, unless it turns out to be a click or a hold. */
interface Grip extends Position {
  /** Runs while it is undecided. */
  timer?: number;
}

/** A press pours. With a camera, a drag orbits unless it begins on a liquid or a body, and a click, a hold or a
 * shift-drag pours. */
export function drag({ host, view, brush, subscriptions, wake, press, orbit }: Controls): void {
  const grips = new Map<number, Grip>();
  /** The pointers that are down, each with where it was pressed, whether that worked a gate, and where it is. Its events
   * are `held` until it is known what it began on. */
  const presses = new Map<number, Position & { gate: Promise<boolean>; last: Position; held?: PointerEvent[] }>();
  const pour = (id: number, position: Position): void => {
    clearTimeout(grips.get(id)?.timer);
    grips.delete(id);
    void brush.begin(id, locate(view, position), true, presses.get(id)?.gate);
    wake();
  };
  const decideOnCamera = (): void => {
    for (const grip of grips.values()) {
      clearTimeout(grip.timer);
      grip.timer = 0;
    }
  };
  subscriptions.onEnd(decideOnCamera);

  /** Whether the last press went anywhere. */
  let dragged = false;
  const whilePressed = new Subscriptions();
  subscriptions.onEnd(() => whilePressed.end());

  const release = (event: PointerEvent): void => {
    if (presses.get(event.pointerId)?.held?.push(event)) return;
    const timer = grips.get(event.pointerId)?.timer;
    if (timer && event.type === 'pointerup') pour(event.pointerId, event);
    clearTimeout(timer);
    grips.delete(event.pointerId);
    brush.end(event.pointerId);
    presses.delete(event.pointerId);
    if (!presses.size) whilePressed.end();
  };
  const move = (event: PointerEvent) => {
    const { pointerId, clientX, clientY } = event;
    const [start, grip] = [presses.get(pointerId), grips.get(pointerId)];
    if (!start || start.held?.push(event)) return;
    start.last = event;
    if (!event.buttons && event.isTrusted) return release(event);
    dragged ||= gap(start, event) >= CLICK_SLOP;
    if (!grip) {
      for (const point of pathOf(view, event)) if (brush.extend(pointerId, point)) wake();
      return;
    }
    if (grip.timer && gap(grip, event) < CLICK_SLOP) return;
    decideOnCamera();
    const other = [...grips.values()].find((each) => each !== grip);
    const { x, y } = alongPicture(view, clientX - grip.clientX, clientY - grip.clientY);
    if (other) orbit?.(0, 0, (gap(other, event) || 1) / (gap(other, grip) || 1));
    else orbit?.(x * -0.4, y * 0.3, 1);
    grips.set(pointerId, { clientX, clientY });
  };

  const takeCamera = (id: number, { clientX, clientY }: Position): void => {
    grips.set(id, { clientX, clientY, timer: setTimeout(pour, 300, id, { clientX, clientY }) });
    if (presses.size < 2) return;
    // A second finger makes a pinch of whatever the first began.
    decideOnCamera();
    for (const [id, { last }] of presses) {
      brush.end(id);
      grips.set(id, { clientX: last.clientX, clientY: last.clientY });
    }
  };
  const ask = async (id: number, event: PointerEvent): Promise<void> => {
    const [own, held] = [presses.get(id), [] as PointerEvent[]];
    if (!own) return;
    own.held = held;
    const isStroke = await brush.begin(id, locate(view, event), true, own.gate, true);
    own.held = undefined;
    if (presses.get(id) !== own) return;
    if (!isStroke && !grips.has(id)) takeCamera(id, event);
    for (const each of held) (each.type === 'pointermove' ? move : release)(each);
    wake();
  };
  subscriptions.onEnd(() => presses.clear());

  subscriptions.listen(host, 'pointerdown', (event: PointerEvent) => {
    const { pointerId, clientX, clientY } = event;
    dragged = false;
    if (!isPress(event, view)) return;
    // A scripted event has no pointer to capture. The target may be a link, which must get its click.
    if (event.isTrusted) (event.target as Element).setPointerCapture(pointerId);
    if (!presses.size) {
      // An ancestor that drags may take the pointer for itself, but the window still sees it.
      const outermost = event.composed ? windowOf(host) : host;
      whilePressed.listen(outermost, 'pointermove', move, { capture: true });
      whilePressed.listen(outermost, 'pointerup pointercancel', release, { capture: true });
      // The browser would drag a link or an image around the element, and cancel the pointer.
      whilePressed.listen(outermost, 'dragstart', (start) => start.preventDefault(), { capture: true, passive: false });
    }
    const own = { clientX, clientY, gate: press(locate(view, event)), last: event };
    presses.set(pointerId, own);
    if (!orbit || event.shiftKey || ['pour', 'stir'].includes(brush.mode)) return pour(pointerId, event);
    if (brush.hitTest && presses.size === 1) return void ask(pointerId, event);
    takeCamera(pointerId, event);
  });
  // The end of a stroke follows no link. A click by the keyboard has no `detail`.
  const spareLinks = (event: MouseEvent): void => {
    if (dragged && event.detail) event.preventDefault();
  };
  subscriptions.listen(host, 'click', spareLinks, { capture: true, passive: false });
  if (!orbit) return;
  // A trackpad's pinch arrives as this too. A plain wheel is the page's.
  const zoom = (event: WheelEvent): void => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    orbit(0, 0, Math.exp(clamp(-event.deltaY, -20, 20) / 100));
  };
  subscriptions.listen(host, 'wheel', zoom, { passive: false });
}
