import { SELECTOR } from '../../attributes.js';
import type { Definition } from '../feature.js';
import { Lazy } from '../lazy.js';

export const pointerIgnore: Definition<{
  /** A selector for the elements over which the pointer pours nothing. */
  pointerIgnore: string | null | undefined;
}> = {
  attributes: { pointerIgnore: SELECTOR },
  code: new Lazy(() => import('./ignored.js')),
  isSelfContained: true,
};
