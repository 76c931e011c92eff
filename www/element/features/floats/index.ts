import { type Definition, Lazy, SELECTOR } from '../feature.js';

export const floats: Definition<{
  /** A selector for the elements that float in a liquid, by their `--plash-density`. Visitors can still click, focus
   * and select them. */
  floats: string | null | undefined;
}> = {
  attributes: { floats: SELECTOR },
  scene: 'gauge',
  code: new Lazy(() => import('./floats.js')),
  suits: ({ objects, camera }) => objects.includes('body') && !camera,
  isDrawn: true,
  heedsReducedMotion: true,
};
