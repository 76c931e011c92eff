// The element's attributes as properties: its own, and those of its features.
import { THREADS, type Thread } from '../core/threads/open.js';
import { accepted, attributeOf, FLAG, isOn, oneOf, parseNumber, type Rule, TEXT } from './attributes.js';
import { FITS, type Fit } from './display/layout.js';
import { QUALITIES, type Quality } from './display/quality.js';
import { setAttributes } from './display/view.js';
import { FEATURES, type FeatureProperties } from './features/table.js';
import { POINTER_MODES, type PointerMode } from './input/input.js';

const REDUCED_MOTIONS = ['still', 'hide'] as const;

/** Setting one to `null` or `undefined` removes the attribute. */
export interface MirroredProperties extends FeatureProperties {
  /** The address of a scene file. */
  src: string | null | undefined;
  /** CSS colours, with commas between them. It may be set to a list. */
  colors: string | readonly string[] | null | undefined;
  /** A CSS colour. */
  background: string | null | undefined;
  /** The accessible name. Empty means decoration. */
  alt: string | null | undefined;
  pointer: PointerMode | undefined;
  quality: Quality | undefined;
  /** The most pictures a second, or `auto` for as many as the motion needs. */
  fps: number | string | null | undefined;
  fit: Fit | undefined;
  /** Where it steps and draws. With `auto`, that is in a worker if the page allows one. */
  thread: Thread | undefined;
  /** What a visitor who wants reduced motion sees: a still picture, or the children and no fluid. */
  reducedMotion: (typeof REDUCED_MOTIONS)[number] | undefined;
  /** Whether the pause button shows. */
  get controls(): boolean;
  set controls(value: boolean | string | null | undefined);
  /** Whether it keeps its fluid while it is out of the page. */
  get keepAlive(): boolean;
  set keepAlive(value: boolean | string | null | undefined);
}

const FPS: Rule = {
  allowed: 'auto, or a number from 1 up',
  accepts: (text) => text === 'auto' || parseNumber(text) >= 1,
};
const RULES: Record<string, Rule> = Object.assign(
  { src: TEXT, colors: TEXT, background: TEXT, alt: TEXT, fps: FPS, reducedMotion: oneOf(REDUCED_MOTIONS) },
  { pointer: oneOf(POINTER_MODES), quality: oneOf(QUALITIES), fit: oneOf(FITS), thread: oneOf(THREADS) },
  { controls: FLAG, keepAlive: FLAG },
  ...FEATURES.map(({ attributes }) => attributes),
);
export const PROPERTIES = [...Object.keys(RULES), 'scene', 'options', 'paused'];

/** On a server there is no HTMLElement, and the class is only ever imported. */
const Base = globalThis.HTMLElement ?? (class {} as typeof HTMLElement);
export const Mirrored = class extends Base {} as new () => HTMLElement & MirroredProperties;

for (const [property, rule] of Object.entries(RULES)) {
  const name = attributeOf(property);
  Object.defineProperty(Mirrored.prototype, property, {
    configurable: true,
    get(this: Element) {
      if (rule.choices) return accepted(this, name, rule) || rule.choices[0];
      return rule === FLAG ? isOn(this.getAttribute(name)) : this.getAttribute(name);
    },
    set(this: Element, value: unknown) {
      const isAbsent = rule === FLAG ? !isOn(value) : value === undefined || value === null;
      const text = Array.isArray(value) ? value.map(String).join(rule.separator) : `${value}`;
      setAttributes(this, { [name]: isAbsent ? null : rule === FLAG ? '' : text });
    },
  });
}

/** What is wrong with the attribute of that name, or else with each of them. */
export function mistakesOf(element: Element, only?: string): Error[] {
  return Object.entries(RULES).flatMap(([property, rule]) => {
    const name = attributeOf(property);
    const text = element.getAttribute(name);
    if (!text || name !== (only ?? name) || rule.accepts(text, element)) return [];
    return new RangeError(`${name} must be ${rule.allowed}, but is ${JSON.stringify(text)}`);
  });
}
