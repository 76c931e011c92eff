import { type Definition, Lazy } from '../feature.js';

export const label: Definition = {
  name: 'the label',
  attributes: {},
  isOn: (host) => Boolean(host.querySelector(':scope>[slot=label]')),
  code: new Lazy(() => import('./label.js')),
  isSelfContained: true,
  suits: ({ level }) => level,
};
