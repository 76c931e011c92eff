import { oneOf, TEXT } from '../../attributes.js';
import { BRUSH_MODES, type BrushMode } from '../../input/brush.js';
import { type Definition, Lazy } from '../feature.js';

export const tool: Definition<{
  /** What the pointer does. With `auto` it pours in the air, stirs the liquid and carries a body. */
  brush: BrushMode | undefined;
  /** The name of the liquid that the pointer pours. */
  material: string | null | undefined;
}> = {
  attributes: { brush: oneOf(BRUSH_MODES), material: TEXT },
  isOn: (host) => Boolean(host.getAttribute('material')) || (host.getAttribute('brush') || 'auto') !== 'auto',
  code: new Lazy(() => import('./tool.js')),
  isSelfContained: true,
};
