// Turns the paths of pointers into splats.

import type { Hit } from '../../core/mouse-joints.js';
import type { Splat } from '../../core/types.js';
import type { Capabilities } from '../../generated/engines.js';
import type { Point } from '../page/projection.js';
import type { Settings } from '../settings.js';
import type { HitTest } from './hit-test.js';

export const BRUSH_MODES = ['auto', 'pour', 'stir', 'grab', 'wall', 'erase'] as const;
export type BrushMode = (typeof BRUSH_MODES)[number];
/** Takes the place of splats. It is given what a pressed pointer has passed through since the last frame. */
export type Pen = (stroke: object, path: readonly Point[]) => void;

interface Stroke {
  /** Where the last frame left it, then the points since. */
  path: Point[];
  /** Where the last dab was, and how far the path has gone since. */
  dab: Point;
  owed: number;
  /** Seconds since it last moved, and since its last dab. */
  resting: number;
  dry: number;
  /** Its whole part is an index into `colors`. */
  hue: number;
  held: boolean;
  /** Whether it began with a press. */
  isPressed: boolean;
  /** Whether the dab of the press itself is still to come. */
  fresh: boolean;
  ended: boolean;
  /** Whether it waits to hear what it began on, which may be a gate. */
  doubtful: boolean;
  found?: Hit;
  /** The number by which it may hold a body. */
  hand: number;
  /** Whether its last point was one at which it pours nothing. */
  lifted: boolean;
}

/** In heights per second: a pointer that jumps is not that fast. */
const MAX_SPEED = 8;
/** Heights of stroke to one colour. */
const COLOR_LENGTH = 0.9;
/** Seconds without a dab after which a held pointer pours. */
const STILL = 0.06;
/** Seconds between the drops that it lets fall on a surface, where a steady stream would make no rings. */
const DRIP = 0.45;

/** Dabs are spaced by distance, so a stroke is the same at any rate of events or frames. */
export class Brush {
  readonly #strokes = new Map<number, Stroke>();
  #nextHue = 0;
  /** Far from any number that a page would give `grab`. */
  #nextHand = 2 ** 31;
  mode: BrushMode = 'auto';
  material: string | undefined;
  pen: Pen | undefined;
  /** Present in a liquid. */
  hitTest: HitTest | undefined;
  /** How much fluid it brings: 0 only stirs what is there. */
  load = 1;
  /** The share of the picture's height that is seen at once, which the brush keeps in proportion to. */
  seen = 1;
  /** Whether the point that is about to come is one at which nothing is to be poured. */
  lifted = false;

  /** Whether the next frame has anything to do. */
  get busy(): boolean {
    return [...this.#strokes.values()].some((stroke) => stroke.held || stroke.fresh || stroke.path.length > 1);
  }

  /** Brings the bodies that strokes hold, or may turn out to, to where those are now. */
  carry(): void {
    if (!this.hitTest) return;
    const holding = [...this.#strokes.values()].filter(({ found, doubtful }) => doubtful || found === 'body');
    this.hitTest.hold(holding.map(({ hand, path }) => [hand, (path.at(-1) as Point).x, (path.at(-1) as Point).y]));
  }

  /** The stroke waits for `gate`, and is dropped if that says that its press worked one. One that `needsHit` is dropped
   * too if it begins on nothing. Says whether it was kept. */
  async begin(id: number, point: Point, held: boolean, gate?: Promise<boolean>, needsHit = false): Promise<boolean> {
    const hue = this.#nextHue++;
    const hand = this.#nextHand++;
    // A press that may not work a gate is the page's, and takes no body either.
    const hitTest = this.mode === 'auto' || this.mode === 'grab' ? this.hitTest : undefined;
    const hit = gate && !this.lifted ? hitTest?.at(point, hand) : hitTest?.at(point);
    const stroke: Stroke = {
      path: [point],
      dab: point,
      owed: 0,
      resting: 0,
      dry: 0,
      hue,
      held,
      isPressed: held,
      fresh: held && !this.lifted,
      lifted: this.lifted,
      ended: false,
      doubtful: Boolean(gate ?? hit),
      hand,
    };
    // On a slow frame, the pointer's last stroke may have ended with some of its path still to paint.
    const last = this.#strokes.get(id);
    if (last?.ended) this.#strokes.set(last.hand, last);
    this.#strokes.set(id, stroke);
    const [worked, found] = await Promise.all([gate, hit]);
    Object.assign(stroke, { doubtful: false, found });
    const isDropped = worked || (needsHit && found === 'air');
    if (isDropped) this.#strokes.delete(this.#strokes.get(id) === stroke ? id : hand);
    return !isDropped;
  }

  /** Continues a stroke, and says whether there was one. */
  extend(id: number, point: Point): boolean {
    const stroke = this.#strokes.get(id);
    if (!stroke || stroke.ended) return false;
    if (this.lifted || stroke.lifted) Object.assign(stroke, { path: [point], dab: point, lifted: this.lifted });
    else stroke.path.push(point);
    return true;
  }

  end(id: number): void {
    const stroke = this.#strokes.get(id);
    if (!stroke) return;
    [stroke.held, stroke.ended] = [false, true];
    if (!stroke.fresh && stroke.path.length < 2) this.#strokes.delete(id);
  }

  clear(): void {
    this.#strokes.clear();
  }

  /** The splats for what the pointers did in the last `dt` seconds, in a picture of that shape. */
  paint(aspect: number, engine: Capabilities, settings: Settings, dt: number): Splat[] {
    const splats: Splat[] = [];
    const colors = settings.get<string[]>('colors');
    const force = settings.get<number>('brushForce');
    const { seen } = this;
    // A radius that the page states is in picture heights, as every length is.
    const radius = settings.get<number>('brushRadius') * (settings.isStated('brushRadius') ? 1 : seen);
    const spacing = Math.max(radius / 2, engine.fixedGrid ? 0.04 : 0.004 * seen);
    const distance = (from: Point, to: Point): number => Math.hypot((to.x - from.x) * aspect, to.y - from.y);

    for (const [id, stroke] of this.#strokes) {
      stroke.resting = Math.min(stroke.resting + dt, 0.1);
      if (stroke.doubtful) continue;
      if (stroke.found === 'body' || this.mode === 'grab' || this.pen) {
        if (stroke.isPressed && !stroke.lifted) this.pen?.(stroke, stroke.path);
        [stroke.path, stroke.fresh] = [stroke.path.slice(-1), false];
        if (stroke.ended) this.#strokes.delete(id);
        continue;
      }
      const { path } = stroke;
      // A gauge would only have to take away again whatever was poured.
      const load =
        this.mode === 'stir' || stroke.found === 'liquid' || settings.get('level') !== undefined ? 0 : this.load;
      const color = (): string => colors[Math.floor(stroke.hue) % colors.length] as string;
      if (stroke.fresh) splats.push({ ...stroke.dab, radius, amount: load, color: color() });
      const lengths = path.map((point, index) => distance(path[index - 1] ?? point, point));
      const travelled = lengths.reduce((sum, length) => sum + length);
      stroke.dry += dt;
      const speed = Math.min(travelled / (stroke.resting || 1), MAX_SPEED * seen) * force;

      lengths.forEach((length, index) => {
        const [start, end] = [path[index - 1], path[index]] as [Point, Point];
        for (stroke.owed += length; length && stroke.owed >= spacing; stroke.dry = 0) {
          stroke.owed -= spacing;
          const back = Math.min(stroke.owed / length, 1);
          const to = { x: end.x + (start.x - end.x) * back, y: end.y + (start.y - end.y) * back };
          const { x: fromX, y: fromY } = stroke.dab;
          const scale = speed / (distance(stroke.dab, to) || 1);
          const [vx, vy] = [(to.x - fromX) * aspect * scale, (to.y - fromY) * scale];
          splats.push({
            ...to,
            fromX,
            fromY,
            radius,
            amount: 0.45 * load,
            color: color(),
            ...(force ? { vx, vy } : {}),
          });
          stroke.dab = to;
          if (engine.dye) stroke.hue += spacing / (COLOR_LENGTH * seen);
        }
      });

      const last = path.at(-1) as Point;
      const isPouring = stroke.held && !stroke.lifted && stroke.dry > (engine.surface ? DRIP : STILL);
      if (isPouring && engine.surface) {
        splats.push({ ...last, radius, amount: load });
        stroke.dry = 0;
      } else if (isPouring) {
        // Dye is full at once, so it is wafted round to make room for more.
        const angle = stroke.dry * 9;
        const waft = engine.dye && force ? { vx: Math.cos(angle) * 0.4 * seen, vy: Math.sin(angle) * 0.4 * seen } : {};
        splats.push({ ...last, radius, amount: (1 - Math.exp(-20 * dt)) * load, color: color(), ...waft });
      }
      if (travelled) stroke.resting = 0;
      [stroke.path, stroke.fresh] = [[last], false];
      this.#nextHue = Math.max(this.#nextHue, Math.floor(stroke.hue) + 1);
      if (stroke.ended) this.#strokes.delete(id);
    }
    const { material } = this;
    // Any but water has a colour of its own.
    return material && material !== 'water' ? splats.map(({ color, ...splat }) => ({ ...splat, material })) : splats;
  }
}
