import { parseNumber, TEXT } from '../../attributes.js';
import { type Definition, Lazy } from '../feature.js';

export const gauge: Definition<{
  /** How full a liquid is kept, as in `0.62` or `62%`. Without a value, a gauge is empty. */
  level: string | number | null | undefined;
  /** What a plain number in `level` is a share of. @default 1 */
  max: string | number | null | undefined;
}> = {
  attributes: { level: TEXT, max: { allowed: 'a number above 0', accepts: (text) => parseNumber(text) > 0 } },
  observes: ['aria-valuetext'],
  isOn: (host) => host.hasAttribute('level') || host.getAttribute('scene') === 'gauge',
  scene: 'gauge',
  resident: new Lazy(() => import('./gauge.js')),
};
