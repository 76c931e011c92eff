// What `level` and `max` say together.
import { parseNumber } from '../../attributes.js';

export interface Reading {
  /** How full the gauge is, from 0 to 1. */
  share: number;
  /** For assistive technology, which takes no `value` outside 0 to `max`, and so is given that as `text`. */
  value: number;
  max: number;
  text?: string;
}

/** A plain number that is too large to be an overshoot. It has most likely lost its `%`, or has yet to get its `max`. */
export class BeyondMax extends RangeError {}

/** Undefined for no value, which a template may have spelt out. Throws if the level cannot be understood. */
export function readLevel(level: string | null, max: string | null): Reading | undefined {
  const text = level?.normalize('NFKC').trim() ?? '';
  if (/^(null|undefined|)$/.test(text)) return undefined;
  const digits = text.replace(/^%|%$/, '');
  const [number, isPercent, whole] = [parseNumber(digits), digits !== text, max ? parseNumber(max) : 1];
  const said = JSON.stringify(level);
  if (Number.isNaN(number)) {
    const advice = /\d,\d{3}\b/.test(text) ? ': write it with no comma' : '';
    throw new RangeError(`level must be a number, such as 0.62 or 62%, but is ${said}${advice}`);
  }
  // A bad `max` is told of as any bad attribute is, and leaves nothing for a plain number to be a share of.
  if (!isPercent && !(whole > 0)) return undefined;
  const exact = number / (isPercent ? 100 : whole);
  if (!isPercent && exact > 2) {
    throw new BeyondMax(`level is ${said}, which is over twice max (${whole}): set max, or write a percentage`);
  }
  const share = Math.min(Math.max(exact, 0), 1);
  const top = max && whole > 0 ? whole : 100;
  return {
    share,
    value: Number((share * top).toPrecision(12)),
    max: top,
    ...(Math.abs(exact - share) > 1e-9 && { text }),
  };
}
