// The tools that make machines and instruments.

import { withObject } from '../edits.js';
import type { DraftObject } from '../formats/draft.js';
import { gap, type Point, rounded } from '../geometry.js';
import { showHint } from '../messages.js';
import { objectsOf, PROBE_RADIUS } from '../scene.js';
import { asTheyLie } from './joints.js';
import { isWithin } from './picking.js';
import { aspectOf, drafting, type Gesture, isFar, type Press, SLACK } from './press.js';
import { areaOf } from './raster.js';

/** In heights: the side of a sensor that is placed by a mere press. */
const SENSOR_SIDE = 0.14;
/** Radians a second at which a body bobs on a new spring. */
const SPRINGINESS = 9;

/** The uppermost first. */
function bodiesAt({ editor: { scene }, box }: Press, point: Point, pixels: number): DraftObject[] {
  const isThere = (object: DraftObject): boolean =>
    object.type === 'body' && isWithin(scene, object, point, pixels / box.height, aspectOf(box));
  return objectsOf(scene).filter(isThere).reverse();
}

function tie({ editor, box }: Press, joint: Omit<DraftObject, 'type'>): void {
  const scene = asTheyLie(editor.scene, [joint.body, joint.to], aspectOf(box));
  editor.preview(withObject(scene, { type: 'joint', ...joint }));
}

/** Pins a body to the picture, or to another that it overlaps there. */
function pin(press: Press): undefined {
  const [[body], [, other]] = [bodiesAt(press, press.point, SLACK), bodiesAt(press, press.point, 0)];
  if (!body) return void showHint('Press on a body to pin it');
  const [[x, y], { motor }] = [press.point, press.presets];
  const to = other && other !== body && { to: other.id };
  tie(press, { kind: 'hinge', body: body.id, ...to, x, y, ...(motor && { motor }) });
  press.editor.commit();
}

function tether(press: Press, kind: 'rope' | 'spring'): Gesture {
  const start = { point: press.point, body: bodiesAt(press, press.point, SLACK)[0] };
  const line = (last: Point): DraftObject => ({ type: 'joint', shape: 'line', points: [press.point, last] });
  return drafting(line, (last) => {
    const end = { point: last, body: bodiesAt(press, last, SLACK).find(({ id }) => id !== start.body?.id) };
    const [near, far] = start.body ? [start, end] : [end, start];
    if (!near.body || !isFar(press, last, SLACK)) return showHint(`Drag from a body to where the ${kind} should hold`);
    const [[x, y], [toX, toY], aspect] = [near.point, far.point, aspectOf(press.box)];
    const stiffness = Number(
      (areaOf(near.body, aspect) * (near.body.density ?? 0.5) * SPRINGINESS ** 2).toPrecision(2),
    );
    const length = rounded(gap(near.point, far.point, aspect));
    const own = kind === 'spring' && { stiffness, damping: 0.3 };
    tie(press, { kind, body: near.body.id, ...(far.body && { to: far.body.id }), x, y, toX, toY, length, ...own });
  });
}

export const joint = (press: Press): Gesture | undefined =>
  press.presets.joint === 'hinge' ? pin(press) : tether(press, press.presets.joint);

export function sensor(press: Press): Gesture {
  const boxTo = (last: Point): DraftObject => {
    const half = [SENSOR_SIDE / 2 / aspectOf(press.box), SENSOR_SIDE / 2];
    const [[left, right], [top, bottom]] = press.point.map((at, axis) => {
      const [to, reach] = [last[axis] ?? at, half[axis] ?? 0];
      const ends = isFar(press, last, 2 * SLACK)
        ? [Math.min(at, to) - 0.005, Math.max(at, to) + 0.005]
        : [at - reach, at + reach];
      return ends.map(rounded);
    }) as [Point, Point];
    return { type: 'sensor', shape: 'rectangle', left, top, right, bottom };
  };
  return drafting(boxTo, (last) => press.editor.preview(withObject(press.editor.scene, boxTo(last))));
}

/** A finger has no hover, so it reads while it is down, and leaves the probe where it lifts. */
export function probe({ editor }: Press): Gesture {
  const at = ([x, y]: Point): DraftObject => ({ type: 'sensor', x, y, radius: PROBE_RADIUS });
  return drafting(at, (last) => editor.preview(withObject(editor.scene, at(last))));
}
