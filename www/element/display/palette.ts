// CSS colours, resolved against the element by the browser itself.
import { hexColor, packColor } from '../../core/color.js';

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

/** The bytes of a computed colour that is spelt in sRGB, as `rgb()` or as `color(srgb)`. */
function bytesOf(color: string): number[] | undefined {
  const [, modern, parts] = /^(?:rgba?\(|(color)\(srgb )([^)]*)/.exec(color) ?? [];
  const [red, green, blue, alpha = 1] = parts?.split(/[ ,/]+/).map((part) => Number(part) || 0) ?? [];
  const channels = [red, green, blue].map((channel) => Number(channel) * (modern ? 255 : 1));
  return parts ? [...new Uint8ClampedArray([...channels, alpha * 255])] : undefined;
}

// A shadow, because an undefined var() turns it to `none`, where `color` would inherit without a word.
// The mix admits nothing but a colour.
const asShadow = (color: string): string => `0 0 color-mix(in srgb,${color},${color})`;

export class Palette {
  readonly #reader: HTMLElement;
  readonly #watcher: HTMLElement;
  readonly #report: (error: Error) => void;
  readonly #reported = new Set<string>();

  /** `changed` is called when a watched colour comes to mean something else. */
  constructor(holder: HTMLElement, changed: () => void, report: (error: Error) => void) {
    this.#report = report;
    // Closed, since a tool that copies the page would choke on these styles.
    const root = holder.attachShadow({ mode: 'closed' });
    this.#reader = root.appendChild(document.createElement('i'));
    this.#watcher = root.appendChild(document.createElement('i'));
    // No event tells of a theme, but a transition runs whatever the cause: a class, a media query, a new sheet.
    this.#watcher.style.transition = 'box-shadow 1ms';
    this.#watcher.addEventListener('transitionend', changed);
  }

  watch(values: unknown[]): void {
    const colors = values.flat().filter((value) => typeof value === 'string' && !isCoreForm(value));
    // One undefined var() would void the whole list, so each is given a fallback.
    this.#watcher.style.boxShadow = `${(colors as string[]).map(asShadow)}`.replace(/(var\([^,)]*)\)/g, '$1,#0000)');
  }

  /** A colour or a list of them, in the core's hex. Whatever is not text is left for the core to refuse.
   * A `var()` that the page does not define is reported once, and gives way to the first of `fallbacks` that is a colour. */
  resolve<Value>(name: string, value?: Value, ...fallbacks: unknown[]): Value {
    if (Array.isArray(value)) {
      const lists = fallbacks.map((list) => [list].flat());
      return value.map((color, at) =>
        this.resolve(name, color, ...lists.map((list) => list[at % list.length])),
      ) as Value;
    }
    if (typeof value !== 'string' || isCoreForm(value)) return value as Value;
    const { style } = this.#reader;
    style.boxShadow = 'none';
    style.boxShadow = asShadow(value);
    style.color = value;
    const { boxShadow, color } = getComputedStyle(this.#reader);
    if (!boxShadow || boxShadow === 'none') {
      const error = new RangeError(`${name} must be a CSS colour, but is ${JSON.stringify(value)}`);
      if (!boxShadow || !value.includes('var(')) throw error;
      error.message += ', which the page does not define as one';
      // Later, since a listener may change the colours.
      if (!this.#reported.has(value)) queueMicrotask(() => this.#report(error));
      this.#reported.add(value);
      return this.resolve(name, ...(fallbacks as Value[]));
    }
    return hexColor(bytesOf(color) ?? bytesOf(boxShadow) ?? []) as Value;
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
