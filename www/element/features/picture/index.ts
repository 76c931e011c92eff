import { parseNumber } from '../../attributes.js';
import { type Definition, Lazy, SELECTOR } from '../feature.js';

export const picture: Definition<{
  /** A selector for the images, SVG or text that are painted as ink where they lie, for the pointer to stir. */
  picture: string | null | undefined;
  /** How fast a stirred `picture` comes back, as a rate per second. At 0 it stays stirred. @default 0 */
  restore: string | number | null | undefined;
}> = {
  attributes: { picture: SELECTOR, restore: { allowed: 'a number from 0', accepts: (text) => parseNumber(text) >= 0 } },
  // It keeps the colours exact, and comes to rest: with vorticity it would swirl for ever.
  scene: { engine: 'ink', options: { densityFade: 0, velocityFade: 1.2, vorticity: 0, bloom: 0, shading: 0 } },
  code: new Lazy(() => import('./picture.js')),
  suits: ({ dye }) => dye,
  isDrawn: true,
};
