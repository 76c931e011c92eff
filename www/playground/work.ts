// What the visitor is working on, and the ways in which it begins.
import { type Engine, scenes } from '../core/index.js';
import { engines } from '../generated/engines.js';
import { inWords } from './dom.js';
import { editable } from './edits.js';
import type { Draft } from './formats/draft.js';
import type { PhotoFit } from './formats/photo.js';
import { isPixelWater, isSame } from './scene.js';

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
const EMPTY_WATER_PIXELS = 640 * 360;

export function fileName({ title }: Work, extension: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['scene'];
  return `${words.join('-')}.${extension}`;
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
