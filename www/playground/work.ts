// What the visitor is working on. Scenes here are never changed in place, so that the history can share their parts.

import { describeOptions, type Engine, type Options, scenes } from '../core/index.js';
import { type Capabilities, engines } from '../generated/engines.js';
import { inWords } from './dom.js';
import type { Draft, DraftObject } from './formats/draft.js';
import type { PhotoFit } from './formats/photo.js';

export interface Work {
  title: string;
  /** The built-in scene that it began as. */
  base?: string;
  /** Works with the same `run` are edits of one another, and the fluid lives on between them. */
  run: number;
  scene: Draft;
  /** The shape of the picture when its objects were first edited, which it then keeps. */
  aspect?: number;
  /** The key of the visitor's own photo, in the store of them. */
  photo?: string;
  fit?: PhotoFit;
}

/** The page's own colour. Over an opaque background, ink's glow adds light. */
const BACKGROUND = '#07080d';
/** A watercolour needs paper, on which alone it is clear. */
const PAPER = '#fbf9f4';
/** In heights. A sensor that is this small is a probe, which shows the pressure. */
export const PROBE_RADIUS = 0.012;
/** The options that change how the fluid looks, and nothing that it does. */
const LOOK =
  /^(view|arrows|yaw|pitch|zoom|brush|background|colors|\w+Color|shading|bloom|refraction|caustics|opacity|paper)/;
const EMPTY_WATER_PIXELS = 640 * 360;

export const engineOf = (scene: Draft): Capabilities => engines[scene.engine];
/** Whether it is flat water, which pools and runs among walls. */
export const isWater = ({ walls, dye, surface }: Capabilities): boolean => walls && !dye && !surface;
/** Whether each pixel holds one particle, so that the picture's size decides what happens. */
export const isPixelWater = ({ crispPixels, fixedGrid }: Capabilities): boolean => crispPixels && !fixedGrid;

export const objectsOf = (scene: Draft): readonly DraftObject[] => scene.objects ?? [];
export const isSame = (first: unknown, second: unknown): boolean =>
  first === second || JSON.stringify(first) === JSON.stringify(second);
export const isSized = (scene: Draft): boolean => scene.width !== undefined || scene.height !== undefined;
/** Whether its author gave an object its id, and not `freeId`. */
export const isNamed = ({ id, type }: DraftObject): boolean =>
  id !== undefined && !new RegExp(`^${type}-\\d+$`).test(id);

export const objectWithId = (scene: Draft, id: string | undefined): DraftObject | undefined =>
  objectsOf(scene).find((object) => object.id === id);
/** A source that stops by itself is only a scene's opening splash. */
export const isDevice = ({ type, until }: DraftObject): boolean =>
  ['source', 'drain', 'gate', 'heater'].includes(type) && until === undefined;
export const isSolid = ({ type, erase }: DraftObject): boolean => type === 'wall' && !erase;
export const isCut = ({ type, erase }: DraftObject): boolean => type === 'wall' && Boolean(erase);
/** Whether it puts its fluid in all at once, and again whenever it is edited. */
export const isFilling = ({ type }: DraftObject): boolean => ['pool', 'fill', 'picture'].includes(type);

export const isProbe = ({ type, radius }: DraftObject): boolean => type === 'sensor' && radius === PROBE_RADIUS;

/** What the page calls an object. */
export function nameOf(object: DraftObject, scene: Draft): string {
  if (isNamed(object)) return `${object.id}`;
  if (object.type === 'joint') return inWords((object.kind ?? 'hinge').replace('hinge', 'pin'));
  return isProbe(object)
    ? 'Probe'
    : object.type === 'source' && !engineOf(scene).surface
      ? 'Tap'
      : inWords(object.type);
}

export function differsOnlyInLook(first: Draft, second: Draft): boolean {
  const rest = ({ options = {} }: Draft): unknown => Object.entries(options).filter(([name]) => !LOOK.test(name));
  return first.objects === second.objects && isSame(rest(first), rest(second));
}

export async function paletteOf({ engine, options }: Draft): Promise<readonly string[]> {
  return options?.colors ?? ((await describeOptions(engine)).colors?.default as string[]);
}

export function fileName({ title }: Work, extension: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['scene'];
  return `${words.join('-')}.${extension}`;
}

function freeId(type: string, taken: ReadonlySet<string | undefined>): string {
  let number = taken.size + 1;
  while (taken.has(`${type}-${number}`)) number++;
  return `${type}-${number}`;
}

/** The scene with one more object, which gets an id. */
export function withObject(scene: Draft, { type, ...keys }: DraftObject): Draft {
  const id = freeId(type, new Set(objectsOf(scene).map((object) => object.id)));
  return { ...scene, objects: [...objectsOf(scene), { type, id, ...keys }] };
}

export const withPatch = (scene: Draft, target: DraftObject, patch: object): Draft => ({
  ...scene,
  objects: objectsOf(scene).map((object) => (object.id === target.id ? { ...object, ...patch } : object)),
});

/** The scene without these objects, their joints, and the other objects' links to them. */
export function without(scene: Draft, gone: readonly DraftObject[]): Draft {
  const ids = new Set<unknown>(gone.map((object) => object.id));
  const unlinked = (object: DraftObject): DraftObject => {
    const key = (['gate', 'feeds'] as const).find((link) => object[link] !== undefined && ids.has(object[link]));
    return key ? (Object.fromEntries(Object.entries(object).filter(([name]) => name !== key)) as DraftObject) : object;
  };
  return {
    ...scene,
    objects: objectsOf(scene)
      .filter(({ type, id, body, to }) => !(type === 'joint' ? [id, body, to] : [id]).some((each) => ids.has(each)))
      .map(unlinked),
  };
}

/** `null` puts an option back to its default. */
export function withOptions(scene: Draft, patch: Options): Draft {
  const entries = Object.entries({ ...scene.options, ...patch }).filter(
    ([, value]) => value !== null && value !== undefined,
  );
  return { ...scene, options: Object.fromEntries(entries) };
}

/** The scene with an id on every object, which is what `edit` needs to reach it. */
function editable(scene: Draft): Draft {
  const taken = new Set(objectsOf(scene).flatMap((object) => object.id ?? []));
  const objects = objectsOf(scene).map(({ type, id, ...keys }) => {
    const own = id ?? freeId(type, taken);
    taken.add(own);
    return { type, id: own, ...keys };
  });
  const stated = Object.entries(scene).filter(([key, value]) => value !== null && key !== '$schema');
  return withOptions({ ...(Object.fromEntries(stated) as Draft), objects }, {});
}

export const newWork = (title: string, scene: Draft): Work => ({ title, run: Math.random(), scene: editable(scene) });

export function builtInWork(name: string): Work {
  const scene = scenes[name] as Draft;
  const background = scene.options?.paper ? PAPER : BACKGROUND;
  return { ...newWork(inWords(name), { ...scene, options: { background, ...scene.options } }), base: name };
}

/** Width and height for about that many pixels. */
export const sizeFor = (aspect: number, pixels: number): { width: number; height: number } => ({
  width: Math.round(Math.sqrt(pixels * aspect)),
  height: Math.round(Math.sqrt(pixels / aspect)),
});

export function emptyWork(engine: Engine, aspect: number): Work {
  const size = isPixelWater(engines[engine]) ? sizeFor(aspect, EMPTY_WATER_PIXELS) : {};
  // Water from above shows only by its floor.
  const floor = engines[engine].surface && { colors: ['#17a5cf'], tiles: 0.1, caustics: 1 };
  return newWork(`Empty ${engine.replace('3d', ' in 3D')}`, {
    engine,
    ...size,
    options: { background: BACKGROUND, ...floor },
  });
}

/** The scene that a work began as, if that is a built-in one. */
export const originalOf = ({ base }: Work): Draft | undefined =>
  base && Object.hasOwn(scenes, base) ? builtInWork(base).scene : undefined;

/** The name of the built-in scene that a work still is, else its scene. */
export const briefly = (work: Work): Draft | string =>
  isSame(work.scene, originalOf(work)) ? (work.base as string) : work.scene;
