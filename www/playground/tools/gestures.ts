// What each tool does between a press and a release.

import { clamp } from '../../core/clamp.js';
import { fluid } from '../dom.js';
import { withObject, without, withPatch } from '../edits.js';
import type { DraftObject } from '../formats/draft.js';
import { gap, type Point, rounded } from '../geometry.js';
import { engineOf, isCut, isDevice, isFilling, isLoose, isPixelWater, isSolid, objectsOf } from '../scene.js';
import { joint, probe, sensor } from './machines.js';
import { ARROW_SECONDS } from './markers.js';
import { isWithin, pick } from './picking.js';
import { newBody } from './presets.js';
import { aspectOf, drafting, following, type Gesture, isFar, type Press, SLACK } from './press.js';
import { type Grip, grip } from './selection.js';
import { dropIntoTank, eraseInTank, turn } from './tank.js';
import type { Tool } from './toolbox.js';
import { tidied } from './walls.js';

/** CSS pixels between the points of a drawn line. */
const SPACING = 3;
/** A long line goes on as a new object, since every change draws the whole of its object again. */
const POINTS_PER_PIECE = 400;
/** The core's limit. */
const POINTS_PER_LINE = 4096;
/** In heights per second: a pointer that jumps is not that fast. */
const MAX_SPEED = 8;
const GATE_COLOR = '#f0a43a';

function objectAt({ editor, point, box }: Press, suits?: (object: DraftObject) => boolean): DraftObject | undefined {
  return pick(editor.scene, point, SLACK / box.height, aspectOf(box), suits && [suits]);
}

export const isOn = (type: string, press: Press): boolean =>
  !isInTank(press) && Boolean(objectAt(press, (object) => object.type === type));

/** What a press would pick up. */
export function grabbed(tool: Tool, press: Press): DraftObject | undefined {
  if (isInTank(press)) return undefined;
  if (tool === 'move') return objectAt(press);
  return tool === 'pour' || tool === 'stir' ? objectAt(press, isLoose) : undefined;
}

/** Takes hold of an object once the pointer has gone somewhere, since a press that slips only selects it. */
function holding(
  press: Press,
  object: DraftObject,
  place: (held: Grip, to: Point) => Parameters<Grip['placed']>,
): Gesture {
  let held: Grip | undefined;
  return {
    move(points) {
      const last = points.at(-1);
      if (!held && last && isFar(press, last, SLACK)) {
        held = grip(press.editor.scene, object);
        // A wall that has taken in its holes is a new one, and must stand still once before it can carry water.
        press.editor.preview(held.placed(0, 0));
      }
      if (held && last) press.editor.preview(held.placed(...place(held, last)));
      // An edit puts a body back in its place, so it does not fall from a hand that is still.
      else if (held && object.type === 'body') fluid.edit(`${object.id}`, { vx: null });
    },
  };
}

export function carry(press: Press, object: DraftObject): Gesture {
  const inside = (fraction: number): number => clamp(fraction, 0, 1);
  return holding(press, object, (_, [x, y]) => [inside(x) - press.point[0], inside(y) - press.point[1]]);
}

export function resize(press: Press, object: DraftObject): Gesture {
  const aspect = aspectOf(press.box);
  return holding(press, object, ({ centre }, to) => [0, 0, gap(centre, to, aspect) / gap(centre, press.point, aspect)]);
}

/** The chosen colour and material, as keys of a splat or a tap. */
export function chosenLoad({ editor, color, presets: { material } }: Press): { color?: string; material?: string } {
  const engine = engineOf(editor.scene);
  return { ...(color && engine.color && { color }), ...(engine.materials && material !== 'water' && { material }) };
}

/** Pours `load`, or without one only stirs. */
function brush({ editor, point, box, radius }: Press, load?: object): Gesture {
  const aspect = aspectOf(box);
  const force = editor.scene.options?.brushForce ?? 1;
  let [from, resting] = [point, 0];
  if (load) fluid.inject({ x: point[0], y: point[1], ...load });
  const move: Gesture['move'] = (points, dt) => {
    resting = Math.min(resting + dt, 0.1);
    const travelled = points.reduce((sum, to, index) => sum + gap(points[index - 1] ?? from, to, aspect), 0);
    const speed = Math.min(travelled / resting, MAX_SPEED) * force;
    for (const to of points) {
      const length = gap(from, to, aspect);
      if (length < radius / 3) continue;
      const [vx, vy] = [((to[0] - from[0]) * aspect * speed) / length, ((to[1] - from[1]) * speed) / length];
      // Short dabs overlap, so each adds less.
      const amount = load ? Math.min(length / radius, 0.9) : 0;
      fluid.inject({
        x: to[0],
        y: to[1],
        fromX: from[0],
        fromY: from[1],
        amount,
        ...load,
        ...(force ? { vx, vy } : {}),
      });
      [from, resting] = [to, 0];
    }
    if (load && resting >= 0.1) fluid.inject({ x: from[0], y: from[1], amount: 1 - Math.exp(-20 * dt), ...load });
  };
  return { move };
}

/** Lays a `line` along the pointer's path. `keep` says whether a stretch of it is wanted yet. */
function trace(press: Press, keys: DraftObject, alwaysStraight = false, keep = () => true): Gesture {
  const { editor, point, box, radius } = press;
  const pieces: DraftObject[] = [];
  let [path, object]: [Point[], DraftObject | undefined] = [[point], undefined];
  const lay = (): void => {
    if (object) editor.preview(withPatch(editor.scene, object, { points: path }));
    else if (keep()) {
      const scene = withObject(editor.scene, { ...keys, shape: 'line', points: path, thickness: rounded(2 * radius) });
      if (editor.preview(scene)) object = objectsOf(scene).at(-1);
    }
  };
  lay();
  return {
    move(points, _dt, straight) {
      if (path.length > POINTS_PER_PIECE) {
        if (object) pieces.push({ ...object, points: path });
        [path, object] = [path.slice(-1), undefined];
      }
      const before = path;
      for (const next of points) {
        if (straight || alwaysStraight) path = [path[0] as Point, next];
        else if (gap(path.at(-1) as Point, next, aspectOf(box)) * box.height >= SPACING) path = [...path, next];
      }
      if (path !== before) lay();
    },
    // One stroke is one thing to move.
    end() {
      const [first, ...rest] = pieces;
      const points = [...pieces.flatMap((piece) => piece.points as Point[]), ...path];
      if (!first || points.length > POINTS_PER_LINE) return;
      editor.preview(withPatch(without(editor.scene, object ? [...rest, object] : rest), first, { points }));
    },
  };
}

function erase(press: Press): Gesture {
  const { editor, box, radius } = press;
  const aspect = aspectOf(box);
  let recent = [press.point];
  const touched = (suits: (object: DraftObject) => boolean): DraftObject[] => {
    // Points in between, so that a quick stroke misses nothing.
    const dense = recent.flatMap((to, index) => {
      const from = recent[index - 1] ?? to;
      const count = Math.ceil(gap(from, to, aspect) / radius) || 1;
      return Array.from(
        { length: count },
        (_, step): Point => [to[0] + ((from[0] - to[0]) * step) / count, to[1] + ((from[1] - to[1]) * step) / count],
      );
    });
    const { scene } = editor;
    const uncut = without(scene, objectsOf(scene).filter(isCut));
    return objectsOf(scene).filter(
      (object) => suits(object) && dense.some((point) => isWithin(uncut, object, point, radius, aspect)),
    );
  };
  const isOnJoint = touched(({ type }) => type === 'joint').length > 0;
  const remove = (): void => {
    // Lettering and pictures go, but a stroke through a tank's water should not empty the tank.
    const isWhole = (object: DraftObject): boolean =>
      isDevice(object) || ['body', 'sensor'].includes(object.type) || (isFilling(object) && 'data' in object);
    // A stroke that begins on a joint takes only joints, or a pin could not be erased without its body.
    const gone = touched((object) => object.type === 'joint' || (!isOnJoint && isWhole(object)));
    if (gone.length) editor.preview(without(editor.scene, gone));
  };
  remove();
  const cut = trace(press, { type: 'wall', erase: true }, false, () => touched(isSolid).length > 0);
  const before = editor.scene;
  const hasCut = touched(isSolid).length > 0;
  return {
    move(points, dt, straight) {
      if (!points.length) return;
      recent = [recent.at(-1) as Point, ...points];
      if (!straight) remove();
      cut.move(points, dt, straight);
    },
    end() {
      if (hasCut || editor.scene !== before) editor.preview(tidied(editor.scene, aspect));
    },
  };
}

/** How much a tap gives that is aimed at that speed: a stream as wide as itself, which would else break into spray. */
function tapRate({ editor, box, radius }: Press, speed: number): number {
  const { height = box.height, options } = editor.scene;
  const engine = engineOf(editor.scene);
  const area = 1.4 * radius * Math.max(options?.pressure === false ? 0 : speed, engine.materials ? 0.9 : 0.35);
  if (isPixelWater(engine)) return Math.ceil(area * height ** 2);
  return engine.materials ? rounded(area) : engine.dye ? 30 : 6;
}

/** The velocity that a drag from the press stands for, if it has gone anywhere. */
function aim(press: Press, to: Point): { vx: number; vy: number } | undefined {
  const { point, box } = press;
  const [vx, vy] = [(to[0] - point[0]) * aspectOf(box), to[1] - point[1]].map((reach) =>
    rounded(reach / ARROW_SECONDS),
  ) as Point;
  return isFar(press, to, SLACK) ? { vx, vy } : undefined;
}

/** Adds a round device, or turns one that is there off or on. A drag aims a new tap, and places any other. */
function placeDevice(press: Press, type: DraftObject['type'], keys: object = {}): Gesture | undefined {
  const { editor, point, radius } = press;
  const found = objectAt(press, (object) => object.type === type && isDevice(object));
  if (found) return void editor.change(withPatch(editor.scene, found, { on: found.on === false }));
  const scene = withObject(editor.scene, { type, x: point[0], y: point[1], radius, ...keys });
  if (!editor.preview(scene)) return undefined;
  const object = objectsOf(scene).at(-1) as DraftObject;
  if (type !== 'source' || engineOf(scene).surface) return carry(press, object);
  return following((last) => {
    const velocity = aim(press, last);
    if (!velocity) return;
    const rate = tapRate(press, Math.hypot(velocity.vx, velocity.vy));
    editor.preview(withPatch(editor.scene, object, { ...velocity, rate }));
  });
}

function tap(press: Press): Gesture | undefined {
  const { dye, fixedGrid, surface } = engineOf(press.editor.scene);
  if (surface) return placeDevice(press, 'source', { frequency: press.presets.frequency, amplitude: 0.004 });
  return placeDevice(press, 'source', {
    rate: tapRate(press, 0),
    ...((dye || fixedGrid) && { vx: 0, vy: -0.8 }),
    ...chosenLoad(press),
  });
}

export function workGate({ editor, point }: Press): undefined {
  editor.touch();
  void fluid.press(...point);
}

function gate(press: Press): Gesture | undefined {
  if (isOn('gate', press)) return workGate(press);
  return trace(press, { type: 'gate', color: press.color ?? GATE_COLOR }, true);
}

/** Drops a body, or after a drag throws it that way. */
function launch(press: Press): Gesture {
  const { editor, point, box, radius, color, presets } = press;
  const body = { ...newBody(presets, point, radius, aspectOf(box)), ...(color && { color }) };
  const thrown = (last: Point): DraftObject => ({ ...body, ...aim(press, last) });
  return drafting(thrown, (last) => editor.preview(withObject(editor.scene, thrown(last))));
}

const isInTank = ({ editor }: Press): boolean => engineOf(editor.scene).camera;

/** Starts a tool's gesture. A press that is over at once has none. */
export const GESTURES: Record<Tool, (press: Press) => Gesture | undefined> = {
  pour: (press) => brush(press, chosenLoad(press)),
  stir: (press) => brush(press),
  move: () => undefined,
  wall: (press) => trace(press, { type: 'wall', ...(press.color && { color: press.color }) }),
  erase: (press) => (isInTank(press) ? eraseInTank(press) : erase(press)),
  tap,
  drain: (press) => placeDevice(press, 'drain'),
  gate,
  body: (press) => (isInTank(press) ? dropIntoTank(press) : launch(press)),
  joint,
  sensor,
  probe,
  turn,
  heater: (press) => placeDevice(press, 'heater', { temperature: press.presets.temperature }),
};
