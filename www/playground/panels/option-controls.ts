// A control for each type of option, made from the core's description of it.
import { hexColor, packColor, unpackColor } from '../../core/color.js';
import type { OptionDescription, OptionValue } from '../../core/index.js';
import { button, inWords, make } from '../dom.js';
import { scaleOf } from './scale.js';

export interface Binding {
  name: string;
  description: OptionDescription;
  /** Takes a value that is still being dragged, or a final one. `null` is the default. */
  set(value: OptionValue | null, isFinal: boolean): void;
}

export interface Control {
  parts: HTMLElement[];
  show(value: OptionValue | undefined): void;
}

const TRACK_STEPS = 200;
const MAX_COLORS = 64;

function listen(input: HTMLInputElement, take: (isFinal: boolean) => void): void {
  input.addEventListener('input', () => take(false));
  input.addEventListener('change', () => take(true));
}

function numberBox({ type, min = 0, max = 0 }: OptionDescription, label: string): HTMLInputElement {
  const step = type.startsWith('integer') ? 1 : 'any';
  return make('input', { type: 'number', min, max, step, placeholder: 'auto', 'aria-label': label });
}

function numberControl({ name, description, set }: Binding): Control {
  const scale = scaleOf(description);
  const box = numberBox(description, `${inWords(name)}, as a number`);
  const steps =
    description.type === 'integer'
      ? Math.min(TRACK_STEPS, (description.max ?? 0) - (description.min ?? 0))
      : TRACK_STEPS;
  const slider = make('input', { type: 'range', id: `option-${name}`, min: 0, max: steps });
  let sliding = false;
  box.addEventListener('change', () => set(box.value === '' ? null : box.valueAsNumber, true));
  listen(slider, (isFinal) => {
    const value = scale.toValue(slider.valueAsNumber / steps);
    box.value = `${value}`;
    sliding = true;
    if (isFinal || !description.restarts) set(value, isFinal);
    sliding = false;
  });
  const show = (value: OptionValue | undefined): void => {
    box.value = `${value ?? ''}`;
    slider.setAttribute('aria-valuetext', `${value ?? 'automatic'}`);
    // Rounding would pull the thumb back, and a key could then never move it.
    if (!sliding) slider.value = `${steps * (value === undefined ? 0.5 : scale.toPlace(value as number))}`;
  };
  return { parts: [slider, box], show };
}

/** Layers are shown as their sum, and keep their proportions when that changes. */
function sharesControl(binding: Binding): Control {
  let layers: number[] = [];
  const total = (): number => layers.reduce((sum, layer) => sum + layer, 0);
  const scaled = (value: OptionValue | null): OptionValue | null =>
    typeof value === 'number' && layers.length > 1 && total()
      ? layers.map((layer) => (layer * value) / total())
      : value;
  const { parts, show } = numberControl({ ...binding, set: (value, isFinal) => binding.set(scaled(value), isFinal) });
  return {
    parts,
    show(value) {
      layers = [value ?? []].flat() as number[];
      show(layers.length ? Number(total().toPrecision(6)) : undefined);
    },
  };
}

function listControl({ name, description, set }: Binding): Control {
  const boxes = (description.default as number[]).map((_, axis, { length }) =>
    numberBox(description, `${inWords(name)} ${(length === 2 ? ['width', 'depth'] : 'xyz')[axis]}`),
  );
  for (const box of boxes)
    box.addEventListener('change', () =>
      set(
        boxes.map((each) => Number(each.value)),
        true,
      ),
    );
  const show = (value: OptionValue | undefined): void => {
    for (const [axis, box] of boxes.entries()) box.value = `${(value as number[])[axis]}`;
  };
  return { parts: boxes, show };
}

function flagControl({ name, set }: Binding): Control {
  const box = make('input', { type: 'checkbox', id: `option-${name}` });
  box.addEventListener('change', () => set(box.checked, true));
  return { parts: [box], show: (value) => Object.assign(box, { checked: value }) };
}

function choiceControl({ name, description, set }: Binding): Control {
  const radios = (description.choices ?? []).map((value) =>
    make('input', { type: 'radio', name: `option-${name}`, value }),
  );
  for (const radio of radios) radio.addEventListener('change', () => set(radio.value, true));
  const labels = radios.map((radio) => make('label', {}, radio, inWords(radio.value)));
  const show = (value: OptionValue | undefined): void => {
    for (const radio of radios) radio.checked = radio.value === value;
  };
  return {
    parts: [make('div', { class: 'segments', role: 'radiogroup', 'aria-label': inWords(name) }, ...labels)],
    show,
  };
}

/** Any of the core's forms as `#rrggbb` and an alpha from 0 to 255. */
export function splitColor(color: string): [rgb: string, alpha: number] {
  const bytes = unpackColor(packColor(color));
  return [hexColor(bytes.slice(0, 3)), bytes[3] as number];
}

const joinColor = (rgb: string, alpha: number): string => hexColor([...unpackColor(packColor(rgb)).slice(0, 3), alpha]);

function colorControl({ name, set }: Binding): Control {
  const well = make('input', { type: 'color', id: `option-${name}` });
  const label = `${inWords(name)} opacity`;
  const opacity = make('input', { type: 'range', class: 'opacity', max: 255, 'aria-label': label, title: 'Opacity' });
  // Whoever picks a colour for something invisible wants to see it.
  listen(well, (isFinal) => set(joinColor(well.value, opacity.valueAsNumber || 255), isFinal));
  listen(opacity, (isFinal) => set(joinColor(well.value, opacity.valueAsNumber), isFinal));
  const show = (value: OptionValue | undefined): void => {
    [well.value, opacity.valueAsNumber] = splitColor(`${value}`);
  };
  return { parts: [opacity, well], show };
}

function colorsControl({ name, set }: Binding): Control {
  let colors: readonly string[] = [];
  const wells: HTMLInputElement[] = [];
  const fewer = button(
    { class: 'icon', 'aria-label': 'Remove the last colour' },
    () => set(colors.slice(0, -1), true),
    '−',
  );
  const more = button({ class: 'icon', 'aria-label': 'Add a colour' }, () => set([...colors, '#ffffff'], true), '+');
  const addWell = (index: number): void => {
    const well = make('input', { type: 'color', 'aria-label': `${inWords(name)} ${index + 1}` });
    listen(well, (isFinal) =>
      set(colors.with(index, joinColor(well.value, splitColor(colors[index] as string)[1])), isFinal),
    );
    wells.push(well);
    fewer.before(well);
  };
  const show = (value: OptionValue | undefined): void => {
    colors = value as string[];
    for (const well of wells.splice(colors.length)) well.remove();
    while (wells.length < colors.length) addWell(wells.length);
    for (const [index, well] of wells.entries()) [well.value] = splitColor(colors[index] as string);
    [fewer.disabled, more.disabled] = [colors.length === 1, colors.length === MAX_COLORS];
  };
  return { parts: [make('div', { class: 'palette' }, fewer, more)], show };
}

export const CONTROLS: Record<OptionDescription['type'], (binding: Binding) => Control> = {
  number: numberControl,
  integer: numberControl,
  integers: listControl,
  numbers: listControl,
  shares: sharesControl,
  boolean: flagControl,
  choice: choiceControl,
  color: colorControl,
  colors: colorsControl,
};
