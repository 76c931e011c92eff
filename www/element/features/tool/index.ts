import { oneOf, TEXT } from '../../attributes.js';
import { BRUSH_MODES, type BrushMode } from '../../input/brush.js';
import { type Definition, Lazy } from '../feature.js';

export const tool: Definition<{
  /** What the pointer does. With `auto` it pours and stirs, and in a liquid it carries a body that it presses on. */
  brush: BrushMode | undefined;
  /** The name of the material that the pointer pours into a liquid, such as `oil`. */
  material: string | null | undefined;
}> = {
  attributes: { brush: oneOf(BRUSH_MODES), material: TEXT },
  isOn: (host) => Boolean(host.getAttribute('material')) || (host.getAttribute('brush') || 'auto') !== 'auto',
  code: new Lazy(() => import('./tool.js')),
  isSelfContained: true,
};
