// What the picture itself does not show: taps, drains, gates, heaters and sensors, and the selection with its handles.

import { clamp } from '../../core/clamp.js';
import { draw, find } from '../dom.js';
import type { DraftObject } from '../formats/draft.js';
import { boundsOf, outlineOf, type Point, pictureBox } from '../geometry.js';
import { isProbe } from '../scene.js';
import { poseOf } from './poses.js';

/** In CSS pixels. */
const [BADGE, ICON_SIDE, HANDLE, MARGIN] = [12, 16, 6, 5];
/** An arrow is as long as what it stands for goes in this many seconds. */
export const ARROW_SECONDS = 0.2;

/** Turns fractions of the picture into the layer's pixels. */
class Sheet {
  readonly layer = find<SVGElement>('#markers');
  readonly box = pictureBox();
  readonly aspect = this.box.width / this.box.height;
  readonly origin = this.layer.getBoundingClientRect();

  place([x, y]: Point): Point {
    const { box, origin } = this;
    return [box.x - origin.x + x * box.width, box.y - origin.y + y * box.height];
  }

  /** The corners of the box around an object, as it now lies. */
  corners(object: DraftObject): Point[] {
    const { left, top, right, bottom } = boundsOf(object, this.aspect);
    const { from = [0, 0], to = [0, 0], angle = 0 } = poseOf(object, this.aspect) ?? {};
    const [[fromX, fromY], [[x, y], [farX, farY]]] = [
      this.place(from),
      [this.place([left, top]), this.place([right, bottom])],
    ];
    const turn = new DOMMatrix()
      .translate(...this.place(to))
      .rotate(angle)
      .translate(-fromX, -fromY);
    const corners = [
      { x: x - MARGIN, y: y - MARGIN },
      { x: farX + MARGIN, y: y - MARGIN },
      { x: farX + MARGIN, y: farY + MARGIN },
      { x: x - MARGIN, y: farY + MARGIN },
    ];
    return corners.map((corner) => turn.transformPoint(corner)).map((corner) => [corner.x, corner.y]);
  }
}

function arrow([x, y]: Point, across: number, down: number): SVGElement {
  const transform = `translate(${x} ${y}) rotate(${(Math.atan2(down, across) * 180) / Math.PI})`;
  return draw('path', { class: 'arrow', transform, d: `M0 0h${Math.hypot(across, down)}m-6-5 6 5-6 5` });
}

function marker(object: DraftObject, sheet: Sheet): SVGElement[] {
  const outline = outlineOf(object);
  if (!outline) return [];
  const points = outline.points.map((point) => sheet.place(point));
  const [[cx, cy], radius] = [points[0] as Point, outline.radius * sheet.box.height];
  const path = { points: points.join(' ') };
  const parts =
    points.length === 1
      ? [draw('circle', { cx, cy, r: Math.max(radius, 1) })]
      : outline.filled
        ? [draw('polygon', path)]
        : [draw('polyline', { ...path, 'stroke-width': Math.max(2 * radius, 3) })];
  // The badge stays in the picture, even when most of its object does not.
  const { left, top, right, bottom } = boundsOf(object, sheet.aspect);
  const within = (at: number, side: number): number => clamp(at, BADGE / side, 1 - BADGE / side);
  const [x, y] = sheet.place([
    within((left + right) / 2, sheet.box.width),
    within((top + bottom) / 2, sheet.box.height),
  ]);
  const [vx, vy] = [object.vx, object.vy].map(
    (speed) => Number(speed ?? 0) * sheet.box.height * ARROW_SECONDS,
  ) as Point;
  if (Math.hypot(vx, vy) > 1.5 * BADGE) parts.push(arrow([x, y], vx, vy));
  const kind = object.type === 'heater' && Number(object.temperature ?? 1) < 0 ? 'cooler' : object.type;
  const symbol = kind === 'source' ? 'tap' : ['drain', 'gate', 'heater', 'cooler'].includes(kind) && kind;
  if (symbol) {
    const corner = { x: x - ICON_SIDE / 2, y: y - ICON_SIDE / 2 };
    parts.push(
      draw('circle', { class: 'badge', cx: x, cy: y, r: BADGE }),
      draw('use', { href: `#icon-${symbol}`, ...corner, width: ICON_SIDE, height: ICON_SIDE }),
    );
  }
  return [draw('g', { class: `${kind}${object.on === false ? ' off' : ''}` }, ...parts)];
}

const isResizable = (object: DraftObject): boolean => object.type !== 'joint' && !isProbe(object);

/** The places of an object's handles, in fractions of the picture. */
export function handlesOf(object: DraftObject): Point[] {
  if (!isResizable(object)) return [];
  const sheet = new Sheet();
  const [x, y] = sheet.place([0, 0]);
  return sheet.corners(object).map(([across, down]) => [(across - x) / sheet.box.width, (down - y) / sheet.box.height]);
}

export function showMarkers(objects: readonly DraftObject[], selected?: DraftObject): void {
  const sheet = new Sheet();
  const isPlaced = Number.isFinite(sheet.aspect);
  const corners = selected && isPlaced ? sheet.corners(selected) : [];
  const handles = (selected && isResizable(selected) ? corners : []).map(([cx, cy]) =>
    draw('circle', { cx, cy, r: HANDLE }),
  );
  const frame = draw('g', { class: 'selected' }, draw('polygon', { points: corners.join(' ') }), ...handles);
  const markers = isPlaced ? objects.flatMap((object) => marker(object, sheet)) : [];
  sheet.layer.replaceChildren(...markers, ...(corners.length ? [frame] : []));
}
