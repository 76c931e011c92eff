import { type Definition, Lazy, SELECTOR } from '../feature.js';

export const pointerIgnore: Definition<{
  /** A selector for the elements over which the pointer pours nothing, such as the links and fields under a cursor
   * trail. */
  pointerIgnore: string | null | undefined;
}> = {
  attributes: { pointerIgnore: SELECTOR },
  code: new Lazy(() => import('./ignored.js')),
  isSelfContained: true,
};
