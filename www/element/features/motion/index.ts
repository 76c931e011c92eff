import { type Definition, Lazy } from '../feature.js';

export const motion: Definition<{
  /** What shakes a liquid: `scroll`, `tilt` or both. */
  motion: string | null | undefined;
}> = {
  attributes: {
    motion: {
      allowed: 'scroll, tilt or both',
      accepts: (text) => text.split(/[\s,]+/).every((word) => ['scroll', 'tilt', ''].includes(word)),
    },
  },
  code: new Lazy(() => import('./motion.js')),
  suits: ({ inertia }) => inertia,
  heedsReducedMotion: true,
};
