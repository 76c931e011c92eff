// Where on the picture an event is.
import { clamp } from '../../core/clamp.js';
import type { View } from '../display/view.js';
import { Geometry } from '../page/geometry.js';
import { type Point, project } from '../page/projection.js';

export type Position = { clientX: number; clientY: number };

/** A captured pointer can go a long way from a small picture. */
const tether = ({ x, y }: Point): Point => ({ x: clamp(x, -1, 2), y: clamp(y, -1, 2) });

export const locate = (view: View, position: Position): Point => tether(view.locator()(position));

/** Every point since the last event, so that a fast curve stays round. */
export function pathOf(view: View, event: PointerEvent): Point[] {
  // floor: without it, the event itself is the path.
  const events = event.getCoalescedEvents?.();
  return (events?.length ? events : [event]).map(view.locator()).map(tether);
}

/** A way across the screen, as the same length along the picture's own axes, however those are turned. */
export function alongPicture(view: View, x: number, y: number): Point {
  const { matrix, width, height } = new Geometry(view).plane(view.canvas);
  const from = project(matrix, { x: width / 2, y: height / 2 });
  const to = project(matrix.inverse(), { x: from.x + x, y: from.y + y });
  const way = { x: to.x - width / 2, y: to.y - height / 2 };
  const scale = Math.hypot(x, y) / Math.hypot(way.x, way.y);
  const tidy = (length: number): number => Math.round(length * scale * 1e6) / 1e6 || 0;
  return { x: tidy(way.x), y: tidy(way.y) };
}
