// Where the bodies are now. A scene only says where they start.
import type { BodyState } from '../../core/index.js';
import { fluid } from '../dom.js';
import type { Editor } from '../editor.js';
import type { DraftObject } from '../formats/draft.js';
import { type Point, rounded, shifted } from '../geometry.js';
import { engineOf, objectsOf } from '../scene.js';
import { centreOf } from './raster.js';

let poses: BodyState[] = [];
const centres = new WeakMap<DraftObject, { aspect: number; centre: Point }>();

function statedCentre(body: DraftObject, aspect: number): Point {
  let known = centres.get(body);
  if (known?.aspect !== aspect) known = { aspect, centre: centreOf(body, aspect) };
  centres.set(body, known);
  return known.centre;
}

/** How an object's shape lies: its centre `from` is at `to`, and it is turned about that. */
export interface Pose {
  from: Point;
  to: Point;
  angle: number;
}

export function poseOf(object: DraftObject, aspect: number): Pose | undefined {
  if (object.type !== 'body') return undefined;
  const [from, now] = [statedCentre(object, aspect), poses.find(({ id }) => id === object.id)];
  return { from, to: now ? [now.x, now.y] : from, angle: now?.angle ?? Number(object.angle ?? 0) };
}

/** The point of an object's stated shape that is now at `point`. */
export function unposed(object: DraftObject, point: Point, aspect: number): Point {
  const pose = poseOf(object, aspect);
  if (!pose) return point;
  const offset = new DOMPoint((point[0] - pose.to[0]) * aspect, point[1] - pose.to[1]);
  const { x, y } = new DOMMatrix().rotate(-pose.angle).transformPoint(offset);
  return [pose.from[0] + x / aspect, pose.from[1] + y];
}

/** Where a point of a body is now that the scene states at `point`. */
export function posed(body: DraftObject, point: Point, aspect: number): Point {
  const pose = poseOf(body, aspect);
  if (!pose) return point;
  const offset = new DOMPoint((point[0] - pose.from[0]) * aspect, point[1] - pose.from[1]);
  const { x, y } = new DOMMatrix().rotate(pose.angle - (body.angle ?? 0)).transformPoint(offset);
  return [pose.to[0] + x / aspect, pose.to[1] + y];
}

/** A body stated at rest where it is now. Any other object is there already. */
export function asItLies(object: DraftObject, aspect: number): DraftObject {
  const pose = poseOf(object, aspect);
  if (!pose) return object;
  const { vx: _vx, vy: _vy, spin: _spin, ...still } = object;
  const place = shifted(object, pose.to[0] - pose.from[0], pose.to[1] - pose.from[1]);
  return { ...still, ...place, angle: rounded(pose.angle) };
}

export function followBodies(editor: Editor, moved: () => void): void {
  const look = async (): Promise<void> => {
    const hasBodies = !engineOf(editor.scene).camera && objectsOf(editor.scene).some(({ type }) => type === 'body');
    poses = hasBodies ? await fluid.bodies().catch(() => []) : [];
    if (hasBodies) moved();
  };
  for (const type of ['frame', 'ready']) fluid.addEventListener(type, look);
}
