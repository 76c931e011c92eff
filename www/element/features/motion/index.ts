import { type Definition, Lazy } from '../feature.js';

export const motion: Definition<{
  /** What shakes a liquid: `scroll` for the page as it scrolls, `tilt` for a phone as it turns, or both. */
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
