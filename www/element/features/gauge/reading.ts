// What `level` and `max` say together.

import { clamp } from '../../../core/clamp.js';
import { parseNumber } from '../../attributes.js';

const MOST_LAYERS = 8;
/** Layers that were each rounded may add up to this much. */
const MOST_SUM = 1.05;

export interface Reading {
  /** The option `level`: how full the gauge is, from 0 to 1, or how much each layer takes. */
  level: number | number[];
  /** For assistive technology, which takes no `value` outside 0 to `max`, and so is given that as `text`. */
  value: number;
  max: number;
  text?: string;
}

/** Plain numbers that are too large to be an overshoot. They have most likely lost their `%`, or have yet to get their `max`. */
export class BeyondMax extends RangeError {}

const tidy = (number: number): number => Number(number.toPrecision(12));
const sumOf = (numbers: number[]): number => numbers.reduce((sum, number) => sum + number, 0);

/** One text for each layer. A comma parts them only where it cannot be a decimal one. */
function split(level: string): string[] {
  // A space that does not break is what a locale puts between thousands.
  const text = level
    .replace(/(\d)[\u00a0\u202f](?=\d{3}\b)/g, '$1')
    .normalize('NFKC')
    .trim();
  const joined = text.replace(text.startsWith('%') ? /%\s+/g : /\s+%/g, '%');
  const isList = /\..*,.*\.|\.\d*,\d+(,|$)|,.*,/.test(joined) && !/\s/.test(joined) && !/\d[,.]\d{3}[,.]/.test(joined);
  return joined.replace(/%,/g, '% ').split(isList ? ',' : /[,;]?\s+|;/);
}

/** How a gauge with such an option `level` is announced. */
export function readingOf(level: number | number[], max: number): Reading {
  const shares = [level].flat();
  const percent = (share: number): string => `${Number((100 * share).toPrecision(6))}%`;
  const text = shares.length > 1 ? `${shares.map(percent).join(' + ')} = ${percent(sumOf(shares))}` : undefined;
  return { level, value: tidy(Math.min(sumOf(shares), 1) * max), max, text };
}

/** Undefined for no value, which a template may have spelt out. Throws if the level cannot be understood. */
export function readLevel(level: string | null, max: string | null): Reading | undefined {
  const [texts, said, whole] = [split(level ?? ''), JSON.stringify(level), max ? parseNumber(max) : 1];
  const isBlank = (text: string): boolean => /^(null|undefined|)$/.test(text);
  if (texts.every(isBlank)) return undefined;
  if (texts.length > MOST_LAYERS) {
    throw new RangeError(`level may have up to ${MOST_LAYERS} layers, but has ${texts.length}`);
  }
  const parts = texts.map((given, index) => {
    // A series that has no value yet has no layer.
    const text = isBlank(given) ? '0' : given;
    const digits = text.replace(/^%|%$/, '');
    const [number, isPercent] = [parseNumber(digits), digits !== text];
    // "1 050" is one number with a space in it.
    if (!Number.isNaN(number) && !(index && /^0\d\d/.test(text))) return { text, number, isPercent };
    const advice = /\d[, ]\d{3}\b/.test(`${level}`) ? ': write it with no comma or space' : '';
    const culprit = texts.length > 1 && !advice ? `, in which ${JSON.stringify(text)} is none` : '';
    throw new RangeError(`level must be a number, such as 0.62 or 62%, but is ${said}${culprit}${advice}`);
  });
  const isPlain = parts.some(({ isPercent, number }) => !isPercent && number);
  // A bad `max` is told of as any bad attribute is, and leaves nothing for a plain number to be a share of.
  if (parts.some(({ isPercent }) => !isPercent) && !(whole > 0)) return undefined;
  const exact = parts.map(({ number, isPercent }) => number / (isPercent ? 100 : whole));
  if (exact.some((share, index) => share > 2 && !parts[index]?.isPercent)) {
    throw new BeyondMax(`level is ${said}, which is over twice max (${whole}): set max, or write a percentage`);
  }
  const shares = exact.map((share) => clamp(share, 0, 1));
  const [top, sum] = [max && whole > 0 ? whole : 100, sumOf(exact.map((share) => Math.max(share, 0)))];
  if (shares.length === 1) {
    return {
      ...readingOf(shares[0] as number, top),
      ...(Math.abs(sumOf(exact) - sumOf(shares)) > 1e-9 && { text: texts[0] }),
    };
  }
  if (sum > MOST_SUM) {
    const message = `level is ${said}, whose layers add up to ${Math.round(100 * sum)}%: each is a thickness, and not a height`;
    throw new (isPlain ? BeyondMax : RangeError)(message);
  }
  const fitted = shares.map((share) => share / Math.max(sum, 1));
  const amounts = exact.map((share) => tidy(share * top));
  const text = max && isPlain ? `${amounts.join(' + ')} = ${tidy(sumOf(amounts))}` : readingOf(exact, top).text;
  return { ...readingOf(fitted, top), text };
}
