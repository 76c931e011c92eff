// Makes the element show a scene, and keeps as much of its fluid as is true to that scene.

import { difference, objectEdits } from './changes.js';
import { fluid } from './dom.js';
import { asScene, type Draft, type DraftObject } from './formats/draft.js';
import { isSameShape, pictureAspect } from './geometry.js';
import { showNotice } from './messages.js';
import { isFilling, isSame, objectsOf, objectWithId } from './work.js';

/** Each takes a few megabytes. Going back further starts the scene again, which is as true but loses hand-poured fluid. */
const MOST_MOMENTS = 12;

/** The whole state, just before something that brings fluid was added. Nothing else can tell that fluid from the rest. */
interface Moment {
  scene: Draft;
  aspect: number;
  save: Promise<Uint8Array | undefined>;
}

/** `draft`: a gesture is still going on. `undo`: even what a new tap has poured is to go. */
export type Change = 'draft' | 'final' | 'undo';

const isTap = ({ type }: DraftObject): boolean => type === 'source';

export class Mirror {
  #shown!: Draft;
  #moments: Moment[] = [];
  /** The ids that the running simulation does not know its objects by. */
  #unknown = new Set<string | undefined>();
  /** While a moment loads: what to show after it. */
  #next: { scene: Draft; change: Change } | undefined;

  /** Starts a scene afresh. */
  restart(scene: Draft): void {
    this.adopt(scene, scene);
    fluid.scene = asScene(scene);
    fluid.reset();
  }

  /** Notes that the element runs `scene` already, as `running`, whose objects may lack ids. */
  adopt(scene: Draft, running: Draft): void {
    [this.#shown, this.#moments, this.#next] = [scene, [], undefined];
    this.#unknown = new Set(objectsOf(scene).flatMap(({ id }) => (objectWithId(running, id) ? [] : [id])));
  }

  /** Throws what the core refuses, and then shows what it did before. */
  show(scene: Draft, change: Change): void {
    if (this.#next) {
      Object.assign(this.#next, { scene, change });
      return;
    }
    if (scene === this.#shown) return;
    const now = new Map(objectsOf(scene).map((object) => [object.id, object]));
    const altered = objectsOf(this.#shown).filter((object) => !isSame(object, now.get(object.id)));
    const isBound = altered.some((object) => isFilling(object) || this.#unknown.has(object.id));
    if (isBound && change === 'draft') return;
    const spent = altered.filter(
      (object) => isFilling(object) || (change === 'undo' && isTap(object) && !now.has(object.id)),
    );
    const index = this.#moments.findLastIndex((moment) => !spent.some(({ id }) => objectWithId(moment.scene, id)));
    const moment = spent.length ? this.#moments[index] : undefined;
    if (moment && isSameShape(moment.aspect, pictureAspect())) {
      this.#moments.length = index;
      void this.#rewind(moment, { scene, change });
    } else if (isBound) this.restart(scene);
    else this.#send(scene);
  }

  async #rewind(moment: Moment, next: { scene: Draft; change: Change }): Promise<void> {
    this.#next = next;
    try {
      const save = await moment.save;
      if (this.#next !== next) return;
      if (!save) return this.restart(next.scene);
      await fluid.load(save);
      if (this.#next !== next) return;
      [this.#shown, this.#next] = [moment.scene, undefined];
      this.show(next.scene, next.change);
    } catch (error) {
      showNotice('The fluid could not be put back, so the scene has started again', error);
      this.restart(next.scene);
    }
  }

  #send(scene: Draft): void {
    const shown = this.#shown;
    const edits = objectEdits(shown, scene);
    const brings = (object: DraftObject | undefined): boolean =>
      Boolean(object && (isFilling(object) || isTap(object)));
    if (edits.some(([id]) => !objectWithId(shown, id) && brings(objectWithId(scene, id)))) {
      const moment = { scene: shown, aspect: pictureAspect(), save: fluid.save().catch(() => undefined) };
      this.#moments = [...this.#moments, moment].slice(-MOST_MOMENTS);
    }
    const options = difference(shown.options ?? {}, scene.options ?? {});
    let sent = 0;
    try {
      for (const [id, patch] of edits) {
        fluid.edit(id, patch);
        sent++;
      }
      if (Object.keys(options).length) fluid.configure(options);
    } catch (error) {
      // Half an edit is a scene that nobody asked for.
      if (sent) this.restart(shown);
      throw error;
    }
    this.#shown = scene;
  }
}
