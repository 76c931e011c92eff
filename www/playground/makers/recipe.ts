// What a maker is, and the controls that it is made of. Each control writes to the maker's own settings.
import type { Engine } from '../../core/index.js';
import { type Choice, choices } from '../choices.js';
import { button, make } from '../dom.js';
import type { Markup } from '../formats/markup.js';

export interface Recipe {
  title: string;
  /** They are made afresh whenever one of them calls `rebuild`. */
  controls(rebuild: () => void): HTMLElement[];
  result(): Promise<{ engine: Engine; markup: Markup; isDark?: boolean; note?: string }>;
  /** Present if it has a use for a picture. */
  take?(file: File): Promise<void>;
}

/** A choice among the keys of `labels`. */
export function segments<Key extends string>(
  name: string,
  labels: Record<Key, string>,
  chosen: Key,
  take: (key: Key) => void,
): HTMLElement {
  const all = (Object.keys(labels) as Key[]).map((key): Choice<Key> => [key, labels[key]]);
  return choices(name, all, chosen, take, 'segments');
}

/** `range` is its least, its most and its step. */
export function slider(
  name: string,
  [min, max, step]: number[],
  value: number,
  take: (value: number) => void,
  unit = '',
): HTMLElement {
  const input = make('input', { type: 'range', min: `${min}`, max: `${max}`, step: `${step}`, value });
  const figure = make('span', { class: 'figure', 'aria-hidden': 'true' }, `${value}${unit}`);
  input.addEventListener('input', () => {
    figure.textContent = `${input.value}${unit}`;
    take(input.valueAsNumber);
  });
  return make('label', { class: 'row' }, make('span', {}, name), input, figure);
}

export function well(name: string, value: string, take: (value: string) => void): HTMLInputElement {
  const input = make('input', { type: 'color', value, 'aria-label': name });
  input.addEventListener('input', () => take(input.value));
  return input;
}

export function flag(name: string, checked: boolean, take: (value: boolean) => void): HTMLElement {
  const input = Object.assign(make('input', { type: 'checkbox' }), { checked });
  input.addEventListener('input', () => take(input.checked));
  return make('label', {}, input, name);
}

export function words(name: string, value: string, take: (value: string) => void): HTMLElement {
  const input = make('input', { type: 'text', value, maxlength: 120, autocomplete: 'off' });
  input.addEventListener('input', () => take(input.value));
  return make('label', { class: 'row' }, make('span', {}, name), input);
}

/** Buttons that shorten and lengthen a list. */
export function resizers<Item>(
  name: string,
  list: Item[],
  [least, most]: number[],
  next: Item,
  rebuild: () => void,
): HTMLElement[] {
  const resizer = (label: string, sign: string, disabled: boolean, change: () => void): HTMLElement => {
    const press = (): void => {
      change();
      rebuild();
    };
    return Object.assign(button({ class: 'icon', 'aria-label': label, title: label }, press, sign), { disabled });
  };
  return [
    resizer(`Remove a ${name}`, '−', list.length === least, () => list.pop()),
    resizer(`Add a ${name}`, '+', list.length === most, () => list.push(next)),
  ];
}

export const chooser = (label: string): HTMLElement =>
  make('button', { type: 'button', class: 'chip', 'data-choose': '' }, label);

/** The attribute `options`, with those that differ from the scene's own. */
export function optionsOver(usual: Record<string, unknown>, wanted: Record<string, unknown>): string | undefined {
  const differing = Object.entries(wanted).filter(([name, value]) => value !== usual[name]);
  return differing.length ? JSON.stringify(Object.fromEntries(differing)) : undefined;
}
