// A slider's track, as numbers. A range that spans orders of magnitude gets a logarithmic one, which still reaches 0.

import { clamp } from '../../core/clamp.js';
import type { OptionDescription } from '../../core/index.js';

export interface Scale {
  /** From 0 to 1 along the track. */
  toPlace(value: number): number;
  toValue(place: number): number;
}

export function scaleOf({ type, min = 0, max = 1, default: usual }: OptionDescription): Scale {
  const isLinear = min > 0 ? max / min <= 32 : max - min <= 2 || max === 360;
  // Below the knee the track is linear. With no default to go by, it lies low enough for the viscosity of air.
  const knee = min > 0 ? min : usual ? Math.abs(usual as number) / 4 : max * (min < 0 ? 1e-3 : 1e-8);
  const warp = (value: number): number => (isLinear ? value : Math.asinh(value / knee));
  const [start, length] = [warp(min), warp(max) - warp(min)];
  return {
    toPlace: (value) => (warp(value) - start) / length,
    toValue(place) {
      const warped = start + place * length;
      const exact = isLinear ? warped : Math.sinh(warped) * knee;
      const isWhole = type === 'integer' || max === 360;
      const tidy = isWhole ? Math.round(exact) : Number(isLinear ? exact.toFixed(2) : exact.toPrecision(2));
      return clamp(Math.abs(tidy) < 1e-9 ? 0 : tidy, min, max);
    },
  };
}
