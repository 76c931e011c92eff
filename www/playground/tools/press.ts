// A press on the picture, and the gesture that a tool makes of it.
import type { Editor } from '../editor.js';
import type { DraftObject } from '../formats/draft.js';
import { gap, type Point } from '../geometry.js';
import type { ToolPresets } from './presets.js';

export interface Gesture {
  /** Called once a frame with the points since the last one, and `straight` while Shift is down. */
  move(points: Point[], dt: number, straight: boolean): void;
  end?(): void;
  /** An object that is shown, and is not in the scene yet. */
  draft?: DraftObject;
}

/** A press, and what it was made with. */
export interface Press {
  editor: Editor;
  point: Point;
  /** The picture on screen, in CSS pixels. */
  box: DOMRect;
  radius: number;
  color: string | undefined;
  presets: ToolPresets;
}

/** CSS pixels by which a press may miss an object, or slip and still be no drag. */
export const SLACK = 10;

export const aspectOf = (box: DOMRect): number => box.width / box.height;
export const isFar = ({ point, box }: Press, to: Point, pixels: number): boolean =>
  gap(point, to, aspectOf(box)) * box.height >= pixels;

/** A gesture that only needs to know where the pointer is. */
export const following = (follow: (last: Point) => void): Gesture => ({
  move: (points) => points.length && follow(points.at(-1) as Point),
});

/** One that shows what it will add, and adds it at the release. Its first point is the press's own. */
export function drafting(draftAt: (last: Point) => DraftObject, finish: (last: Point) => unknown): Gesture {
  let reached: Point;
  const gesture: Gesture = {
    ...following((last) => {
      [reached, gesture.draft] = [last, draftAt(last)];
    }),
    end: () => finish(reached),
  };
  return gesture;
}
