// The selected object, and moving, resizing and deleting it together with what belongs to it.

import { clamp } from '../../core/clamp.js';
import type { Editor } from '../editor.js';
import { without, withPatch } from '../edits.js';
import type { Draft, DraftObject } from '../formats/draft.js';
import { boundsOf, type Point, pictureAspect, placedAbout, scaled } from '../geometry.js';
import { isCut, isProbe, isSolid, objectsOf, objectWithId } from '../scene.js';
import { asTheyLie, figureOf, jointsOn, movedJoint, movedWithBody } from './joints.js';
import { poseOf } from './poses.js';
import { gatesIn, tidied, withOwnHoles } from './walls.js';

/** In picture heights: the least and the most that resizing makes an object's longer side. */
const [SMALLEST, LARGEST] = [0.015, 3];

/** An object that has been taken hold of. */
export interface Grip {
  centre: Point;
  /** The scene with it moved, and grown about its centre, from where it was taken. */
  placed(across: number, down: number, factor?: number): Draft;
}

const gatesOf = (scene: Draft, object: DraftObject, aspect: number): DraftObject[] =>
  isSolid(object) ? gatesIn(scene, object, aspect) : [];

export function grip(scene: Draft, object: DraftObject): Grip {
  const aspect = pictureAspect();
  const gates = gatesOf(scene, object, aspect);
  const start = isSolid(object) && objectsOf(scene).some(isCut) ? withOwnHoles(scene, aspect) : scene;
  const lying = asTheyLie(start, [object.id, ...(object.type === 'joint' ? [object.body] : [])], aspect);
  const held = objectWithId(lying, object.id) ?? object;
  const { left, top, right, bottom } = boundsOf(
    figureOf(start, objectWithId(start, object.id) ?? object, aspect),
    aspect,
  );
  const { to } = poseOf(object, aspect) ?? {};
  const centre: Point = to ?? [(left + right) / 2, (top + bottom) / 2];
  const side = Math.max((right - left) * aspect, bottom - top);
  return {
    centre,
    placed(across, down, wanted = 1) {
      const factor = clamp(wanted, Math.min(SMALLEST / side, 1), Math.max(LARGEST / side, 1));
      const place = (point: Point): Point => placedAbout(point, centre, factor, [across, down]);
      const moved = (part: DraftObject): DraftObject =>
        part.type === 'joint'
          ? movedJoint(part, across, down, factor)
          : { ...part, ...scaled(part, centre, isProbe(part) ? 1 : factor, [across, down]) };
      const parts = [
        ...[held, ...gates].map(moved),
        ...jointsOn(lying, held).map((joint) => movedWithBody(joint, held, place)),
      ];
      return { ...lying, objects: objectsOf(lying).map((each) => parts.find(({ id }) => id === each.id) ?? each) };
    },
  };
}

export class Selection extends EventTarget {
  readonly #editor: Editor;
  #id: string | undefined;

  constructor(editor: Editor) {
    super();
    this.#editor = editor;
    editor.on('open', () => this.select(undefined));
  }

  get object(): DraftObject | undefined {
    return this.#id === undefined ? undefined : objectWithId(this.#editor.scene, this.#id);
  }

  select(object: DraftObject | undefined): void {
    if (object?.id === this.#id) return;
    this.#id = object?.id;
    this.dispatchEvent(new Event('change'));
  }

  scale(factor: number): void {
    if (this.object) this.#editor.change(grip(this.#editor.scene, this.object).placed(0, 0, factor));
  }

  patch(keys: object): void {
    if (this.object) this.#editor.change(withPatch(this.#editor.scene, this.object, keys));
  }

  remove(): void {
    const [{ object }, { scene }, aspect] = [this, this.#editor, pictureAspect()];
    if (!object) return;
    const rest = without(scene, [object, ...gatesOf(scene, object, aspect)]);
    this.#editor.change(isSolid(object) ? tidied(rest, aspect) : rest);
    this.select(undefined);
  }
}
