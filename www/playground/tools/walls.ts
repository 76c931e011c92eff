// A wall with its holes and its gates. In a scene, a cut goes through every earlier wall and belongs to none.

import { clamp } from '../../core/clamp.js';
import { canvasOf, pixelsOf } from '../dom.js';
import { without } from '../edits.js';
import type { Draft, DraftObject } from '../formats/draft.js';
import { asRuns } from '../formats/runs.js';
import { boundsOf, overlap, SHAPE_KEYS } from '../geometry.js';
import { isCut, isSolid, objectsOf } from '../scene.js';
import { paintShape } from './raster.js';

/** The height in pixels at which walls are drawn, unless the scene states a smaller one. */
const HEIGHT = 810;

/** A box of whole pixels around a wall, in which to draw it and what meets it. */
class Plate {
  readonly #size: [width: number, height: number];
  readonly #context: CanvasRenderingContext2D;
  readonly #corner: [left: number, top: number];

  constructor(scene: Draft, wall: DraftObject, aspect: number) {
    const height = Math.min(scene.height ?? HEIGHT, HEIGHT);
    const width = Math.round(height * aspect);
    const bounds = boundsOf(wall, aspect);
    // What lies out of sight may be dragged into it, within reason.
    const edge = (at: number, side: number, margin: number): number => Math.round(clamp(at, -0.5, 1.5) * side) + margin;
    const [left, top] = [edge(bounds.left, width, -2), edge(bounds.top, height, -2)];
    [this.#size, this.#corner] = [
      [width, height],
      [left, top],
    ];
    this.#context = canvasOf(edge(bounds.right, width, 2) - left, edge(bounds.bottom, height, 2) - top);
    this.#context.translate(-left, -top);
    this.paint([wall], 'source-over');
  }

  paint(objects: readonly DraftObject[], operation: GlobalCompositeOperation): this {
    this.#context.globalCompositeOperation = operation;
    for (const object of objects) paintShape(this.#context, object, ...this.#size);
    return this;
  }

  get #cover(): Uint8ClampedArray {
    return pixelsOf(this.#context).data.filter((_, at) => at % 4 === 3);
  }

  /** How many of its pixels are solid. */
  get area(): number {
    return this.#cover.reduce((count, byte) => count + (byte >> 7), 0);
  }

  /** The keys of a shape that is what it holds. */
  get mask(): object {
    const [[width, height], [left, top]] = [this.#size, this.#corner];
    const { width: columns, height: rows } = this.#context.canvas;
    const box = {
      left: left / width,
      top: top / height,
      right: (left + columns) / width,
      bottom: (top + rows) / height,
    };
    return { shape: 'mask', ...box, columns, rows, data: asRuns(this.#cover, 1) };
  }
}

/** The cuts that come after a wall and near it. */
export function cutsOver(scene: Draft, wall: DraftObject, aspect: number): DraftObject[] {
  const objects = objectsOf(scene);
  const later = objects.slice(objects.findIndex(({ id }) => id === wall.id) + 1);
  return later.filter((object) => isCut(object) && overlap(object, wall, aspect));
}

/** The gates that sit in a wall, or in one of its holes. */
export function gatesIn(scene: Draft, wall: DraftObject, aspect: number): DraftObject[] {
  const gates = objectsOf(scene).filter((object) => object.type === 'gate' && overlap(object, wall, aspect));
  const [width, height] = [HEIGHT * aspect, HEIGHT];
  return gates.filter((gate) => {
    // A gate may only just meet the walls beside it, so it is tried a little to each side.
    const { left, top, right, bottom } = boundsOf(gate, aspect);
    const around = {
      left: left - 4 / width,
      top: top - 4 / height,
      right: right + 4 / width,
      bottom: bottom + 4 / height,
    };
    const probe: DraftObject = gate.shape === 'line' ? gate : { type: 'gate', shape: 'rectangle', ...around };
    return new Plate({ engine: scene.engine }, probe, aspect).paint([wall], 'destination-in').area > 0;
  });
}

/** The scene without the walls that cuts have left nothing of, and without the cuts that then meet no wall. */
export function tidied(scene: Draft, aspect: number): Draft {
  const [gone, used] = [[] as DraftObject[], new Set<DraftObject>()];
  for (const wall of objectsOf(scene).filter(isSolid)) {
    const cuts = cutsOver(scene, wall, aspect);
    if (cuts.length && !new Plate(scene, wall, aspect).paint(cuts, 'destination-out').area) gone.push(wall);
    else for (const cut of cuts) used.add(cut);
  }
  gone.push(...objectsOf(scene).filter((object) => isCut(object) && !used.has(object)));
  return gone.length ? without(scene, gone) : scene;
}

/** The same walls with no cuts over them: each wall that had a hole becomes a mask, and the hole is then its own. */
export function withOwnHoles(scene: Draft, aspect: number): Draft {
  const objects = objectsOf(scene).map((object) => {
    const cuts = isSolid(object) ? cutsOver(scene, object, aspect) : [];
    if (!cuts.length) return object;
    const plate = new Plate(scene, object, aspect);
    const whole = plate.area;
    if (plate.paint(cuts, 'destination-out').area === whole) return object;
    const kept = Object.entries(object).filter(([key]) => !SHAPE_KEYS.includes(key));
    return { ...Object.fromEntries(kept), ...plate.mask } as DraftObject;
  });
  return without({ ...scene, objects }, objects.filter(isCut));
}
