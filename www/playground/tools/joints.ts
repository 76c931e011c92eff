// Joints as they now lie. A scene states their ends for its bodies where those start.
import type { Draft, DraftObject } from '../formats/draft.js';
import { gap, type Point, rounded } from '../geometry.js';
import { objectsOf, objectWithId } from '../scene.js';
import { asItLies, posed, poseOf } from './poses.js';

/** In heights: the size at which a pin is picked. */
const PIN_RADIUS = 0.012;

const isTether = ({ kind }: DraftObject): boolean => kind === 'rope' || kind === 'spring';
/** What an end of a joint is tied to, unless that is the picture. */
const endObject = (scene: Draft, id: unknown): DraftObject | undefined =>
  typeof id === 'string' ? objectWithId(scene, id) : undefined;
export const jointsOn = (scene: Draft, { id }: DraftObject): DraftObject[] =>
  objectsOf(scene).filter((object) => object.type === 'joint' && [object.body, object.to].includes(id as never));

/** Where the scene states its two ends, and where they are now. */
function endsOf(scene: Draft, joint: DraftObject, aspect: number): { stated: [Point, Point]; now: [Point, Point] } {
  const end = (id: unknown, x?: number, y?: number): [Point, Point] => {
    const body = endObject(scene, id);
    const [centreX, centreY] = (body && poseOf(body, aspect)?.from) ?? [0, 0];
    const stated: Point = [x ?? centreX, y ?? centreY];
    return [stated, body ? posed(body, stated, aspect) : stated];
  };
  const near = end(joint.body, joint.x, joint.y);
  const far = isTether(joint) ? end(joint.to, joint.toX, joint.toY) : end(joint.to, ...near[0]);
  return { stated: [near[0], far[0]], now: [near[1], far[1]] };
}

/** A joint as a shape where it now is, to pick it and to mark it. Any other object is its own. */
export function figureOf(scene: Draft, object: DraftObject, aspect: number): DraftObject {
  if (object.type !== 'joint') return object;
  const points = endsOf(scene, object, aspect).now;
  const [[x, y], { type, id, kind }] = [points[0], object];
  return { type, id, kind, ...(isTether(object) ? { shape: 'line', points } : { x, y, radius: PIN_RADIUS }) };
}

function restated(scene: Draft, joint: DraftObject, aspect: number): DraftObject {
  const { stated, now } = endsOf(scene, joint, aspect);
  const [[x, y], [toX, toY]] = now.map((point) => point.map(rounded)) as [Point, Point];
  if (isTether(joint)) return { ...joint, x, y, toX, toY, length: joint.length ?? rounded(gap(...stated, aspect)) };
  if (!joint.limits) return { ...joint, x, y };
  // Its limits count from where it is tied.
  const turnOf = (id: unknown): number => {
    const body = endObject(scene, id);
    return body ? (poseOf(body, aspect)?.angle ?? 0) - (body.angle ?? 0) : 0;
  };
  const [turn, line] = [turnOf(joint.body) - turnOf(joint.to), ((joint.angle ?? 0) * Math.PI) / 180];
  const slid = (x - toX) * aspect * Math.cos(line) + (y - toY) * Math.sin(line);
  const travel = joint.kind === 'slider' ? slid : turn - 360 * Math.round(turn / 360);
  return { ...joint, x, y, limits: joint.limits.map((limit) => rounded(limit - travel)) };
}

/** The scene with these bodies, all that are tied to them, and their joints stated where they now lie. */
export function asTheyLie(scene: Draft, ids: readonly unknown[], aspect: number): Draft {
  const machine = new Set(ids);
  for (const id of machine) {
    const body = endObject(scene, id);
    for (const joint of body?.type === 'body' ? jointsOn(scene, body) : []) {
      for (const part of [joint.id, joint.body, joint.to]) machine.add(part);
    }
  }
  const lying = (object: DraftObject): DraftObject =>
    object.type === 'joint' ? restated(scene, object, aspect) : asItLies(object, aspect);
  return { ...scene, objects: objectsOf(scene).map((object) => (machine.has(object.id) ? lying(object) : object)) };
}

/** A restated joint whose end on a body has been put elsewhere with that body. */
export function movedWithBody(joint: DraftObject, body: DraftObject, place: (point: Point) => Point): DraftObject {
  const isFar = joint.to === body.id && isTether(joint);
  const [x, y] = place(isFar ? [Number(joint.toX), Number(joint.toY)] : [Number(joint.x), Number(joint.y)]);
  return isFar ? { ...joint, toX: x, toY: y } : { ...joint, x, y };
}

/** A restated joint, moved and grown. A rope or a spring goes by its far end, and grows longer. */
export function movedJoint(joint: DraftObject, across: number, down: number, factor: number): DraftObject {
  const moved = (at: unknown, by: number): number => rounded(Number(at) + by);
  if (!isTether(joint)) return { ...joint, x: moved(joint.x, across), y: moved(joint.y, down) };
  const length = rounded(Number(joint.length) * factor);
  return { ...joint, toX: moved(joint.toX, across), toY: moved(joint.toY, down), length };
}
