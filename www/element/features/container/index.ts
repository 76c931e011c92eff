import { type Definition, Lazy, SELECTOR } from '../feature.js';

export const container: Definition<{
  /** A selector for the elements that the fluid stays inside. */
  container: string | null | undefined;
}> = {
  attributes: { container: SELECTOR },
  code: new Lazy(() => import('./container.js')),
  suits: ({ walls }) => walls,
  isDrawn: true,
};
