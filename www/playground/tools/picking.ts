// Which object a press is on.
import type { Draft, DraftObject } from '../formats/draft.js';
import { distanceTo, type Point } from '../geometry.js';
import { isDevice, isFilling, isProbe, isSolid, objectsOf } from '../scene.js';
import { figureOf } from './joints.js';
import { unposed } from './poses.js';
import { reaches } from './raster.js';
import { cutsOver } from './walls.js';

/** Whether something of an object that can still be seen lies within `reach` heights of a point. */
export function isWithin(scene: Draft, object: DraftObject, point: Point, reach: number, aspect: number): boolean {
  if (object.type === 'joint') return distanceTo(figureOf(scene, object, aspect), point, aspect) <= reach;
  // Lettering that floats or flows is taken anywhere in its box. A wall's box may be mostly the room inside it.
  if (!isSolid(object)) return distanceTo(object, unposed(object, point, aspect), aspect) <= reach;
  if (!reaches(object, point, reach, aspect)) return false;
  return !cutsOver(scene, object, aspect).some((cut) => reaches(cut, point, 0, aspect));
}

/** What can be selected, from what is picked first. A sensor and a pool come last, since anything may lie in them. */
const SELECTABLE: ((object: DraftObject) => boolean)[] = [
  (object) => object.type === 'joint' || isProbe(object),
  (object) => isDevice(object) || object.type === 'body',
  isSolid,
  ({ type }) => type === 'sensor',
  isFilling,
];

/** The latest object within reach that passes the earliest test. */
export function pick(
  scene: Draft,
  point: Point,
  reach: number,
  aspect: number,
  tests = SELECTABLE,
): DraftObject | undefined {
  for (const suits of tests) {
    const found = objectsOf(scene).findLast((object) => suits(object) && isWithin(scene, object, point, reach, aspect));
    if (found) return found;
  }
  return undefined;
}
