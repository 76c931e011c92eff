// Moves one element of the page by `translate` and `rotate`, on top of whatever its own styles say.
import { centreOf, type Point, project } from '../../page/projection.js';
import type { PageTools } from '../feature.js';

/** In CSS pixels: the step by which `translate` is tried out. */
const STEP = 100;
/** The poses that tell what the two properties do to an element: x, y and degrees. The last leaves it at home. */
const TRIALS = [
  [STEP, 0, 0],
  [0, STEP, 0],
  [0, 0, 180],
  [0, 0, 0],
] as const;

const taken = new WeakSet<Element>();

export class Mover {
  readonly #element: Element;
  readonly #holdStyle: typeof PageTools.holdStyle;
  /** An animation starts no transition, and a framework that renders the element again does not undo it. */
  #animation: Animation | undefined;
  /** In the picture: the point that it turns about, and from a way there to a `translate`. */
  #pivot: Point = { x: 0, y: 0 };
  #toTranslation = new DOMMatrix();

  /** Whether some fluid already moves it. */
  static has(element: Element): boolean {
    return taken.has(element);
  }

  /** Learns what moving each of them does, and leaves them at home. Together, they cost four layouts at most. */
  static calibrate(movers: Mover[], locate: (element: Element) => Point): void {
    // Made anew, so that each adds to whatever animation the page has begun since.
    for (const mover of movers) mover.#animation?.cancel();
    const trials = TRIALS.map(([x, y, angle]) => {
      for (const mover of movers) mover.#pose(x, y, angle);
      return movers.map((mover) => locate(mover.#element));
    });
    for (const [index, mover] of movers.entries()) {
      const [right, below, turned, home] = trials.map((places) => places[index]) as [Point, Point, Point, Point];
      const axes = [right, below].flatMap(({ x, y }) => [(x - home.x) / STEP, (y - home.y) / STEP]);
      mover.#toTranslation = new DOMMatrix([...axes, 0, 0]).inverse();
      mover.#pivot = centreOf({ ...home, width: turned.x - home.x, height: turned.y - home.y });
    }
  }

  constructor(element: Element, holdStyle: typeof PageTools.holdStyle) {
    [this.#element, this.#holdStyle] = [element, holdStyle];
    taken.add(element);
  }

  /** Brings the point of the picture that it has at `from` when at home to `to`, turned clockwise about that. */
  move(from: Point, to: Point, angle: number): void {
    const [pivot, { a, b, c, d }] = [this.#pivot, this.#toTranslation];
    const arm = project(new DOMMatrix().rotate(angle), { x: from.x - pivot.x, y: from.y - pivot.y });
    const { x, y } = project(this.#toTranslation, { x: to.x - pivot.x - arm.x, y: to.y - pivot.y - arm.y });
    // In a mirror, clockwise is the other way.
    if (Number.isFinite(x + y)) this.#pose(x, y, angle * Math.sign(a * d - b * c));
  }

  putBack(): void {
    taken.delete(this.#element);
    this.#animation?.cancel();
  }

  #pose(x: number, y: number, angle: number): void {
    const pose = { translate: `${x}px ${y}px`, rotate: `${angle}deg` };
    // The page, too, may have cancelled it.
    if (this.#animation?.playState === 'finished')
      (this.#animation.effect as KeyframeEffect).setKeyframes([pose, pose]);
    else this.#animation = this.#holdStyle(this.#element, pose, 'add');
  }
}
