// Running states, as files.

import { MAX_SAVE_BYTES } from '../core/checks.js';
import { withCopy } from './copies.js';
import { canvasOf, download, find, fluid } from './dom.js';
import type { Editor } from './editor.js';
import { asDraft } from './formats/draft.js';
import { checkFileSize } from './formats/scene-file.js';
import { openDialog } from './panels/dialogs.js';
import { backdropOf, hasPhoto, photoPixels } from './photo.js';
import { keepPhoto } from './photo-store.js';
import { encodePhoto } from './pictures.js';
import { steadySize } from './portable.js';
import { engineOf, isPixelWater, isSized } from './scene.js';
import { fileName, newWork, sizeFor } from './work.js';

/** The most pixels that a save is given for its photo's sake. */
const PHOTO_PIXELS = 2560 * 1440;
/** A save with fewer than this is of a scene that states its size. */
const LEAST_FLEXIBLE_PIXELS = 580_000;

/** Gives the value of the button that was pressed, or nothing if the dialog was closed. */
function askAboutPhoto(): Promise<string> {
  const dialog = find<HTMLDialogElement>('#photo-consent');
  dialog.returnValue = '';
  openDialog(dialog.id);
  return new Promise((resolve) => dialog.addEventListener('close', () => resolve(dialog.returnValue), { once: true }));
}

export async function saveState({ work }: Editor): Promise<void> {
  const [save, shown, steady] = await Promise.all([fluid.save(), fluid.stats(), steadySize(work.scene, work.aspect)]);
  const answer = work.photo && hasPhoto(work) ? await askAboutPhoto() : 'without';
  if (!answer) return;
  const [aspect, pixels] = [steady.width / steady.height, steady.width * steady.height];
  const wanted = answer === 'with' && !isSized(work.scene) ? Math.min(photoPixels(aspect), PHOTO_PIXELS) : 0;
  const { width, height } = wanted > pixels ? sizeFor(aspect, wanted) : steady;
  let bytes = save;
  if (answer === 'with' || width !== shown.width || height !== shown.height) {
    bytes = await withCopy(save, (copy) => {
      copy.resize(width, height);
      // The element leaves the photo out of its save, but here it is a part of the work.
      if (answer === 'with') copy.setField('backdrop', backdropOf(work, width, height));
      return copy.save();
    });
  }
  download(fileName(work, 'plash'), bytes, 'application/octet-stream');
}

export async function openState(editor: Editor, title: string, file: File): Promise<void> {
  checkFileSize(file.size, MAX_SAVE_BYTES);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const { running, backdrop } = await withCopy(bytes, (copy) => {
    const running = asDraft(copy.scene());
    return { running, backdrop: engineOf(running).backdrop ? copy.field('backdrop') : undefined };
  });
  const { width = 1, height = 1, ...unsized } = running;
  // A save cannot tell whether its scene stated a size. A large one keeps its shape, and takes the pixels that suit this device.
  const isFlexible = !isPixelWater(engineOf(running)) && width * height > LEAST_FLEXIBLE_PIXELS;
  const work = isFlexible ? { ...newWork(title, unsized), aspect: width / height } : newWork(title, running);
  if (backdrop?.data.some(Boolean)) {
    const context = canvasOf(width, height);
    context.putImageData(new ImageData(new Uint8ClampedArray(backdrop.data), width), 0, 0);
    work.photo = await keepPhoto(encodePhoto(context, 0.97));
  }
  editor.open(work, { bytes, running });
}
