import { type Definition, Lazy, SELECTOR } from '../feature.js';

export const container: Definition<{
  /** A selector for the elements that the fluid stays inside. A box counts by its rounded corners, text by its
   * letters, an image by its alpha, and SVG by what it draws. */
  container: string | null | undefined;
}> = {
  attributes: { container: SELECTOR },
  code: new Lazy(() => import('./container.js')),
  suits: ({ walls }) => walls,
  isDrawn: true,
};
