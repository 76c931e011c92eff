import { FLAG, isOn, oneOf, parseNumber, TEXT } from '../../attributes.js';
import { type Definition, Lazy } from '../feature.js';

const ORIENTATIONS = ['auto', 'vertical', 'horizontal'] as const;

export interface GaugeProperties {
  /** How full a liquid is kept, as in `0.62` or `62%`, which makes the element a gauge. Several with spaces between
   * them, or as a property a list, are layers from the bottom up. */
  level: string | number | readonly (string | number)[] | null | undefined;
  /** What a plain number in `level` is a share of. @default 1 */
  max: string | number | null | undefined;
  /** Rolls the liquid to and fro, as a progress bar that has no value yet. */
  get indeterminate(): boolean;
  set indeterminate(value: boolean | string | null | undefined);
  /** Keeps a gentle wave on a gauge's surface while it is at rest. */
  get wave(): boolean;
  set wave(value: boolean | string | null | undefined);
  /** Whether a gauge fills upward, or from the start of the line. With `auto`, only a thin bar does the latter. */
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
