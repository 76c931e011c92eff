// The work that is on screen, and the history of its edits.
import type { Draft } from './formats/draft.js';
import { pictureAspect } from './geometry.js';
import { hideNotice, showNotice } from './messages.js';
import { type Change, Mirror } from './mirror.js';
import { showPhoto } from './photo.js';
import { isSame, type Work } from './work.js';

const HISTORY_LENGTH = 200;

/** `open`: another run has begun. `change`: the scene differs, even in mid-gesture. `commit`: the history has moved. */
type Happening = 'open' | 'change' | 'commit';

export class Editor {
  /** What is on screen. */
  work: Work;
  /** Whether the picture holds fluid that the scene does not account for. */
  isPoured = false;
  /** What was on screen before the present gesture. */
  #settled: Work;
  readonly #mirror = new Mirror();
  readonly #past: Work[] = [];
  readonly #future: Work[] = [];
  readonly #listeners: [Happening, () => void][] = [];

  constructor(work: Work) {
    this.work = this.#settled = work;
    this.restart();
    this.on('change', () => showPhoto(this.work));
  }

  get scene(): Draft {
    return this.work.scene;
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  /** Calls `listener` now, and whenever that happens. */
  on(happening: Happening, listener: () => void): void {
    this.#listeners.push([happening, listener]);
    listener();
  }

  /** Moves on to other work, as a step that can be undone. `running` is its scene, if the element has loaded it already. */
  open(work: Work, running?: Draft): void {
    this.commit();
    hideNotice();
    this.work = work;
    if (running) {
      this.#mirror.adopt(work.scene, running);
      this.isPoured = true;
    } else this.restart();
    this.#tell('open', 'change');
    this.commit();
  }

  /** Shows an edit that is still being made. One that the core refuses is reported, and changes nothing. */
  preview(scene: Draft): boolean {
    const isShown = this.#show(scene, 'draft');
    if (isShown) {
      hideNotice();
      const isDrawn = scene.objects !== this.scene.objects;
      this.work = { ...this.work, scene, ...(isDrawn && { aspect: pictureAspect() }) };
    }
    this.#tell('change');
    return isShown;
  }

  /** Makes everything previewed since the last time one step of the history. */
  commit(): void {
    if (!this.#show(this.scene, 'final')) {
      this.work = this.#settled;
      this.restart();
      this.#tell('change');
    }
    if (isSame(this.work, this.#settled)) return;
    if (this.#past.push(this.#settled) > HISTORY_LENGTH) this.#past.shift();
    this.#future.length = 0;
    this.#settled = this.work;
    this.#tell('commit');
  }

  change(scene: Draft): void {
    if (this.preview(scene)) this.commit();
  }

  undo(): void {
    this.#travel(this.#past, this.#future, 'undo');
  }

  redo(): void {
    this.#travel(this.#future, this.#past, 'final');
  }

  /** Starts the scene again, with its edits. */
  restart(): void {
    this.isPoured = false;
    void showPhoto(this.work);
    this.#mirror.restart(this.scene);
  }

  #travel(from: Work[], to: Work[], change: Change): void {
    this.commit();
    const work = from.pop();
    if (!work) return;
    const isEdit = work.run === this.work.run;
    to.push(this.work);
    this.work = this.#settled = work;
    if (!isEdit || !this.#show(work.scene, change)) this.restart();
    hideNotice();
    if (!isEdit) this.#tell('open');
    this.#tell('change', 'commit');
  }

  #show(scene: Draft, change: Change): boolean {
    try {
      this.#mirror.show(scene, change);
      return true;
    } catch (error) {
      showNotice('That could not be done', error);
      return false;
    }
  }

  #tell(...happenings: Happening[]): void {
    for (const happening of happenings) {
      for (const [wanted, listener] of this.#listeners) if (wanted === happening) listener();
    }
  }
}
