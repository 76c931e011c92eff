// The work as it leaves this window: with the shape that it was drawn in, and at a size that no busy machine has chosen.

import { fluid } from './dom.js';
import type { Draft } from './formats/draft.js';
import { pictureAspect } from './geometry.js';
import { engineOf, isPixelWater, isSized } from './scene.js';
import { sizeFor, type Work } from './work.js';

const PIXELS = 1024 * 576;

export interface Size {
  width: number;
  height: number;
}

/** The size of the work that is on screen, in that shape unless it has one of its own. */
export async function steadySize(scene: Draft, aspect?: number): Promise<Size> {
  const { width, height } = await fluid.stats();
  if (isSized(scene)) return { width, height };
  if (!isPixelWater(engineOf(scene))) return sizeFor(aspect ?? pictureAspect(), PIXELS);
  // Its pixels are its particles, so the element never adapts their number.
  return { width: aspect ? Math.round(height * aspect) : width, height };
}

export const atSize = ({ engine, ...rest }: Draft, size: Size | undefined): Draft => ({ engine, ...size, ...rest });

/** The size that keeps a drawing's proportions, if it needs one. */
async function drawnSize({ scene, aspect }: Work): Promise<Size | undefined> {
  return aspect && !isSized(scene) ? steadySize(scene, aspect) : undefined;
}

export const portable = async (work: Work): Promise<Work> => ({
  ...work,
  scene: atSize(work.scene, await drawnSize(work)),
});
