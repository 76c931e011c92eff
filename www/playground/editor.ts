// The work that is on screen, and its history.
//
// Whatever the visitor does is a step: an edit, a pour, a throw, a press on a gate, a reset or another scene. A step keeps
// the moment before it. Undo goes back to that, and then runs the clock on to the present without the step.
import type { Draft } from './formats/draft.js';
import { pictureAspect } from './geometry.js';
import { hideNotice, showNotice } from './messages.js';
import { Mirror, type Moment } from './mirror.js';
import { showPhoto } from './photo.js';
import { showRefusal } from './refusals.js';
import { differsOnlyInLook, engineOf, isFilling, isSame, objectsOf, objectWithId } from './scene.js';
import { holdShape } from './shape.js';
import type { Work } from './work.js';

const HISTORY_LENGTH = 200;
/** Of all the moments together. An edit that has lost its moment is undone in place, and leaves the fluid as it is. */
const MOST_BYTES = 160e6;

/** `open`: another run has begun. `change`: the scene differs, even in mid-gesture. `commit`: the history has moved. */
type Happening = 'open' | 'change' | 'commit';

/** What was there on the other side of a step. */
interface Step {
  work: Work;
  isPoured: boolean;
  moment?: Moment;
  /** An `edit` changed the scene, `fluid` acted on the fluid itself, and `restart` replaced it. */
  kind: 'edit' | 'fluid' | 'restart';
}

export class Editor {
  /** What is on screen. */
  work: Work;
  /** Whether the picture holds fluid that the scene does not account for. */
  isPoured = false;
  /** The step that is being made. */
  #step: Step;
  readonly #mirror = new Mirror();
  readonly #past: Step[] = [];
  readonly #future: Step[] = [];
  readonly #listeners: [Happening, () => void][] = [];

  constructor(work: Work) {
    this.work = work;
    this.#step = this.#nextStep();
    this.on('change', () => {
      holdShape(this.work);
      void showPhoto(this.work);
    });
    this.#mirror.restart(work.scene);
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

  /** Keeps the present moment, since something is about to happen to the fluid. */
  mark(): void {
    this.#step.moment ??= this.#mirror.capture();
  }

  /** Says that the visitor is acting on the fluid itself, which the scene does not show. */
  touch(isPouring = false): void {
    this.mark();
    this.#step.kind = 'fluid';
    this.isPoured ||= isPouring;
  }

  /** Moves on to other work. With a `save`, it goes on from that, in which the scene is `running`. */
  open(work: Work, save?: { bytes: Uint8Array; running: Draft }): void {
    this.#replace(work, Boolean(save));
    this.#tell('open', 'change');
    if (save) this.#mirror.adopt(work.scene, save.running, save.bytes);
    else this.#mirror.restart(work.scene);
    this.commit();
  }

  /** Starts the scene again, with its edits. */
  restart(): void {
    this.#replace(this.work, false);
    this.#mirror.restart(this.scene);
    this.commit();
  }

  /** Shows an edit that is still being made. One that the core refuses is reported, and changes nothing. */
  preview(scene: Draft): boolean {
    if (!differsOnlyInLook(this.scene, scene)) this.mark();
    const isShown = this.#attempt(scene, () => this.#mirror.show(scene, true));
    if (isShown) {
      hideNotice();
      const isFirstDrawn = scene.objects !== this.scene.objects && !this.work.aspect && !engineOf(scene).camera;
      this.work = { ...this.work, scene, ...(isFirstDrawn && { aspect: pictureAspect() }) };
    }
    this.#tell('change');
    return isShown;
  }

  /** Makes everything since the last time one step of the history. */
  commit(): void {
    const step = this.#step;
    if (!this.#attempt(this.scene, () => this.#finishEdit())) {
      this.work = step.work;
      this.#tell('change');
      this.#mirror.show(this.scene);
    }
    this.#step = this.#nextStep();
    if (step.kind === 'edit' && isSame(this.work, step.work)) return;
    if (step.kind === 'edit' && differsOnlyInLook(step.work.scene, this.scene)) step.moment = undefined;
    this.#past.push(step);
    this.#future.length = 0;
    this.#forget();
    this.#tell('commit');
  }

  change(scene: Draft): void {
    if (this.preview(scene)) this.commit();
  }

  /** Changes what lies beside the scene, such as its photo. */
  amend(patch: Partial<Work>): void {
    this.work = { ...this.work, ...patch };
    this.#tell('change');
    this.commit();
  }

  undo(): void {
    this.#travel(this.#past, this.#future);
  }

  redo(): void {
    this.#travel(this.#future, this.#past);
  }

  #nextStep(): Step {
    return { work: this.work, isPoured: this.isPoured, kind: 'edit' };
  }

  #replace(work: Work, isPoured: boolean): void {
    this.commit();
    hideNotice();
    this.mark();
    [this.#step.kind, this.work, this.isPoured] = ['restart', work, isPoured];
  }

  /** The fluid of a pool or a picture moves and goes with it, by going back to before it was poured. That is not done over
   * anything that was done by hand. */
  #finishEdit(): void {
    const altered = objectsOf(this.#step.work.scene).filter(
      (object) => isFilling(object) && !isSame(object, objectWithId(this.scene, object.id)),
    );
    const isBefore = ({ work, kind }: Step): boolean =>
      kind !== 'edit' || !altered.some(({ id }) => objectWithId(work.scene, id));
    const [isAltered, origin] = [this.#step.kind === 'edit' && altered.length > 0, this.#past.findLast(isBefore)];
    if (isAltered && origin?.kind === 'edit' && origin.moment) this.#mirror.rewind(origin.moment, this.scene, true);
    else if (isAltered && !this.isPoured && origin?.kind !== 'fluid') this.#mirror.restart(this.scene, true);
    else this.#mirror.show(this.scene);
  }

  #travel(from: Step[], to: Step[]): void {
    this.commit();
    const step = from.pop();
    if (!step) return;
    const [isSameRun, { scene }] = [step.work.run === this.work.run, step.work];
    to.push({ ...this.#nextStep(), kind: step.kind, moment: step.moment && this.#mirror.capture() });
    [this.work, this.isPoured] = [step.work, step.isPoured];
    this.#step = this.#nextStep();
    hideNotice();
    if (!isSameRun) this.#tell('open');
    this.#tell('change');
    if (step.moment) this.#mirror.rewind(step.moment, scene, from === this.#past && step.kind !== 'restart');
    else if (step.kind === 'restart' || !this.#attempt(scene, () => this.#mirror.show(scene))) {
      this.#mirror.restart(scene);
    }
    this.#tell('commit');
  }

  /** The oldest moments go first. A pour that has lost its moment can no longer be undone, and so stays. */
  #forget(): void {
    let bytes = 0;
    for (const step of this.#past.toReversed()) {
      bytes += step.moment?.bytes ?? 0;
      if (bytes > MOST_BYTES && step !== this.#past.at(-1)) step.moment = undefined;
    }
    const after = (index: number): Work => this.#past[index + 1]?.work ?? this.work;
    const kept = this.#past.filter((step, index) => step.moment || step.work !== after(index));
    this.#past.splice(0, Infinity, ...kept.slice(-HISTORY_LENGTH));
  }

  #attempt(scene: Draft, show: () => void): boolean {
    try {
      show();
      return true;
    } catch (error) {
      if (error instanceof Error) showRefusal(error, scene);
      else showNotice('That could not be done', error);
      return false;
    }
  }

  #tell(...happenings: Happening[]): void {
    for (const happening of happenings) {
      for (const [wanted, listener] of this.#listeners) if (wanted === happening) listener();
    }
  }
}
