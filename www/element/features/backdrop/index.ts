import { type Definition, Lazy, SELECTOR } from '../feature.js';

export const backdrop: Definition<{
  /** A selector for the `<img>`, `<video>` or `<canvas>` that the fluid drags, reveals or refracts. With no scene, it
   * runs `distort`. */
  backdrop: string | null | undefined;
}> = {
  attributes: { backdrop: SELECTOR },
  scene: 'distort',
  code: new Lazy(() => import('./backdrop.js')),
  suits: ({ backdrop }) => backdrop,
  isDrawn: true,
  isDetailed: true,
};
