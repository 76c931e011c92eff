import type { Splat } from '../core/index.js';
import type { Cell } from './lesson.js';

/** What the input needs of a widget. */
export interface Target {
  /** Cells along a side of the picture. */
  readonly cells: number;
  readonly pointed: Cell;
  point(cell: Cell): void;
  /** A press, or with a velocity a drag. */
  touch(splat: Splat): void;
}

const KEYS: Record<string, Cell> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** In picture heights per second. */
const FASTEST = 3;
/** A pointer that stays in a cell for this long has chosen it, and is not only passing through. */
const DWELL_MS = 300;

/** A finger that has gone this far sideways is dragging, and not about to scroll the page. */
const SIDEWAYS_PX = 6;

const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

/** Lets a mouse, a finger or the keyboard point at cells, press them and drag across them. */
export function listenForInput(stage: HTMLElement, target: Target): void {
  let last: { x: number; y: number; time: number } | undefined;
  /** The cell to go back to when the mouse leaves for a button. One that was clicked outranks one that was rested on. */
  let chosen = { cell: target.pointed, isClicked: false };
  /** A finger's press, held back until it proves to be a tap or a drag. */
  let undecided: PointerEvent | undefined;
  let arrival = Number.POSITIVE_INFINITY;
  const point = (i: number, j: number) => target.point([clamp(i, 0, target.cells - 1), clamp(j, 0, target.cells - 1)]);
  const leaveCell = (cell: Cell, time: number) => {
    if (time - arrival >= DWELL_MS && !chosen.isClicked) chosen = { cell, isClicked: false };
    arrival = time;
  };

  function locate(event: PointerEvent) {
    const box = stage.getBoundingClientRect();
    const [x, y] = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
    const before = target.pointed;
    point(Math.floor(x * target.cells), Math.floor(y * target.cells));
    if (target.pointed !== before) leaveCell(before, event.timeStamp);
    if (event.buttons) chosen = { cell: target.pointed, isClicked: true };
    return { x, y, time: event.timeStamp };
  }

  function press(event: PointerEvent): void {
    undecided = undefined;
    last = locate(event);
    target.touch({ x: last.x, y: last.y });
  }

  stage.addEventListener('pointerdown', (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    stage.setPointerCapture(event.pointerId);
    if (event.pointerType === 'mouse') press(event);
    else undecided = event;
  });
  stage.addEventListener('pointerup', ({ isPrimary }) => {
    if (undecided && isPrimary) press(undecided);
  });
  stage.addEventListener('pointermove', (event) => {
    if (!event.isPrimary) return;
    if (undecided) {
      const [across, down] = [event.clientX - undecided.clientX, event.clientY - undecided.clientY];
      if (Math.abs(across) < Math.max(SIDEWAYS_PX, Math.abs(down))) return;
      press(undecided);
    }
    const now = locate(event);
    if (!last || (now.x === last.x && now.y === last.y)) return;
    const seconds = Math.max(now.time - last.time, 8) / 1000;
    const speed = (distance: number) => clamp(distance / seconds, -FASTEST, FASTEST);
    const [vx, vy] = [speed(now.x - last.x), speed(now.y - last.y)];
    target.touch({ x: now.x, y: now.y, fromX: last.x, fromY: last.y, vx, vy });
    last = now;
  });
  stage.addEventListener('pointerenter', ({ timeStamp }) => {
    [chosen.isClicked, arrival] = [false, timeStamp];
  });
  stage.addEventListener('pointerleave', ({ timeStamp }) => {
    leaveCell(target.pointed, timeStamp);
    point(...chosen.cell);
  });
  stage.addEventListener('lostpointercapture', () => {
    last = undecided = undefined;
  });

  stage.addEventListener('keydown', (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const [i, j] = target.pointed;
    const centre = { x: (i + 0.5) / target.cells, y: (j + 0.5) / target.cells };
    const way = KEYS[event.key];
    if (way) {
      if (event.shiftKey) target.touch({ ...centre, vx: way[0], vy: way[1] });
      point(i + way[0], j + way[1]);
      chosen = { cell: target.pointed, isClicked: true };
    } else if (event.key === 'Enter' || event.key === ' ') {
      target.touch(centre);
    } else {
      return;
    }
    event.preventDefault();
  });
}
