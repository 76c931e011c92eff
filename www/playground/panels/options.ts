// The options panel: whatever options the engine says that it has.
import { describeOptions, type OptionDescription, type Options } from '../../core/index.js';
import type { PlashFluidElement } from '../../index.js';
import { button, find, fluid, icon, inWords, make } from '../dom.js';
import type { Editor } from '../editor.js';
import { withOptions } from '../edits.js';
import { hideNotice } from '../messages.js';
import { engineOf, isSame, isSized } from '../scene.js';
import { originalOf } from '../work.js';
import { type Binding, CONTROLS } from './option-controls.js';

const SECTIONS = ['View', 'Motion', 'Look', 'Brush'] as const;

function sectionOf(name: string, { type }: OptionDescription): (typeof SECTIONS)[number] {
  if (/^(view|arrows|yaw|pitch|zoom)/.test(name)) return 'View';
  if (
    type.startsWith('color') ||
    /^(shading|bloom|ramp|trail|foam|glass|refraction|caustics|tiles|shadow|paper|opacity|sparks)/.test(name)
  )
    return 'Look';
  return name.startsWith('brush') ? 'Brush' : 'Motion';
}

/** A row, and the function that brings it up to date. */
function optionRow(editor: Editor, name: string, description: OptionDescription): [HTMLElement, () => void] {
  const original = originalOf(editor.work)?.options?.[name as keyof Options];
  const set: Binding['set'] = (value, isFinal) => {
    editor.preview(withOptions(editor.scene, { [name]: value }));
    if (isFinal) editor.commit();
  };
  const control = CONTROLS[description.type]({ name, description, set });
  const id = `option-${name}`;
  const title = `${name}${description.restarts ? ': changing it restarts' : ''}`;
  const hasInput = control.parts.some((part) => part.id === id);
  const label = hasInput
    ? make('label', { class: 'name', for: id, title }, inWords(name))
    : make('span', { class: 'name', title }, inWords(name));
  const back = button(
    { class: 'icon back', 'aria-label': `Put back: ${inWords(name)}`, title: 'Put back' },
    () => set(original ?? null, true),
    icon('undo'),
  );
  const show = (): void => {
    const value = editor.scene.options?.[name as keyof Options] ?? description.default ?? undefined;
    control.show(value);
    back.disabled = isSame(value, original ?? description.default ?? undefined);
  };
  return [make('div', { class: 'option', 'data-option': name }, label, ...control.parts, back), show];
}

export function connectOptions(editor: Editor): void {
  let updates: (() => void)[] = [];
  let shown = editor.scene.options;
  const update = (): void => {
    shown = editor.scene.options;
    for (const show of updates) show();
  };
  editor.on('open', async () => {
    updates = [];
    const { run, scene } = editor.work;
    find('#quality').hidden = isSized(scene) || engineOf(scene).crispPixels;
    const described = Object.entries(await describeOptions(scene.engine));
    if (run !== editor.work.run) return;
    const sections = SECTIONS.map((section) => {
      const own = described.filter(([name, description]) => sectionOf(name, description) === section);
      return { section, rows: own.map(([name, description]) => optionRow(editor, name, description)) };
    }).filter(({ rows }) => rows.length);
    updates = sections.flatMap(({ rows }) => rows.map(([, show]) => show));
    // The first section stands under the panel's own heading.
    const parts = sections.flatMap(({ section, rows }, index) => [
      ...(index ? [make('h3', {}, section)] : []),
      ...rows.map(([row]) => row),
    ]);
    find('#option-list').replaceChildren(...parts);
    find('#options').scrollTop = 0;
    update();
  });
  // A refused value's message is stale as soon as another is typed, even if that is the value that it had.
  find('#option-list').addEventListener('input', hideNotice, true);
  const quality = find<HTMLSelectElement>('#quality select');
  quality.addEventListener('change', () => {
    fluid.quality = quality.value as PlashFluidElement['quality'];
  });
  editor.on('change', () => {
    if (find<HTMLDialogElement>('#options').open || shown !== editor.scene.options) update();
  });
}
