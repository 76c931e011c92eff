// Hands presses and keys on the picture to the tools. Plain pouring is left to the element, as on any other page.

import { clamp } from '../../core/clamp.js';
import { find, fluid } from '../dom.js';
import type { Editor } from '../editor.js';
import type { DraftObject } from '../formats/draft.js';
import { gap, type Point, pictureAspect, pictureBox, rounded } from '../geometry.js';
import { hideHint } from '../messages.js';
import { engineOf, isDevice, isFilling, isSame, objectsOf } from '../scene.js';
import { originalOf } from '../work.js';
import { noteCamera } from './camera.js';
import { carry, chosenLoad, GESTURES, grabbed, isOn, resize, workGate } from './gestures.js';
import { figureOf } from './joints.js';
import { handlesOf, showMarkers } from './markers.js';
import { followBodies } from './poses.js';
import type { Gesture, Press } from './press.js';
import { Readings } from './readings.js';
import type { Selection } from './selection.js';
import { TOOLS, type Toolbox } from './toolbox.js';

/** An id that no pointer has. */
const KEYBOARD = -2;
const KEY_STRIDE = 0.02;
/** CSS pixels by which a press may miss a handle. */
const HANDLE_REACH = 14;
const ARROWS: Record<string, Point> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

interface Held {
  gesture: Gesture;
  /** The points that it has yet to be given. */
  points: Point[];
  straight: boolean;
  /** Whether it edits the scene. Only one such runs at a time. */
  edits: boolean;
}

export function locate({ clientX, clientY }: MouseEvent): Point {
  const { x, y } = fluid.toPicture(clientX, clientY);
  return [x, y].map((fraction) => rounded(clamp(fraction, -0.5, 1.5))) as Point;
}

export class Stage {
  readonly #editor: Editor;
  readonly #toolbox: Toolbox;
  readonly #selection: Selection;
  /** The sources that a built-in scene paints with. Their ink shows them, and rings would only spoil the picture. */
  #builtInObjects: readonly DraftObject[] = [];
  readonly #element = find('#stage');
  readonly #ring = find('#ring');
  readonly #held = new Map<number, Held>();
  /** The pointers whose strokes the element makes, and whether its keys have made one. */
  readonly #strokes = new Set<number>();
  readonly #readings: Readings;
  #cursor: Point = [0.5, 0.5];
  #request = 0;
  #lastFrame = 0;

  constructor(editor: Editor, toolbox: Toolbox, selection: Selection) {
    [this.#editor, this.#toolbox, this.#selection] = [editor, toolbox, selection];
    this.#readings = new Readings(editor);
    const stage = this.#element;
    // Captured, to come before the element's own listeners.
    stage.addEventListener('pointerdown', (event) => this.#pointerDown(event), true);
    stage.addEventListener('keydown', (event) => this.#keyDown(event), true);
    stage.addEventListener('pointermove', (event) => this.#pointerMove(event));
    stage.addEventListener('keyup', () => this.#endStroke(KEYBOARD));
    stage.addEventListener('pointerleave', () => {
      this.#ring.hidden = true;
      this.#readings.pointer = undefined;
    });
    // Chromium takes a quick stroke for a fling in spite of `touch-action`, and would swallow the next tap to stop it.
    stage.addEventListener('touchmove', (event) => event.preventDefault(), { passive: false });
    stage.addEventListener('focusout', () => this.#end(KEYBOARD));
    for (const type of ['pointerup', 'pointercancel'] as const) {
      addEventListener(type, (event) => {
        document.body.classList.remove('busy');
        this.#end(event.pointerId);
      });
    }
    const decorate = (): void => this.#decorate();
    toolbox.addEventListener('change', () => {
      if (toolbox.tool !== 'move') selection.select(undefined);
      if (toolbox.tool !== 'probe') this.#readings.pointer = undefined;
      decorate();
    });
    selection.addEventListener('change', decorate);
    followBodies(editor, () => selection.object && decorate());
    fluid.addEventListener('ready', decorate);
    const resized = new ResizeObserver(() => requestAnimationFrame(() => [decorate(), this.#readings.refresh()]));
    for (const part of [stage, fluid]) resized.observe(part);
    editor.on('open', () => {
      this.#held.clear();
      const original = originalOf(editor.work);
      this.#builtInObjects = original && engineOf(original).dye ? objectsOf(original) : [];
    });
  }

  /** Ends every gesture, so that none goes on with an object that is about to be undone. */
  release(): void {
    for (const id of [...this.#held.keys(), ...this.#strokes]) this.#end(id);
  }

  get #isBrush(): boolean {
    return this.#toolbox.tool === 'pour' || this.#toolbox.tool === 'stir';
  }

  /** Whether the element's own brush does all that is asked. */
  get #isPlainPour(): boolean {
    return this.#toolbox.tool === 'pour' && !Object.keys(chosenLoad(this.#press(this.#cursor))).length;
  }

  #press(point: Point): Press {
    const { radius, color, presets } = this.#toolbox;
    return { editor: this.#editor, point, box: pictureBox(), radius, color, presets };
  }

  #isOnHandle({ point, box }: Press): boolean {
    const { object } = this.#selection;
    const handles = object ? handlesOf(object) : [];
    const [first, , opposite] = handles;
    if (!first || !opposite) return false;
    const pixels = (from: Point, to: Point): number => gap(from, to, box.width / box.height) * box.height;
    // The middle of a small object is left for moving it.
    return handles.some((handle) => pixels(handle, point) < Math.min(HANDLE_REACH, pixels(first, opposite) / 3));
  }

  /** Says whether the press was taken from the element. */
  #begin(id: number, point: Point): boolean {
    const [{ tool }, editor, press] = [this.#toolbox, this.#editor, this.#press(point)];
    if (this.#isBrush && isOn('gate', press)) {
      workGate(press);
      editor.commit();
      return true;
    }
    const resized = this.#isOnHandle(press) ? this.#selection.object : undefined;
    // The element picks a body up and throws it, as on any other page.
    const isThrow = this.#isBrush && id !== KEYBOARD && isOn('body', press);
    const object = isThrow ? undefined : (resized ?? grabbed(tool, press));
    if (isThrow || (!object && this.#isPlainPour)) {
      this.#beginStroke(id, !isThrow);
      return false;
    }
    if (!object && this.#isBrush) editor.touch(tool === 'pour');
    const edits = Boolean(object) || !this.#isBrush;
    if (edits && [...this.#held.values()].some((held) => held.edits)) return true;
    if (tool === 'move') this.#selection.select(object);
    const gesture = object ? (resized ? resize : carry)(press, object) : GESTURES[tool](press);
    if (gesture) this.#held.set(id, { gesture, points: [point], straight: false, edits });
    else editor.commit();
    if (tool === 'probe') this.#readings.pointer = point;
    if (!this.#request) this.#frame(performance.now());
    return true;
  }

  #frame(now: number): void {
    const dt = this.#request ? Math.min(Math.max(now - this.#lastFrame, 1) / 1000, 0.1) : 0.001;
    for (const held of this.#held.values()) held.gesture.move(held.points.splice(0), dt, held.straight);
    if (this.#drafts.length) this.#decorate();
    this.#lastFrame = now;
    this.#request = this.#held.size && requestAnimationFrame((next) => this.#frame(next));
  }

  /** With a camera, only the end of a stroke shows whether it was one, or a turn. */
  #beginStroke(id: number, isPouring: boolean): void {
    this.#strokes.add(id);
    if (engineOf(this.#editor.scene).camera) this.#editor.mark();
    else this.#editor.touch(isPouring);
  }

  async #endStroke(id: number): Promise<void> {
    if (!this.#strokes.delete(id) || this.#strokes.size) return;
    const editor = this.#editor;
    if (engineOf(editor.scene).camera && !(await noteCamera(editor))) editor.touch(true);
    if (!this.#held.size && !this.#strokes.size) editor.commit();
  }

  #end(id: number): void {
    void this.#endStroke(id);
    const held = this.#held.get(id);
    if (!held) return;
    this.#held.delete(id);
    held.gesture.move(held.points, 1 / 60, held.straight);
    held.gesture.end?.();
    if (held.edits || !(this.#held.size || this.#strokes.size)) this.#editor.commit();
    this.#decorate();
  }

  #pointerDown(event: PointerEvent): void {
    if (event.button) return;
    hideHint();
    document.body.classList.add('busy');
    // While it is busy, the picture is about to be replaced.
    if (!this.#element.ariaBusy && !this.#begin(event.pointerId, locate(event))) return;
    event.stopPropagation();
    if (event.isTrusted) this.#element.setPointerCapture(event.pointerId);
  }

  #pointerMove(event: PointerEvent): void {
    const held = this.#held.get(event.pointerId);
    const events = event.getCoalescedEvents?.();
    held?.points.push(...(events?.length ? events : [event]).map(locate));
    if (held) held.straight = event.shiftKey;
    if (event.buttons && !held) return;
    this.#cursor = locate(event);
    if (!held) {
      const press = this.#press(this.#cursor);
      const grabs = grabbed(this.#toolbox.tool, press) || (this.#isBrush && isOn('body', press));
      this.#element.classList.toggle('grabs', Boolean(grabs) || this.#toolbox.tool === 'turn');
      this.#element.classList.toggle('resizes', this.#isOnHandle(press));
    }
    this.#ring.hidden = !('radius' in TOOLS[this.#toolbox.tool]);
    this.#aim();
  }

  /** Arrows move the tool, and Enter puts it down and lifts it. */
  #keyDown(event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    const isCameraKey = engineOf(this.#editor.scene).camera && ['+', '=', '-'].includes(event.key);
    if (this.#isPlainPour && (arrow || isCameraKey || event.key === 'Enter')) this.#beginStroke(KEYBOARD, true);
    if (this.#isPlainPour || event.ctrlKey || event.metaKey || event.altKey || !(arrow || event.key === 'Enter'))
      return;
    event.preventDefault();
    event.stopPropagation();
    const held = this.#held.get(KEYBOARD);
    if (arrow) {
      const box = pictureBox();
      const strides = [(KEY_STRIDE * box.height) / box.width, KEY_STRIDE];
      this.#cursor = this.#cursor.map((at, axis) =>
        rounded(clamp(at + (arrow[axis] ?? 0) * (strides[axis] ?? 0), 0, 1)),
      ) as Point;
      held?.points.push(this.#cursor);
    } else if (event.repeat) return;
    else if (held) this.#end(KEYBOARD);
    else this.#begin(KEYBOARD, this.#cursor);
    this.#ring.hidden = false;
    this.#aim();
  }

  #aim(): void {
    if (this.#toolbox.tool === 'probe') this.#readings.pointer = this.#cursor;
    this.#placeRing();
  }

  #placeRing(): void {
    if (this.#ring.hidden) return;
    const [box, stage] = [pictureBox(), this.#element.getBoundingClientRect()];
    const side = `${2 * this.#toolbox.radius * box.height}px`;
    const [left, top] = [box.x - stage.x + this.#cursor[0] * box.width, box.y - stage.y + this.#cursor[1] * box.height];
    Object.assign(this.#ring.style, { left: `${left}px`, top: `${top}px`, width: side, height: side });
  }

  get #drafts(): DraftObject[] {
    return [...this.#held.values()].flatMap(({ gesture }) => gesture.draft ?? []);
  }

  #decorate(): void {
    const { scene } = this.#editor;
    const isBuiltInSource = (object: DraftObject): boolean =>
      this.#isBrush && object.type === 'source' && this.#builtInObjects.some((other) => isSame(other, object));
    // Where a pool began matters only to the tools that can take it.
    const isInReach = (object: DraftObject): boolean =>
      isFilling(object) && (this.#toolbox.tool === 'move' || (this.#toolbox.tool === 'erase' && 'data' in object));
    const objects = engineOf(scene).camera ? [] : objectsOf(scene);
    const marked = objects.filter(
      (object) => (isDevice(object) && !isBuiltInSource(object)) || object.type === 'sensor' || isInReach(object),
    );
    const { object } = this.#selection;
    showMarkers([...marked, ...this.#drafts], object && figureOf(scene, object, pictureAspect()));
    this.#element.classList.toggle('playing', this.#isBrush);
    this.#placeRing();
  }
}
