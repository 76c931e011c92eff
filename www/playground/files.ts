// Saving and opening: scenes, running states and pictures.

import { MAX_SAVE_BYTES } from '../core/checks.js';
import { hexColor } from '../core/color.js';
import { loadSimulation } from '../core/index.js';
import { readText } from '../core/text.js';
import { frameFor } from './chrome.js';
import { canvasOf, download, find, fluid, pixelsOf } from './dom.js';
import type { Editor } from './editor.js';
import { asDraft } from './formats/draft.js';
import { checkFileSize, readSceneFile, writeScene } from './formats/scene-file.js';
import { isSameShape, type Point } from './geometry.js';
import { hideNotice, showHint, showNotice } from './messages.js';
import { decodePicture } from './panels/bitmaps.js';
import type { GaugeMaker } from './panels/gauge.js';
import type { Stamp } from './panels/stamp.js';
import { photoOf } from './photo.js';
import { portable, steadySize } from './portable.js';
import { locate } from './tools/stage.js';
import { engineOf, fileName, isPixelWater, newWork } from './work.js';

const SAVE_MAGIC = 'PLASH';

/** Those who can take a file. */
interface Takers {
  editor: Editor;
  stamp: Stamp;
  gauge: GaugeMaker;
}

/** How a file came: dropped on a point of the picture, or chosen as a photo. */
interface Arrival {
  point?: Point;
  isPhoto?: boolean;
}

export const saveScene = async ({ work }: Editor): Promise<void> =>
  download(fileName(work, 'json'), writeScene((await portable(work)).scene), 'application/json');

export async function saveState({ work }: Editor): Promise<void> {
  const [save, shown, { width, height }] = await Promise.all([fluid.save(), fluid.stats(), steadySize(work.scene)]);
  // The element leaves the photo out of its save, but here it is a part of the work.
  const photo = photoOf(work) && engineOf(work.scene).backdrop ? await fluid.field('backdrop') : undefined;
  let bytes = save;
  if (photo || width !== shown.width || height !== shown.height) {
    const copy = await loadSimulation(save);
    try {
      if (photo) {
        copy.resize(photo.width, photo.height);
        copy.setField('backdrop', photo.data);
      }
      copy.resize(width, height);
      bytes = copy.save();
    } finally {
      copy.destroy();
    }
  }
  download(fileName(work, 'plash'), bytes, 'application/octet-stream');
}

/** The element takes any CSS colour, so a scene that was written for it may hold one. */
function readColor(css: string): string | undefined {
  if (!CSS.supports('color', css) || /var\(|currentcolor|inherit|initial|unset|revert/.test(css)) return undefined;
  const context = canvasOf(1, 1);
  Object.assign(context, { fillStyle: css }).fillRect(0, 0, 1, 1);
  return hexColor(pixelsOf(context).data);
}

/** The photo that a save holds, which the sample would otherwise replace. */
async function photoIn(save: ArrayBuffer): Promise<string | undefined> {
  const copy = await loadSimulation(save);
  const { width, height, data } = copy.field('backdrop');
  copy.destroy();
  if (!data.some(Boolean)) return undefined;
  const context = canvasOf(width, height);
  context.putImageData(new ImageData(new Uint8ClampedArray(data), width), 0, 0);
  const blob = await new Promise<Blob | null>((resolve) => context.canvas.toBlob(resolve));
  return blob ? URL.createObjectURL(blob) : undefined;
}

async function openState(editor: Editor, title: string, file: File): Promise<void> {
  checkFileSize(file.size, MAX_SAVE_BYTES);
  const bytes = await file.arrayBuffer();
  await fluid.load(bytes);
  const running = asDraft(await fluid.getScene());
  const { width = 1, height = 1, ...unsized } = running;
  // A save cannot tell whether its scene stated a size. One that has the shape of the room here goes on filling it.
  frameFor(unsized);
  const room = find('#stage').getBoundingClientRect();
  const fills = !isPixelWater(engineOf(running)) && isSameShape(width / height, room.width / room.height);
  if (fills) {
    // The element lets a save take its shape only after a scene that did.
    fluid.scene = { engine: running.engine };
    await fluid.ready;
    await fluid.load(bytes);
  }
  const work = newWork(title, fills ? unsized : running);
  editor.open({ ...work, ...(photoOf(work) && { photo: await photoIn(bytes) }) }, running);
}

async function openFile({ editor, stamp, gauge }: Takers, file: File, { point, isPhoto }: Arrival): Promise<void> {
  const title = file.name.replace(/\.[^.]*$/, '').slice(0, 60) || 'Scene';
  hideNotice();
  try {
    if (gauge.isOpen || isPhoto || file.type.startsWith('image/')) {
      checkFileSize(file.size);
      const image = await decodePicture(file);
      if (gauge.isOpen) return gauge.trace(image);
      if (isPhoto || (photoOf(editor.work) && !find<HTMLDialogElement>('#stamp').open)) return stamp.distort(file);
      return stamp.open({ image, file, point });
    }
    if (/\.plash$/i.test(file.name) || (await file.slice(0, SAVE_MAGIC.length).text()) === SAVE_MAGIC) {
      await openState(editor, title, file);
    } else {
      checkFileSize(file.size);
      editor.open(newWork(title, await readSceneFile(await readText(file), readColor)));
    }
    for (const dialog of document.querySelectorAll<HTMLDialogElement>('.modal[open]')) dialog.close();
    showHint(`Opened ${file.name}`);
  } catch (error) {
    showNotice(`${file.name.slice(0, 80)} could not be opened`, error);
  }
}

/** Whether the file that is being chosen was asked for as a photo to distort. */
let wantsPhoto = false;

/** `accept` narrows the choice. Phones grey out an ending that they do not know, so a save cannot be asked for by it. */
export function chooseFile(accept = '', isPhoto = false): void {
  wantsPhoto = isPhoto;
  Object.assign(find<HTMLInputElement>('#file'), { accept }).click();
}

/** Takes files that are chosen, dropped or pasted. */
export function connectFiles(takers: Takers): void {
  const take = (files: FileList | null | undefined, arrival: Arrival = {}): void => {
    if (files?.[0]) void openFile(takers, files[0], arrival);
  };
  const input = find<HTMLInputElement>('#file');
  input.addEventListener('change', () => {
    take(input.files, { isPhoto: wantsPhoto });
    input.value = '';
  });
  for (const id of ['#stamp-choose', '#gauge-choose']) find(id).addEventListener('click', () => chooseFile('image/*'));
  addEventListener('paste', (event) => take(event.clipboardData?.files));
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
      if (type !== 'drop') return;
      const point = locate(event);
      const isOnPicture = !document.querySelector('.modal[open]') && point.every((at) => at > 0 && at < 1);
      take(event.dataTransfer.files, isOnPicture ? { point } : {});
    });
  }
}
