import { FLAG, isOn, oneOf, parseNumber, TEXT } from '../../attributes.js';
import { type Definition, Lazy } from '../feature.js';

const ORIENTATIONS = ['auto', 'vertical', 'horizontal'] as const;

export interface GaugeProperties {
  /** How full a liquid is kept, as in `0.62` or `62%`. Several, or a list, are layers. Without a value, a gauge is empty. */
  level: string | number | readonly (string | number)[] | null | undefined;
  /** What a plain number in `level` is a share of. @default 1 */
  max: string | number | null | undefined;
  /** Whether it waits for a value, and rolls to and fro meanwhile. */
  get indeterminate(): boolean;
  set indeterminate(value: boolean | string | null | undefined);
  /** Whether its surface keeps a gentle wave at rest. */
  get wave(): boolean;
  set wave(value: boolean | string | null | undefined);
  /** Whether it fills upward, or from the start of the line. With `auto`, only a thin bar does the latter. */
  orientation: (typeof ORIENTATIONS)[number] | undefined;
}

export const gauge: Definition<GaugeProperties> = {
  attributes: {
    level: { ...TEXT, separator: ' ' },
    max: { allowed: 'a number above 0', accepts: (text) => parseNumber(text) > 0 },
    indeterminate: FLAG,
    wave: FLAG,
    orientation: oneOf(ORIENTATIONS),
  },
  observes: ['aria-valuetext'],
  isOn: (host) =>
    host.matches('[level],[scene=gauge]') || ['indeterminate', 'wave'].some((name) => isOn(host.getAttribute(name))),
  scene: 'gauge',
  resident: new Lazy(() => import('./gauge.js')),
};
