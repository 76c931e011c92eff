import { type Definition, Lazy, SELECTOR } from '../feature.js';

export const obstacles: Definition<{
  /** A selector for the page's elements that the fluid flows around, as invisible walls. They follow scrolling,
   * resizing and changes to the page. */
  obstacles: string | null | undefined;
}> = {
  attributes: { obstacles: SELECTOR },
  code: new Lazy(() => import('./obstacles.js')),
  suits: ({ walls }) => walls,
};
