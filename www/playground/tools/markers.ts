// Outlines of taps, drains and gates, which the picture itself does not show.
import type { Scene, SceneObject } from '../../core/index.js';
import { draw, find } from '../dom.js';
import { objectsOf } from '../work.js';
import { outlineOf, type Point, pictureBox } from './geometry.js';
import { isDevice } from './gestures.js';

const LEAST_RADIUS = 6;
const ICON_SIDE = 16;

function marker(object: SceneObject, box: DOMRect, origin: DOMRect): SVGElement[] {
  const outline = outlineOf(object);
  if (!outline) return [];
  const points = outline.points.map(
    ([x, y]): Point => [box.x - origin.x + x * box.width, box.y - origin.y + y * box.height],
  );
  const [x, y] = points[0] as Point;
  const radius = points.length > 1 ? 0 : Math.max(outline.radius * box.height, LEAST_RADIUS);
  const parts = [radius ? draw('circle', { cx: x, cy: y, r: radius }) : draw('polyline', { points: points.join(' ') })];
  const [vx, vy] = [object.vx, object.vy].map((speed) => (Number(speed ?? 0) * box.height) / 5) as Point;
  if (vx || vy) parts.push(draw('line', { x1: x, y1: y, x2: x + vx, y2: y + vy }));
  const href = `#icon-${object.type === 'source' ? 'tap' : object.type}`;
  const corner = radius * Math.SQRT1_2 + 2;
  parts.push(
    draw('use', { href, x: x - corner - ICON_SIDE, y: y - corner - ICON_SIDE, width: ICON_SIDE, height: ICON_SIDE }),
  );
  return [draw('g', { class: `${object.type}${object.on === false ? ' off' : ''}` }, ...parts)];
}

/** Without a scene, clears them. */
export function showMarkers(scene?: Scene): void {
  const layer = find<SVGElement>('#markers');
  const devices = scene ? objectsOf(scene).filter(isDevice) : [];
  const boxes = devices.length ? ([pictureBox(), layer.getBoundingClientRect()] as const) : undefined;
  layer.replaceChildren(...(boxes ? devices.flatMap((object) => marker(object, ...boxes)) : []));
}
