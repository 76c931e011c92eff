// The strip above the dock: what the present tool can put down, or what can be done to the selection.

import { type Choice, choices } from '../choices.js';
import { button, find, icon, inWords, make } from '../dom.js';
import type { Editor } from '../editor.js';
import type { DraftObject } from '../formats/draft.js';
import { PHOTO_FITS, type PhotoFit } from '../formats/photo.js';
import { fitOf, hasPhoto } from '../photo.js';
import { engineOf, nameOf } from '../scene.js';
import { BODIES, DENSITIES, materialChoices, type ToolPresets } from './presets.js';
import type { Selection } from './selection.js';
import type { Toolbox } from './toolbox.js';

const TEMPERATURES: Choice<number>[] = [
  [1, 'Hot'],
  [-1, 'Cold'],
];
const SWITCH: Choice<boolean>[] = [
  [true, 'On'],
  [false, 'Off'],
];
const JOINTS: Choice<ToolPresets['joint']>[] = [
  ['hinge', 'Pin'],
  ['rope', 'Rope'],
  ['spring', 'Spring'],
];
/** In degrees a second. */
const MOTOR = 120;
const motors = (): Choice<number>[] => [
  [0, 'Free'],
  [-MOTOR, 'Motor, anticlockwise', icon('anticlockwise')],
  [MOTOR, 'Motor, clockwise', icon('clockwise')],
];
const FREQUENCIES: Choice<number>[] = [
  [2, 'Slow'],
  [4, 'Medium'],
  [7, 'Fast'],
];

const nearest = (all: Choice<number>[], value: number): number =>
  all.map(([each]) => each).reduce((best, each) => (Math.abs(each - value) < Math.abs(best - value) ? each : best));

function presetParts(editor: Editor, toolbox: Toolbox): HTMLElement[] {
  const [{ scene, work }, { tool, presets }, engine] = [editor, toolbox, engineOf(editor.scene)];
  const offer = <Key extends keyof ToolPresets>(key: Key, name: string, all: Choice<ToolPresets[Key]>[]): HTMLElement =>
    choices(name, all, presets[key], (value) => toolbox.preset({ [key]: value }));
  if (tool === 'heater') return [offer('temperature', 'Temperature', TEMPERATURES)];
  if (tool === 'joint')
    return [offer('joint', 'Joint', JOINTS), ...(presets.joint === 'hinge' ? [offer('motor', 'Motor', motors())] : [])];
  if (tool === 'tap' && engine.surface) return [offer('frequency', 'Pace', FREQUENCIES)];
  if (tool === 'body') {
    const names = (Object.keys(BODIES) as ToolPresets['body'][]).slice(0, engine.camera ? 2 : undefined);
    const shapes = names.map((name): Choice<typeof name> => [name, inWords(name), icon(name)]);
    return [offer('body', 'Shape', shapes), offer('density', 'Weight', DENSITIES)];
  }
  if (engine.materials && (tool === 'pour' || tool === 'tap'))
    return [offer('material', 'Material', materialChoices(scene))];
  if (!hasPhoto(work) || (tool !== 'pour' && tool !== 'stir')) return [];
  const fits = Object.entries(PHOTO_FITS) as [PhotoFit, string][];
  return [choices('How the photo fits', fits, fitOf(work), (fit) => editor.amend({ fit }))];
}

function selectionParts({ scene }: Editor, selection: Selection, object: DraftObject): HTMLElement[] {
  const action = (label: string, symbol: string, run: () => void): HTMLElement =>
    button({ class: 'icon', 'aria-label': label, title: label }, run, icon(symbol));
  const settings: HTMLElement[] = [];
  const offer = <Value>(key: string, title: string, all: Choice<Value>[], chosen: Value): unknown =>
    settings.push(choices(title, all, chosen, (value) => selection.patch({ [key]: value === 0 ? undefined : value })));
  const isPin = object.type === 'joint' && (object.kind ?? 'hinge') === 'hinge';
  if (object.type === 'body') offer('density', 'Weight', DENSITIES, Number(object.density ?? 0) > 1 ? 3 : 0.45);
  if (object.type === 'heater') offer('temperature', 'Temperature', TEMPERATURES, Math.sign(object.temperature ?? 1));
  if (isPin) offer('motor', 'Motor', motors(), Math.sign(object.motor ?? 0) * MOTOR);
  if (object.type === 'source' && engineOf(scene).surface) {
    offer('frequency', 'Pace', FREQUENCIES, nearest(FREQUENCIES, object.frequency ?? 3));
  } else if (['source', 'drain'].includes(object.type)) offer('on', 'Switch', SWITCH, object.on !== false);
  const sizers = [
    action('Smaller', 'minus', () => selection.scale(0.8)),
    action('Larger', 'plus', () => selection.scale(1.25)),
  ];
  const actions = make(
    'div',
    { class: 'group', role: 'group', 'aria-label': 'The selection' },
    make('b', {}, nameOf(object, scene)),
    ...(isPin ? [] : sizers),
    action('Delete', 'delete', () => selection.remove()),
  );
  return [actions, ...settings];
}

export function connectTray(editor: Editor, toolbox: Toolbox, selection: Selection): void {
  const tray = find('#tray');
  let shown = '';
  const show = (): void => {
    const [{ object }, { work }] = [selection, editor];
    const own = (['id', 'on', 'density', 'temperature', 'motor', 'frequency'] as const).map((key) => object?.[key]);
    const subject = JSON.stringify([work.run, hasPhoto(work) && fitOf(work), toolbox.tool, toolbox.presets, own]);
    if (subject === shown) return;
    shown = subject;
    const controls = (): HTMLElement[] => [...tray.querySelectorAll<HTMLElement>('input, button')];
    const focused = controls().indexOf(document.activeElement as HTMLElement);
    tray.replaceChildren(...(object ? selectionParts(editor, selection, object) : presetParts(editor, toolbox)));
    controls()[focused]?.focus();
  };
  for (const source of [toolbox, selection]) source.addEventListener('change', show);
  editor.on('change', show);
}
