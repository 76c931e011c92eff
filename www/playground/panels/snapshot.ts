// Saves the picture as a PNG, at the size that the visitor chooses.

import { withCopy } from '../copies.js';
import { canvasOf, download, field, find, fluid } from '../dom.js';
import type { Editor } from '../editor.js';
import { showNotice } from '../messages.js';
import { backdropOf, hasPhoto } from '../photo.js';
import { type Size, steadySize } from '../portable.js';
import { engineOf, isPixelWater, isSized } from '../scene.js';
import { fileName, type Work } from '../work.js';
import { closeDialog, openDialog } from './dialogs.js';

const LONGEST_SIDE = 4096;
const form = find<HTMLFormElement>('#snapshot-form');
const [widthBox, heightBox] = [field(form, 'width'), field(form, 'height')];
/** The picture's own size, and its state when the dialog opened, which is the moment that the visitor chose. */
let subject: { size: Size; save: Promise<Uint8Array> } | undefined;

/** Draws a copy of the simulation afresh, so that walls and liquid are sharp at any size. */
async function develop(work: Work, save: Uint8Array, { width, height }: Size): Promise<Blob> {
  const drawn = await withCopy(save, (copy) => {
    // A resize would lose particles that are pixels, so those are enlarged as they are.
    if (!isPixelWater(engineOf(work.scene))) copy.resize(width, height);
    if (hasPhoto(work)) copy.setField('backdrop', backdropOf(work, width, height));
    const own = canvasOf(copy.width, copy.height);
    own.putImageData(copy.renderImageData(), 0, 0);
    return own.canvas;
  });
  const context = canvasOf(width, height);
  context.imageSmoothingEnabled = width < drawn.width;
  context.drawImage(drawn, 0, 0, width, height);
  const blob = await new Promise<Blob | null>((resolve) => context.canvas.toBlob(resolve));
  if (!blob) throw new Error('the browser could not encode a picture of that size');
  return blob;
}

function showSize(scale: number, typed?: HTMLInputElement): void {
  const { width = 1, height = 1 } = subject?.size ?? {};
  for (const [box, side] of [
    [widthBox, width],
    [heightBox, height],
  ] as const) {
    if (box !== typed) box.value = `${Math.max(Math.round(side * scale), 1) || ''}`;
  }
}

function followPreset(): void {
  const { width = 1, height = 1 } = subject?.size ?? {};
  const longest = Number(field(form, 'preset').value);
  showSize((longest || Math.min(Math.max(width, height), LONGEST_SIDE)) / Math.max(width, height));
}

export async function openSnapshot(editor: Editor): Promise<void> {
  const save = fluid.save();
  [subject] = await Promise.all([steadySize(editor.scene).then((size) => ({ size, save })), save]);
  field(form, 'preset').value = isSized(editor.scene) ? '0' : '1920';
  followPreset();
  openDialog('snapshot');
}

export function connectSnapshot(editor: Editor): void {
  for (const box of [widthBox, heightBox]) box.max = `${LONGEST_SIDE}`;
  form.addEventListener('input', ({ target }) => {
    if (target !== widthBox && target !== heightBox) return followPreset();
    const box = target as HTMLInputElement;
    for (const radio of form.querySelectorAll<HTMLInputElement>('[name=preset]')) radio.checked = false;
    showSize(box.valueAsNumber / (subject?.size[box.name as keyof Size] ?? 1), box);
  });
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (!subject) return;
    const size = { width: widthBox.valueAsNumber, height: heightBox.valueAsNumber };
    try {
      download(fileName(editor.work, 'png'), await develop(editor.work, await subject.save, size), 'image/png');
      closeDialog('snapshot');
    } catch (error) {
      showNotice('The PNG could not be made', error);
    }
  });
}
