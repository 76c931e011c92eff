import { type Definition, Lazy } from '../feature.js';

export const naming: Definition = {
  attributes: {},
  observes: ['aria-labelledby', 'aria-describedby'],
  isOn: (host) => host.matches('[aria-labelledby],[aria-describedby]'),
  resident: new Lazy(() => import('./naming.js')),
};
