// Where an effect comes from, and the other things that a caller can get wrong.
import { refuse } from '../../../core/checks.js';
import type { Box } from '../../../core/stepper.js';
import { near, type View } from '../../display/view.js';

/** An element, a pointer event, or a point in fractions of the picture. */
export type Origin = Element | { clientX: number; clientY: number } | { x: number; y: number };
export type Side = 'top' | 'right' | 'bottom' | 'left';

const WHOLE: Box = { left: 0, top: 0, right: 1, bottom: 1 };
export const SIDES: Record<Side, Box> = {
  top: { ...WHOLE, bottom: 0 },
  right: { ...WHOLE, left: 1 },
  bottom: { ...WHOLE, top: 1 },
  left: { ...WHOLE, right: 0 },
};

/** Checks `from` now, and gives a way to measure it, since the element may have no picture yet. */
export function locate(name: string, view: View, from: unknown, sides: Record<string, Box> = {}): () => Box {
  const allowed = `${Object.keys(sides)
    .map((side) => `"${side}", `)
    .join('')}an element, a pointer event or { x, y }`;
  if (typeof from === 'string' && Object.hasOwn(sides, from)) return () => sides[from] as Box;
  if (typeof from === 'string' && sides.top)
    throw new RangeError(`${name} must be ${allowed}, but is ${JSON.stringify(from)}`);
  const { clientX, clientY, x, y, type, detail, target } = (from ?? {}) as MouseEvent;
  // A click that the keyboard made has no place of its own.
  const element = (type === 'click' && !detail && !clientX && !clientY ? target : from) as Element | undefined;
  const isPoint = Number.isFinite(clientX + clientY) && typeof clientX === 'number';
  if (element?.getBoundingClientRect || isPoint) {
    const bounds = element?.getBoundingClientRect?.() ?? {
      left: clientX,
      right: clientX,
      top: clientY,
      bottom: clientY,
    };
    return () => view.boxOf(bounds);
  }
  if (!Number.isFinite(x) || !Number.isFinite(y)) refuse(name, allowed, from);
  return () => ({ left: near(x), right: near(x), top: near(y), bottom: near(y) });
}
