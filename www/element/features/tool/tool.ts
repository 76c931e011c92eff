// `brush` and `material`: what the pointer does, and the walls that it draws and erases.
import type { BrushMode, Pen } from '../../input/brush.js';
import type { Context, Feature } from '../feature.js';

const ID = 'drawn-';
/** In heights, unless the page states a `brushRadius`. */
const THICKNESS = { wall: 0.022, erase: 0.07 };
/** In heights: the least way between the points of a line. */
const SPACING = 0.006;
/** A longer stroke goes on as another object, since each edit draws its whole line again. */
const MOST_POINTS = 96;

type Points = [x: number, y: number][];

const rounded = (value: number): number => Math.round(value * 1e4) / 1e4;

export default class Tool implements Feature {
  readonly #context: Context;
  /** By the stroke that draws it. */
  readonly #lines = new WeakMap<object, { id: string; points: Points }>();

  constructor(context: Context) {
    this.#context = context;
    const { brush, transport } = context.session;
    const [mode, material] = [(context.values[0] || 'auto') as BrushMode, context.values[1] || undefined];
    brush.clear();
    brush.mode = mode;
    if (mode === 'wall' || mode === 'erase') brush.pen = (stroke, path) => this.#draw(mode, stroke, path);
    try {
      if (material && !context.session.engine.materials) throw new TypeError('material needs the engine liquid');
      // A splat of nothing, so that a name that the scene lacks is told of now, and once.
      if (material) transport.change('inject', { x: 0, y: 0, radius: 0, amount: 0, material });
      brush.material = material;
    } catch (error) {
      queueMicrotask(() => context.report(error));
    }
  }

  clear(): void {
    const { brush } = this.#context.session;
    brush.clear();
    [brush.mode, brush.material, brush.pen] = ['auto', undefined, undefined];
  }

  #draw(mode: keyof typeof THICKNESS, ...[stroke, path]: Parameters<Pen>): void {
    const { session } = this.#context;
    const { transport, settings } = session;
    const thickness = settings.isStated('brushRadius') ? 2 * settings.get<number>('brushRadius') : THICKNESS[mode];
    let line = this.#lines.get(stroke);
    if (!line || line.points.length >= MOST_POINTS) line = { id: this.#freeId(), points: line?.points.slice(-1) ?? [] };
    this.#lines.set(stroke, line);
    const { id, points } = line;
    const [count, aspect] = [points.length, transport.width / transport.height];
    for (const { x, y } of path) {
      const last = points.at(-1);
      if (!last || Math.hypot((x - last[0]) * aspect, y - last[1]) >= SPACING) points.push([rounded(x), rounded(y)]);
    }
    if (points.length === count) return;
    transport.edit(id, { type: 'wall', shape: 'line', points, thickness, erase: mode === 'erase' || null });
    session.touch();
  }

  /** A save may have brought lines of its own. */
  #freeId(): string {
    const numbers = this.#context.session.transport.scene.objects.map(
      ({ id }) => (id?.startsWith(ID) && Number(id.slice(ID.length))) || 0,
    );
    return ID + (numbers.reduce((most, number) => Math.max(most, number), 0) + 1);
  }
}
