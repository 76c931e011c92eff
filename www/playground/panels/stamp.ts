// Adds typed text or a picture to the scene, as walls, as fluid or as a body, or opens a photo to distort.

import { choices, dot } from '../choices.js';
import { field, find, fluid } from '../dom.js';
import type { Editor } from '../editor.js';
import { withObject } from '../edits.js';
import type { DraftObject } from '../formats/draft.js';
import { asRuns } from '../formats/runs.js';
import { coverageOf } from '../formats/silhouette.js';
import { type Point, pictureBox, rounded } from '../geometry.js';
import { showNotice } from '../messages.js';
import { hasPhoto } from '../photo.js';
import { keepPhoto } from '../photo-store.js';
import { decodePhoto } from '../pictures.js';
import { engineOf, isWater } from '../scene.js';
import { DENSITIES, materialChoices, USUAL_PRESETS } from '../tools/presets.js';
import { SWATCHES, type Toolbox } from '../tools/toolbox.js';
import { builtInWork, emptyWork } from '../work.js';
import { closeDialog, openDialog } from './dialogs.js';
import { drawText } from './lettering.js';

/** How fast stirred ink returns to its picture, per second. */
const RESTORE = 1.2;
const WALL_GREY = [201, 210, 227];
/** In hundredths of the picture: the size that something starts at in the middle, and where it is dropped or floats. */
const [LARGE, SMALL] = ['70', '35'];
const PHOTO_SCENE = 'distort';

export interface Picture {
  image: ImageData;
  file: File;
  /** Where it was dropped, if it was. */
  point?: Point;
}

export class Stamp {
  readonly #editor: Editor;
  readonly #toolbox: Toolbox;
  readonly #form = find<HTMLFormElement>('#stamp-form');
  #picture: Picture | undefined;
  /** What the dialog's own rows of choices say. */
  #chosen: { material: string; density: number; color?: string } = USUAL_PRESETS;

  constructor(editor: Editor, toolbox: Toolbox) {
    [this.#editor, this.#toolbox] = [editor, toolbox];
    this.#form.addEventListener('input', ({ target }) => {
      if (target === this.#field('words')) this.#picture = undefined;
      if ((target as HTMLInputElement).value === 'body') this.#field('size').value = SMALL;
      this.#show();
    });
    this.#form.addEventListener('submit', (event) => {
      event.preventDefault();
      this.#add().catch((error) => showNotice('That could not be added', error));
    });
  }

  /** Opens the dialog for that picture, or for text. */
  open(picture?: Picture): void {
    this.#picture = picture;
    if (picture?.file.type === 'image/jpeg') this.#field('kind').value = 'photo';
    this.#offerChoices();
    this.#field('words').value = '';
    this.#field('invert').checked = false;
    openDialog('stamp');
    this.#show();
    this.#field('size').value = picture?.point || this.#kind === 'body' ? SMALL : LARGE;
    (picture ? find('#stamp-add') : this.#field('words')).focus();
  }

  /** Opens a photo to distort. A scene that shows a photo already only changes it. */
  async distort(file: File): Promise<void> {
    const photo = await keepPhoto(await decodePhoto(file));
    if (hasPhoto(this.#editor.work)) this.#editor.amend({ photo });
    else this.#editor.open({ ...builtInWork(PHOTO_SCENE), photo });
  }

  #offerChoices(): void {
    this.#chosen = USUAL_PRESETS;
    const choose = (patch: object): void => {
      this.#chosen = { ...this.#chosen, ...patch };
      this.#show();
    };
    const swatches = Object.entries(SWATCHES).map(([name, color]): [string, string, Element] => [
      color,
      name,
      dot(color),
    ]);
    const rows = {
      material: choices(
        'Material',
        materialChoices(this.#editor.scene),
        'water',
        (material) => choose({ material }),
        'segments',
      ),
      weight: choices('Weight', DENSITIES, USUAL_PRESETS.density, (density) => choose({ density }), 'segments'),
      color: choices('Colour', [['', 'Usual'], ...swatches], '', (color) => choose({ color }), 'segments swatches'),
    };
    for (const [name, row] of Object.entries(rows)) find(`#stamp-${name}`).replaceChildren(row);
  }

  #field(name: string): HTMLInputElement {
    return field(this.#form, name);
  }

  get #isWater(): boolean {
    return isWater(engineOf(this.#editor.scene));
  }

  get #kind(): string {
    return this.#field('kind').value;
  }

  /** Whether only its outline counts, and not its colours. */
  get #isMask(): boolean {
    return this.#kind === 'fluid' ? this.#isWater : this.#kind !== 'photo';
  }

  get #image(): ImageData | undefined {
    const [{ color }, { palette }] = [this.#chosen, this.#toolbox];
    const words = this.#field('words').value.trim();
    return this.#picture?.image ?? (words ? drawText(words, color ? [color] : palette) : undefined);
  }

  #coverage(image: ImageData): Uint8Array {
    return coverageOf(image, this.#field('invert').checked);
  }

  #show(): void {
    let image = this.#image;
    const engine = engineOf(this.#editor.scene);
    const offered = {
      fluid: !engine.surface,
      body: engine.objects.includes('body') && !engine.camera,
      photo: Boolean(this.#picture),
    };
    for (const [kind, isOffered] of Object.entries(offered)) {
      find(`#stamp-${kind}`).hidden = !isOffered;
      if (!isOffered && this.#kind === kind) this.#field('kind').value = 'walls';
    }
    const isPhoto = this.#kind === 'photo';
    find('#stamp-size').hidden = isPhoto;
    find('#stamp-material').hidden = !(engine.materials && this.#kind === 'fluid');
    find('#stamp-weight').hidden = this.#kind !== 'body';
    find('#stamp-color').hidden = Boolean(this.#picture) && !this.#isMask;
    find('#stamp-note').textContent =
      engine.walls || isPhoto
        ? ''
        : 'This scene cannot hold text or pictures, so they go into a new one. Undo or Back returns to this one.';
    find('#stamp-add').textContent = isPhoto ? 'Distort it' : engine.walls ? 'Add' : 'Add to a new scene';
    find('#stamp-fluid span').textContent = this.#isWater ? (engine.materials ? 'As liquid' : 'As water') : 'As ink';
    find('#stamp-invert').hidden = !this.#isMask;
    find('#stamp-restore').hidden = this.#isMask || isPhoto;
    find<HTMLButtonElement>('#stamp-add').disabled = !image;
    if (image && this.#isMask) {
      const coverage = this.#coverage(image);
      image = new ImageData(image.width, image.height);
      for (const [pixel, cover] of coverage.entries()) image.data.set([...WALL_GREY, cover], 4 * pixel);
    }
    const canvas = find<HTMLCanvasElement>('#stamp-preview');
    [canvas.width, canvas.height] = [image?.width ?? 1, image?.height ?? 1];
    if (image) canvas.getContext('2d')?.putImageData(image, 0, 0);
  }

  /** The object, where it was dropped or else in the middle, and in its own proportions. */
  #object(image: ImageData): DraftObject {
    const box = pictureBox();
    const { width: columns, height: rows } = image;
    const scale = (Math.min(box.width / columns, box.height / rows) * this.#field('size').valueAsNumber) / 100;
    const [across, down] = [(columns * scale) / box.width / 2, (rows * scale) / box.height / 2];
    const [x, y] = this.#picture?.point ?? [0.5, this.#kind === 'body' ? Math.max(down, 0.25) : 0.5];
    const [left, top, right, bottom] = [x - across, y - down, x + across, y + down].map(rounded);
    const place = { left, top, right, bottom, columns, rows };
    if (!this.#isMask) {
      return {
        type: 'picture',
        ...place,
        restore: this.#field('restore').checked ? RESTORE : 0,
        data: asRuns(image.data, 4),
      };
    }
    const { color, material, density } = this.#chosen;
    const type = this.#kind === 'walls' ? 'wall' : this.#kind === 'body' ? 'body' : 'pool';
    const isOtherMaterial = type === 'pool' && engineOf(this.#editor.scene).materials && material !== 'water';
    return {
      type,
      ...(type === 'body' && { density }),
      ...(isOtherMaterial && { material }),
      shape: 'mask',
      ...place,
      ...(color && { color }),
      data: asRuns(this.#coverage(image), 1),
    };
  }

  async #add(): Promise<void> {
    const image = this.#image;
    if (!image) return;
    closeDialog('stamp');
    if (this.#picture && this.#kind === 'photo') return this.distort(this.#picture.file);
    if (!engineOf(this.#editor.scene).walls) this.#editor.open(emptyWork('ink', 1));
    await fluid.ready;
    this.#editor.change(withObject(this.#editor.scene, this.#object(image)));
  }
}
