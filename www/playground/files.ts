// Takes the files that are chosen, dropped or pasted, and saves a scene as one.

import { hexColor } from '../core/color.js';
import { readText } from '../core/text.js';
import { canvasOf, download, find, pixelsOf } from './dom.js';
import type { Editor } from './editor.js';
import { checkFileSize, readSceneFile, writeScene } from './formats/scene-file.js';
import type { Point } from './geometry.js';
import type { Makers } from './makers/index.js';
import { hideNotice, showHint, showNotice } from './messages.js';
import type { Stamp } from './panels/stamp.js';
import { hasPhoto } from './photo.js';
import { decodePicture, isSvg } from './pictures.js';
import { portable } from './portable.js';
import { openState } from './states.js';
import { locate } from './tools/stage.js';
import { fileName, newWork } from './work.js';

const SAVE_MAGIC = 'PLASH';

/** Those who can take a file. */
interface Takers {
  editor: Editor;
  stamp: Stamp;
  makers: Makers;
}

/** How a file came: dropped on a point of the picture, or chosen as a photo. */
interface Arrival {
  point?: Point;
  isPhoto?: boolean;
}

export async function saveScene({ work }: Editor): Promise<void> {
  download(fileName(work, 'json'), writeScene((await portable(work)).scene), 'application/json');
  if (work.photo) showNotice('A scene file holds no photo. To keep yours, save the running state, or share a link');
}

/** The element takes any CSS colour, so a scene that was written for it may hold one. */
function readColor(css: string): string | undefined {
  if (!CSS.supports('color', css) || /var\(|currentcolor|inherit|initial|unset|revert/.test(css)) return undefined;
  const context = canvasOf(1, 1);
  Object.assign(context, { fillStyle: css }).fillRect(0, 0, 1, 1);
  return hexColor(pixelsOf(context).data);
}

/** By what it holds, since a name may say anything. */
async function kindOf(file: File): Promise<'state' | 'scene' | 'picture' | 'other'> {
  const start = new Uint8Array(await file.slice(0, 512).arrayBuffer());
  if (/\.plash$/i.test(file.name) || String.fromCharCode(...start).startsWith(SAVE_MAGIC)) return 'state';
  if (file.type.startsWith('image/') || (await isSvg(file))) return 'picture';
  // Text in UTF-16 has zeros, and no other control characters.
  const isText = start.every((byte) => byte === 0 || byte > 31 || (byte > 8 && byte < 14));
  return isText && !(start.length && start.every((byte) => !byte)) ? 'scene' : 'other';
}

async function openPicture({ editor, stamp, makers }: Takers, file: File, { point, isPhoto }: Arrival): Promise<void> {
  checkFileSize(file.size);
  if (await makers.take(file)) return;
  if (isPhoto || (hasPhoto(editor.work) && !find<HTMLDialogElement>('#stamp').open)) return stamp.distort(file);
  stamp.open({ image: await decodePicture(file), file, point });
}

async function openFile(takers: Takers, file: File, arrival: Arrival): Promise<void> {
  const title = file.name.replace(/\.[^.]*$/, '').slice(0, 60) || 'Scene';
  hideNotice();
  try {
    if (!file.size) throw new TypeError('it is empty');
    const kind = await kindOf(file);
    if (kind === 'picture' || arrival.isPhoto || takers.makers.wantsPicture) {
      return await openPicture(takers, file, arrival);
    }
    if (kind === 'other') {
      return await openPicture(takers, file, arrival).catch((cause) => {
        throw new TypeError('it is not a scene, a saved state or a picture', { cause });
      });
    }
    if (kind === 'state') await openState(takers.editor, title, file);
    else {
      checkFileSize(file.size);
      takers.editor.open(newWork(title, await readSceneFile(await readText(file), readColor)));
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

export function connectFiles(takers: Takers): void {
  const take = (files: FileList | null | undefined, arrival: Arrival = {}): void => {
    if (files?.[0]) void openFile(takers, files[0], arrival);
  };
  const input = find<HTMLInputElement>('#file');
  input.addEventListener('change', () => {
    take(input.files, { isPhoto: wantsPhoto });
    [input.value, wantsPhoto] = ['', false];
  });
  addEventListener('click', ({ target }) => (target as Element).closest?.('[data-choose]') && chooseFile('image/*'));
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
