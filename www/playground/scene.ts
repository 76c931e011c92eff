// What a scene and its objects are, in the playground's terms.
import { describeOptions } from '../core/index.js';
import { type Capabilities, engines } from '../generated/engines.js';
import { inWords } from './dom.js';
import type { Draft, DraftObject } from './formats/draft.js';

/** In heights. A sensor that is this small is a probe, which shows the pressure. */
export const PROBE_RADIUS = 0.012;
/** The options that change how the fluid looks, and nothing that it does. */
const LOOK =
  /^(view|arrows|yaw|pitch|zoom|brush|background|colors|\w+Color|shading|bloom|refraction|caustics|opacity|paper)/;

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
const isNamed = ({ id, type }: DraftObject): boolean => id !== undefined && !new RegExp(`^${type}-\\d+$`).test(id);

export const objectWithId = (scene: Draft, id: string | undefined): DraftObject | undefined =>
  objectsOf(scene).find((object) => object.id === id);
/** A source that stops by itself is only a scene's opening splash. */
export const isDevice = ({ type, until }: DraftObject): boolean =>
  ['source', 'drain', 'gate', 'heater'].includes(type) && until === undefined;
export const isSolid = ({ type, erase }: DraftObject): boolean => type === 'wall' && !erase;
/** The walls that the scene's author named, which Pour and Stir can drag. */
export const isLoose = (object: DraftObject): boolean => isSolid(object) && isNamed(object) && object.shape !== 'mask';
export const isCut = ({ type, erase }: DraftObject): boolean => type === 'wall' && Boolean(erase);
/** Whether it puts its fluid in all at once, and again whenever it is edited. */
export const isFilling = ({ type }: DraftObject): boolean => ['pool', 'fill', 'picture'].includes(type);

export const isProbe = ({ type, radius }: DraftObject): boolean => type === 'sensor' && radius === PROBE_RADIUS;

/** What the page calls an object. */
export function nameOf(object: DraftObject, scene: Draft): string {
  if (isNamed(object)) return `${object.id}`;
  if (object.type === 'joint') return inWords((object.kind ?? 'hinge').replace('hinge', 'pin'));
  if (isProbe(object)) return 'Probe';
  return object.type === 'source' && !engineOf(scene).surface ? 'Tap' : inWords(object.type);
}

export function differsOnlyInLook(first: Draft, second: Draft): boolean {
  const rest = ({ options = {} }: Draft): unknown => Object.entries(options).filter(([name]) => !LOOK.test(name));
  return first.objects === second.objects && isSame(rest(first), rest(second));
}

export async function paletteOf({ engine, options }: Draft): Promise<readonly string[]> {
  return options?.colors ?? ((await describeOptions(engine)).colors?.default as string[]);
}
