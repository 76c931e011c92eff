// Mouse, pen, touch and keys.

import { clamp } from '../../core/clamp.js';
import { windowOf } from '../display/layout.js';
import type { View } from '../display/view.js';
import { Geometry } from '../page/geometry.js';
import { type Point, project } from '../page/projection.js';
import { Subscriptions } from '../page/subscriptions.js';
import type { Brush } from './brush.js';

export const POINTER_MODES = ['drag', 'hover', 'page', 'none'] as const;
export type PointerMode = (typeof POINTER_MODES)[number];

/** What input works on. */
export interface Controls {
  host: HTMLElement;
  view: View;
  brush: Brush;
  subscriptions: Subscriptions;
  /** Whether strokes are wanted now. */
  accepts(): boolean;
  wake(): void;
  /** Works a gate, and says whether there was one. */
  press(point: Point): Promise<boolean>;
  togglePause(): void;
  /** Turns the camera by degrees and zooms it by a factor, in a scene that has one. */
  orbit?: (yaw: number, pitch: number, zoom: number) => void;
}

/** Stroke ids that no pointer has. */
const KEYBOARD = -2;
const DRAG_AND_DROP = -3;
const FIRST_SCROLLING_FINGER = -4;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const ZOOM_KEYS: Record<string, number> = { '+': 1.1, '=': 1.1, '-': 1 / 1.1 };

const isNear = ({ x, y }: Point): boolean => Math.max(Math.abs(x - 0.5), Math.abs(y - 0.5)) < 0.7;

type Position = { clientX: number; clientY: number };

/** In CSS pixels: a press that goes further is a drag, and no click. */
const CLICK_SLOP = 6;

const gap = (from: Position, to: Position): number => Math.hypot(to.clientX - from.clientX, to.clientY - from.clientY);

/** A captured pointer can go a long way from a small picture. */
const tether = ({ x, y }: Point): Point => ({ x: clamp(x, -1, 2), y: clamp(y, -1, 2) });

const locate = (view: View, position: Position): Point => tether(view.locator()(position));

/** Every point since the last event, so that a fast curve stays round. */
function pathOf(view: View, event: PointerEvent): Point[] {
  // floor: without it, the event itself is the path.
  const events = event.getCoalescedEvents?.();
  return (events?.length ? events : [event]).map(view.locator()).map(tether);
}

/** A way across the screen, as the same length along the picture's own axes, however those are turned. */
function alongPicture(view: View, x: number, y: number): Point {
  const { matrix, width, height } = new Geometry(view).plane(view.canvas);
  const from = project(matrix, { x: width / 2, y: height / 2 });
  const to = project(matrix.inverse(), { x: from.x + x, y: from.y + y });
  const way = { x: to.x - width / 2, y: to.y - height / 2 };
  const scale = Math.hypot(x, y) / Math.hypot(way.x, way.y);
  const tidy = (length: number): number => Math.round(length * scale * 1e6) / 1e6 || 0;
  return { x: tidy(way.x), y: tidy(way.y) };
}

const isPress = (event: PointerEvent, view: View): boolean =>
  !event.button && !event.composedPath().includes(view.button);

/** `hover` and `page`: the fluid follows, and nothing is taken from the page. */
function follow({ host, view, brush, subscriptions, accepts, wake, press }: Controls, wholePage: boolean): void {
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

/** A pointer that works the camera, unless it turns out to be a click or a hold. */
interface Grip extends Position {
  /** Runs while it is undecided. */
  timer?: number;
}

/** `drag`: a press pours. With a camera, a drag orbits unless it begins on a liquid or a body, and a click, a hold or a
 * shift-drag pours. */
function drag({ host, view, brush, subscriptions, wake, press, orbit }: Controls): void {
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

/** Arrows move a brush or the camera, Enter presses, and Space pauses. */
function keys({ view, brush, subscriptions, wake, press, togglePause, orbit }: Controls): void {
  let point = { x: 0.5, y: 0.5 };
  const keydown = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [way, zoom] = [ARROWS[event.key], ZOOM_KEYS[event.key]];
    const arrow = way && alongPicture(view, ...way);
    const geometry = new Geometry(view);
    const stage = geometry.plane(view.stage);
    const fromStage = (geometry.toPicture() ?? new DOMMatrix()).multiply(stage.matrix).scale(stage.width, stage.height);
    const within = ({ x, y }: Point): Point => ({ x: clamp(x, 0, 1), y: clamp(y, 0, 1) });
    if (event.key === ' ') {
      if (!event.repeat) togglePause();
    } else if (event.key === 'Enter') {
      if (!event.repeat) void brush.begin(KEYBOARD, point, true, press(point));
    } else if (orbit && (zoom || (arrow && !event.shiftKey))) {
      orbit((arrow?.x ?? 0) * -5, (arrow?.y ?? 0) * 5, zoom ?? 1);
    } else if (arrow) {
      const from = point;
      const { width, height } = geometry.plane(view.canvas);
      // A step is a share of what is seen of the picture, which may be larger than the element.
      const step = 0.03 * Math.min(height, stage.height);
      const to = { x: from.x + (arrow.x * step) / width, y: from.y + (arrow.y * step) / height };
      point = within(project(fromStage, within(project(fromStage.inverse(), to))));
      // With Shift it only moves, to reach a gate.
      if (event.shiftKey) brush.end(KEYBOARD);
      else if (!brush.extend(KEYBOARD, point)) {
        void brush.begin(KEYBOARD, from, false);
        brush.extend(KEYBOARD, point);
      }
    } else return;
    event.preventDefault();
    const { x, y } = project(fromStage.inverse(), point);
    view.cursor.hidden = false;
    Object.assign(view.cursor.style, { left: `${x * 100}%`, top: `${y * 100}%` });
    wake();
  };
  subscriptions.listen(view.stage, 'keydown', keydown, { passive: false });
  subscriptions.listen(view.stage, 'keyup blur', (event: KeyboardEvent) => {
    if (event.type === 'blur' || event.key === 'Enter') brush.end(KEYBOARD);
  });
}

export function listenForInput(mode: PointerMode, controls: Controls): void {
  if (mode === 'drag') {
    drag(controls);
    keys(controls);
  } else if (mode !== 'none') follow(controls, mode === 'page');
}
