// CSS colours, resolved against the element by the browser itself.
import { hexColor, packColor, unpackColor } from '../../core/color.js';

const isCoreForm = (color: string): boolean => !Number.isNaN(packColor(color));

/** Splits at the commas that are outside brackets. */
export function splitColors(list: string): string[] {
  const colors = [''];
  let depth = 0;
  for (const character of list) {
    depth += Number(character === '(') - Number(character === ')');
    if (character === ',' && !depth) colors.push('');
    else colors[colors.length - 1] += character;
  }
  return colors.map((color) => color.trim());
}

let swatch: CanvasRenderingContext2D | undefined;

/** A computed colour as sRGB bytes with alpha. A canvas reads it, since each browser spells it in its own way. */
export function toBytes(color: string): number[] {
  swatch ??= document
    .createElement('canvas')
    .getContext('2d', { willReadFrequently: true }) as CanvasRenderingContext2D;
  const context = swatch;
  const paint = (text: string): number[] => {
    context.fillStyle = '#0000';
    context.fillStyle = text;
    // A plain colour comes back in hex, safe from the noise that private browsing adds to pixels.
    if (isCoreForm(context.fillStyle)) return unpackColor(packColor(context.fillStyle));
    context.clearRect(0, 0, 1, 1);
    context.fillRect(0, 0, 1, 1);
    return [...context.getImageData(0, 0, 1, 1).data];
  };
  const bytes = paint(color);
  // A faint pixel keeps little of its hue, so that is read again without the alpha, which comes last.
  return bytes[3] === 255 ? bytes : [...paint(color.replace(/[,/][^,/]*$/, ')')).slice(0, 3), ...bytes.slice(3)];
}

// A shadow, because an undefined var() turns it to `none`, where `color` would inherit without a word.
// The mix admits nothing but a colour.
const asShadow = (color: string): string => `0 0 color-mix(in srgb,${color},${color})`;

export class Palette {
  readonly #reader: HTMLElement;
  readonly #watcher: HTMLElement;

  /** `changed` is called when a watched colour comes to mean something else. */
  constructor(root: ShadowRoot, changed: () => void) {
    this.#reader = root.appendChild(document.createElement('i'));
    this.#watcher = root.appendChild(document.createElement('i'));
    // No event tells of a theme, but a transition runs whatever the cause: a class, a media query, a new sheet.
    this.#watcher.style.transition = 'box-shadow 1ms';
    this.#watcher.addEventListener('transitionend', changed);
  }

  watch(values: unknown[]): void {
    const colors = values.flat().filter((value) => typeof value === 'string' && !isCoreForm(value));
    this.#watcher.style.boxShadow = (colors as string[]).map(asShadow).join();
  }

  /** A colour or a list of them, in the core's hex. Whatever is not text is left for the core to refuse. */
  resolve<Value>(name: string, value: Value): Value {
    if (Array.isArray(value)) return value.map((color) => this.resolve(name, color)) as Value;
    if (typeof value !== 'string' || isCoreForm(value)) return value;
    const { style } = this.#reader;
    style.boxShadow = 'none';
    style.boxShadow = asShadow(value);
    style.color = value;
    const { boxShadow, color } = getComputedStyle(this.#reader);
    if (!boxShadow || boxShadow === 'none') {
      throw new RangeError(`${name} must be a CSS colour, but is ${JSON.stringify(value)}`);
    }
    return hexColor(toBytes(color)) as Value;
  }

  /** A splat, an object or a patch, with its colours resolved. */
  resolveIn<Item>(item: Item): Item {
    let resolved = item;
    for (const key in item) {
      const color = /colors?$/i.test(key) ? this.resolve(key, item[key]) : item[key];
      if (!Object.is(color, item[key])) resolved = { ...resolved, [key]: color };
    }
    return resolved;
  }
}
