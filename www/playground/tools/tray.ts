// The strip above the dock: what the present tool can put down, or what can be done to the selection.

import { button, find, icon, inWords, make } from '../dom.js';
import type { Editor } from '../editor.js';
import type { DraftObject } from '../formats/draft.js';
import { engineOf, isNamed } from '../work.js';
import { BODIES, isBuiltIn, materialsOf, type ToolPresets } from './presets.js';
import type { Selection } from './selection.js';
import type { Toolbox } from './toolbox.js';

type Choice<Value> = [value: Value, label: string, picture?: Element];

const DENSITIES: Choice<number>[] = [
  [0.45, 'Floats'],
  [3, 'Sinks'],
];
const TEMPERATURES: Choice<number>[] = [
  [1, 'Hot'],
  [-1, 'Cold'],
];
const SWITCH: Choice<boolean>[] = [
  [true, 'On'],
  [false, 'Off'],
];

function choices<Value>(name: string, all: Choice<Value>[], chosen: Value, take: (value: Value) => void): HTMLElement {
  const labels = all.map(([value, text, picture]) => {
    const radio = make('input', { type: 'radio', name: `tray-${name}` });
    radio.checked = value === chosen;
    radio.addEventListener('change', () => take(value));
    return make('label', { title: text }, radio, picture ?? '', make('span', {}, text));
  });
  return make('div', { class: 'group', role: 'radiogroup', 'aria-label': name }, ...labels);
}

function presetParts({ scene }: Editor, { tool, presets }: Toolbox): HTMLElement[] {
  const offer = <Key extends keyof ToolPresets>(key: Key, name: string, all: Choice<ToolPresets[Key]>[]): HTMLElement =>
    choices(name, all, presets[key], (value) => Object.assign(presets, { [key]: value }));
  if (tool === 'heater') return [offer('temperature', 'Temperature', TEMPERATURES)];
  if (tool === 'body') {
    const names = Object.keys(BODIES) as ToolPresets['body'][];
    const shapes = names.map((name): Choice<typeof name> => [name, inWords(name), icon(name)]);
    return [offer('body', 'Shape', shapes), offer('density', 'Weight', DENSITIES)];
  }
  if (!engineOf(scene).materials || (tool !== 'pour' && tool !== 'tap')) return [];
  const materials = [...materialsOf(scene)].map(([name, color]): Choice<string> => {
    const dot = make('i');
    dot.style.backgroundColor = color;
    // A scene's own names differ by their letter case, so they are shown as they are.
    return [name, isBuiltIn(name) ? inWords(name) : name, dot];
  });
  return [offer('material', 'Material', materials)];
}

function selectionParts(selection: Selection, object: DraftObject): HTMLElement[] {
  const action = (label: string, symbol: string, run: () => void): HTMLElement =>
    button({ class: 'icon', 'aria-label': label, title: label }, run, icon(symbol));
  const name = isNamed(object) ? `${object.id}` : inWords(object.type === 'source' ? 'tap' : object.type);
  const settings: HTMLElement[] = [];
  const offer = <Value>(key: string, title: string, all: Choice<Value>[], chosen: Value): unknown =>
    settings.push(choices(title, all, chosen, (value) => selection.patch({ [key]: value })));
  if (object.type === 'body') offer('density', 'Weight', DENSITIES, Number(object.density ?? 0) > 1 ? 3 : 0.45);
  if (object.type === 'heater')
    offer('temperature', 'Temperature', TEMPERATURES, Math.sign(Number(object.temperature ?? 1)));
  if (['source', 'drain'].includes(object.type)) offer('on', 'Switch', SWITCH, object.on !== false);
  const actions = make(
    'div',
    { class: 'group', role: 'group', 'aria-label': 'The selection' },
    make('b', {}, name),
    action('Smaller', 'minus', () => selection.scale(0.8)),
    action('Larger', 'plus', () => selection.scale(1.25)),
    action('Delete', 'delete', () => selection.remove()),
  );
  return [actions, ...settings];
}

export function connectTray(editor: Editor, toolbox: Toolbox, selection: Selection): void {
  const tray = find('#tray');
  let shown = '';
  const show = (): void => {
    const { object } = selection;
    const subject = `${[editor.work.run, toolbox.tool, object?.id, object?.on, object?.density, object?.temperature]}`;
    if (subject === shown) return;
    shown = subject;
    const controls = (): HTMLElement[] => [...tray.querySelectorAll<HTMLElement>('input, button')];
    const focused = controls().indexOf(document.activeElement as HTMLElement);
    tray.replaceChildren(...(object ? selectionParts(selection, object) : presetParts(editor, toolbox)));
    controls()[focused]?.focus();
  };
  for (const source of [toolbox, selection]) source.addEventListener('change', show);
  show();
}
