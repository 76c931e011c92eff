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
  /** The address of a scene file, which counts when there is no `scene`. With neither, a `<script
   * type="application/json">` child is the scene. */
  src: string | null | undefined;
  /** The fluid's CSS colours, with commas between them, or as a property also a list. `var()` and `currentColor`
   * follow the page's theme. */
  colors: string | readonly string[] | null | undefined;
  /** The CSS colour behind the fluid. It is laid over the scene's own and over `options`. */
  background: string | null | undefined;
  /** The accessible name. An empty one makes the element decoration, which takes no keyboard focus. */
  alt: string | null | undefined;
  /** What the fluid follows: a pointer that is pressed (`drag`), one over the element (`hover`), or one anywhere on
   * the `page`. With `page` the element takes no event, so it may lie over or under links. */
  pointer: PointerMode | undefined;
  /** Caps the pixels of a scene that states no size: `low` at 480 × 270, `medium` at 1024 × 576 and `high` at 1920 ×
   * 1080. With `auto`, it is as sharp as the machine can afford. */
  quality: Quality | undefined;
  /** The most pictures a second, from 1 up, or `auto` for as many as the motion needs. The motion is as fast at any
   * rate. @default 'auto' */
  fps: number | string | null | undefined;
  /** How a scene that states its `width` or `height` is scaled to the element, as with `object-fit`. */
  fit: Fit | undefined;
  /** Where it steps and draws. With `auto`, that is in a worker if the page allows one. */
  thread: Thread | undefined;
  /** What a visitor who wants reduced motion sees: a still picture, or the children and no fluid. */
  reducedMotion: (typeof REDUCED_MOTIONS)[number] | undefined;
  /** Shows a button that pauses and plays. */
  get controls(): boolean;
  set controls(value: boolean | string | null | undefined);
  /** Keeps the fluid while the element is out of the page. Without it, the fluid is freed after 100 ms. */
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
