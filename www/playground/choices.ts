// A row of radio buttons.
import { make } from './dom.js';

export type Choice<Value> = [value: Value, label: string, picture?: Element];

let groups = 0;

export function choices<Value>(
  name: string,
  all: Choice<Value>[],
  chosen: Value,
  take: (value: Value) => void,
  style = 'group',
): HTMLElement {
  const group = `choice-${groups++}`;
  const labels = all.map(([value, text, picture]) => {
    const radio = make('input', { type: 'radio', name: group });
    radio.checked = value === chosen;
    radio.addEventListener('change', () => take(value));
    return make('label', { title: text }, radio, picture ?? '', make('span', {}, text));
  });
  return make('div', { class: style, role: 'radiogroup', 'aria-label': name }, ...labels);
}

export function dot(color: string): HTMLElement {
  const element = make('i');
  element.style.backgroundColor = color;
  return element;
}
