import { accepted, parseNumber, type Rule } from '../../attributes.js';
import { type Definition, Lazy } from '../feature.js';

const SHARE: Rule = {
  allowed: 'a number from 0 to 1',
  accepts: (text) => parseNumber(text) >= 0 && parseNumber(text) <= 1,
};

export const grain: Definition<{
  /** Film grain over any scene, from 0 to 1, at the screen's own pixels. @default 0 */
  grain: number | string | null | undefined;
}> = {
  attributes: { grain: SHARE },
  isOn: (host) => parseNumber(accepted(host, 'grain', SHARE)) > 0,
  code: new Lazy(() => import('./grain.js')),
  isSelfContained: true,
};
