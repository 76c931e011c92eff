import { SELECTOR } from '../../attributes.js';
import type { Definition } from '../feature.js';
import { Lazy } from '../lazy.js';

export const obstacles: Definition<{
  /** A selector for the page's elements that are walls. */
  obstacles: string | null | undefined;
}> = {
  attributes: { obstacles: SELECTOR },
  code: new Lazy(() => import('./obstacles.js')),
  suits: ({ walls }) => walls,
};
