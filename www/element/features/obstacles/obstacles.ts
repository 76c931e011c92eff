// Elements of the page as invisible walls: a mask for each, which a move only has to shift.
import { boundsOf } from '../../page/projection.js';
import { PageFeature, type PageTools } from '../feature.js';

const OBSTACLE_PREFIX = 'plash-obstacle-';

interface Wall {
  id: string;
  /** What its mask was drawn for, and where it was put. */
  shape?: string;
  place?: string;
  data?: Uint8ClampedArray;
}

let nextId = 0;

export default class Obstacles extends PageFeature {
  readonly #walls = new Map<Element, Wall>();
  /** Those still to be looked at, when a frame had no time for them all. */
  #queue: Element[] = [];

  get pending(): boolean {
    return this.#queue.length > 0;
  }

  /** Brings the walls up to date for about `milliseconds`, and says whether any changed. */
  update(milliseconds: number): boolean {
    const start = performance.now();
    const { host, view, session, values } = this.context;
    let changed = false;
    this.tools.checkReading();
    if (!this.#queue.length || milliseconds === Infinity) {
      const { lineage } = this.tools;
      const around = lineage(host);
      const found = this.watch.query(values[0]).filter((each) => !around.has(each) && !lineage(each).has(host));
      this.watch.track(found);
      for (const element of this.#walls.keys()) if (!found.includes(element)) changed = this.#remove(element);
      this.#queue = found;
    }
    const stencil = new this.tools.Stencil(host, view, this.watch);
    const toPixels = stencil.brief.geometry.toPicture(session.transport.width, session.transport.height);
    while (this.#queue.length) {
      const element = this.#queue.pop() as Element;
      try {
        if (toPixels && this.#place(element, toPixels, stencil)) changed = true;
      } catch (error) {
        this.complain(error as Error);
      }
      if (performance.now() - start > milliseconds) break;
    }
    return changed;
  }

  /** Takes the walls away. */
  clear(): void {
    for (const element of this.#walls.keys()) this.#remove(element);
  }

  #remove(element: Element): boolean {
    const wall = this.#walls.get(element);
    if (wall) this.context.session.transport.edit(wall.id, null);
    return this.#walls.delete(element);
  }

  #place(element: Element, toPixels: DOMMatrix, stencil: PageTools.Stencil): boolean {
    const [{ brief }, { BOLDNESS, boxIn, grow, isSquare, meets, sameBytes }] = [stencil, this.tools];
    const { width, height } = this.context.session.transport;
    // Most of a long page is far from the picture, which is quicker to tell than where exactly it is.
    const rect = brief.geometry.onScreen(element);
    const around = boundsOf(toPixels, grow(rect, Math.max(element.scrollWidth, element.scrollHeight) || 1e3));
    if (isSquare(toPixels) && !meets(around, width, height)) return this.#remove(element);
    const extent = stencil.extentOf(element, toPixels);
    let [left, top] = [Math.round(extent.x), Math.round(extent.y)];
    let [columns, rows] = [Math.ceil(extent.width - 0.01), Math.ceil(extent.height - 0.01)];
    if (!meets(extent, width, height)) return this.#remove(element);
    let shape = `${[columns, rows, width, height, stencil.poseOf(element, toPixels, extent)]}`;
    // One that is much larger than the picture is drawn only where it shows, and so again after each move.
    if (columns > width * 1.5 || rows > height * 1.5) {
      shape += [left, top];
      [left, top, columns, rows] = [0, 0, width, height];
    }

    const wall = this.#walls.get(element) ?? { id: OBSTACLE_PREFIX + nextId++ };
    let mask: object | undefined;
    if (wall.shape !== shape || !this.watch.unchanged.has(element)) {
      const toMask = new DOMMatrix().translate(-left, -top).multiply(toPixels);
      const data = stencil.cut([element], toMask, columns, rows, BOLDNESS);
      if (!data) return false;
      if (wall.shape !== shape || !sameBytes(data, wall.data)) {
        mask = { type: 'wall', shape: 'mask', color: 'transparent', columns, rows, data };
      }
      Object.assign(wall, { shape, data });
      this.watch.unchanged.add(element);
    }
    const place = `${[left, top]}`;
    if (!mask && wall.place === place) return false;
    const corners = boxIn({ x: left, y: top, width: columns, height: rows }, width, height);
    this.context.session.transport.edit(wall.id, { ...mask, ...corners });
    this.#walls.set(element, Object.assign(wall, { place }));
    return true;
  }
}
