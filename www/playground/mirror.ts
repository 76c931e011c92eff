// Makes the element show a scene, and takes it back to an earlier moment.

import { difference, objectEdits } from './changes.js';
import { withCopy } from './copies.js';
import { find, fluid } from './dom.js';
import { asScene, type Draft, type DraftObject } from './formats/draft.js';
import { boundsOf, isSameShape } from './geometry.js';
import { showNotice } from './messages.js';
import { engineOf, isFilling, isSame, isSized, isSolid, isWater, objectsOf, objectWithId } from './scene.js';

/** In simulated seconds: the most that is caught up with in water, and in ink, which soon forgets. */
const [LONGEST_CATCH_UP, INK_MEMORY] = [120, 3];
/** Seconds that are stepped between two pictures meanwhile. */
const STRIDE = 0.25;

/** What the element runs. */
interface Running {
  scene: Draft;
  /** The ids that the simulation does not know its objects by. */
  unknown: ReadonlySet<string | undefined>;
}

/** The whole state at one time. */
export interface Moment {
  state: Promise<(Running & { save: Uint8Array; aspect: number }) | undefined>;
  /** Known once the state has come. */
  bytes: number;
}

const isRunningTap = ({ type, on }: DraftObject): boolean => type === 'source' && on !== false;

/** Whether a wall is being put elsewhere in water that stands still. */
function isCarried(wall: DraftObject, scene: Draft): boolean {
  const now = objectWithId(scene, wall.id);
  if (!(now && fluid.paused && isWater(engineOf(scene)) && isSolid(wall) && wall.shape === now.shape)) return false;
  const [from, to] = [boundsOf(wall, 1), boundsOf(now, 1)];
  const [across, down] = [to.left - from.left, to.top - from.top];
  return Math.hypot(to.right - from.right - across, to.bottom - from.bottom - down) < 1e-3 && Boolean(across || down);
}

const refitted = (save: Uint8Array, width: number, height: number): Promise<Uint8Array> =>
  withCopy(save, (copy) => {
    copy.resize(width, height);
    return copy.save();
  });

export class Mirror {
  #running!: Running;
  /** While a state loads, whatever else is asked waits for it, in order. */
  #queue: Promise<void> | undefined;
  /** The time that the clock is being run on to. */
  #goal = 0;

  /** Starts a scene afresh. If it `catchesUp`, its taps pour again what they had poured. */
  restart(scene: Draft, catchesUp = false): void {
    this.#inTurn(() => {
      const present = catchesUp && this.#present();
      if (!present) return this.#start(scene);
      return present.then((time) => {
        this.#start(scene);
        return this.#catchUp(time);
      });
    });
  }

  /** Goes on from a save of `scene`, in which that is `running`, whose objects may lack ids. */
  adopt(scene: Draft, running: Draft, save: Uint8Array): void {
    const unknown = new Set(objectsOf(scene).flatMap(({ id }) => (objectWithId(running, id) ? [] : [id])));
    this.#inTurn(() => this.#load({ scene, unknown }, save, Number(running.width) / Number(running.height)));
  }

  capture(): Moment {
    const moment: Moment = { bytes: 0, state: Promise.resolve(undefined) };
    moment.state = new Promise((resolve) => {
      this.#inTurn(() => {
        const running = this.#running;
        const keep = ([save, { width, height }]: [Uint8Array, { width: number; height: number }]): void => {
          moment.bytes = save.length;
          resolve({ ...running, save, aspect: width / height });
        };
        Promise.all([fluid.save(), fluid.stats()]).then(keep, () => resolve(undefined));
      });
    });
    return moment;
  }

  /** Goes back to a moment, and edits its scene into this one. */
  rewind(moment: Moment, scene: Draft, catchesUp: boolean): void {
    this.#inTurn(async () => {
      // This also waits for any moment that is still being taken.
      const [state, present] = await Promise.all([moment.state, this.#present()]);
      if (!state) throw new Error('the earlier state was not kept');
      await this.#load(state, state.save, state.aspect);
      this.#send(scene);
      if (catchesUp) await this.#catchUp(present);
    }, scene);
  }

  /** Throws what the core refuses, and then shows what it did before. A `draft` is of a gesture that is still going on. */
  show(scene: Draft, isDraft = false): void {
    this.#inTurn(() => {
      const { scene: shown, unknown } = this.#running;
      if (scene === shown) return;
      const altered = objectsOf(shown).filter((object) => !isSame(object, objectWithId(scene, object.id)));
      const isUnknown = altered.some(({ id }) => unknown.has(id));
      // A pool pours at each edit. While paused, a wall goes in one move, in which it can take its water along.
      const waits = isUnknown || altered.some((object) => isFilling(object) || isCarried(object, scene));
      if (waits && isDraft) return;
      if (isUnknown) this.#start(scene);
      else this.#send(scene);
    }, scene);
  }

  /** `fallback` is what to start if a task that had to wait fails. */
  #inTurn(task: () => Promise<void> | void, fallback?: Draft): void {
    const pending = this.#queue ? this.#queue.then(task) : task();
    if (!pending) return;
    const queue = pending.catch((error: unknown) => {
      showNotice('The fluid could not be put back, so the scene has started again', error);
      this.#start(fallback ?? this.#running.scene);
    });
    this.#queue = queue;
    find('#stage').ariaBusy = 'true';
    void queue.then(() => {
      if (this.#queue !== queue) return;
      this.#queue = undefined;
      find('#stage').ariaBusy = null;
    });
  }

  /** Of the clock, or of where that is being run on to. */
  async #present(): Promise<number> {
    const goal = this.#goal;
    return Math.max(goal, (await fluid.stats().catch(() => undefined))?.time ?? 0);
  }

  async #load({ scene, unknown }: Running, save: Uint8Array, aspect: number): Promise<void> {
    const [last, { engine }, isFixed] = [this.#running.scene, scene, isSized(scene)];
    // The element lets a save take its shape only if that follows a scene of its engine which did.
    if (isSized(last) !== isFixed || (!isFixed && last.engine !== engine)) {
      this.#start({ engine, ...(isFixed && { width: 16, height: 16 }) });
    }
    [this.#running, this.#goal] = [{ scene, unknown }, 0];
    if (isFixed) return fluid.load(save);
    // Asking for a picture makes the element take up its box.
    const { width, height } = await fluid.toBlob('image/jpeg', 0).then(() => fluid.stats());
    await fluid.load(isSameShape(aspect, width / height) ? save : await refitted(save, width, height));
  }

  #start(scene: Draft): void {
    [this.#running, this.#goal] = [{ scene, unknown: new Set() }, 0];
    fluid.scene = asScene(scene);
    fluid.reset();
  }

  /** Only a tap brings fluid as time goes by. The visitor watches it hurry, and may go on working meanwhile. */
  async #catchUp(present: number): Promise<void> {
    const { scene } = this.#running;
    if (engineOf(scene).surface || !objectsOf(scene).some(isRunningTap)) return;
    let { time } = await fluid.stats();
    const goal = Math.min(present, time + (engineOf(scene).dye ? INK_MEMORY : LONGEST_CATCH_UP));
    const speed = scene.options?.speed ?? 1;
    this.#goal = goal;
    const hurry = async (): Promise<void> => {
      while (this.#goal === goal && goal - time > 1e-3 && speed > 0) {
        fluid.step(Math.min(STRIDE, goal - time) / Math.max(speed, STRIDE / 10));
        const before = time;
        ({ time } = await fluid.stats());
        if (time <= before) break;
        await new Promise(requestAnimationFrame);
      }
      if (this.#goal === goal) this.#goal = 0;
    };
    hurry().catch(() => {});
  }

  #send(scene: Draft): void {
    const shown = this.#running.scene;
    const options = difference(shown.options ?? {}, scene.options ?? {});
    const sent: string[] = [];
    try {
      for (const [id, patch] of objectEdits(shown, scene)) {
        const wall = objectWithId(shown, id);
        const carries = patch && wall && engineOf(scene).materials && !wall.carries && isCarried(wall, scene);
        fluid.edit(id, carries ? { ...patch, carries } : patch);
        if (carries) fluid.edit(id, { carries: null });
        sent.push(id);
      }
      if (Object.keys(options).length) fluid.configure(options);
    } catch (error) {
      // Half an edit is a scene that nobody asked for.
      const isSent = ({ id }: { id?: string }): boolean => sent.includes(`${id}`);
      const objects = [...objectsOf(shown).filter((each) => !isSent(each)), ...objectsOf(scene).filter(isSent)];
      for (const [id, patch] of objectEdits({ ...shown, objects }, shown)) fluid.edit(id, patch);
      throw error;
    }
    this.#running = { ...this.#running, scene };
  }
}
