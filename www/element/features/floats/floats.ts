// `floats`: elements of the page as invisible bodies, each of which carries its element along.

import { clamp } from '../../../core/clamp.js';
import type { Frame, FrameRequest } from '../../../core/stepper.js';
import type { BodyState } from '../../../core/types.js';
import { parseNumber } from '../../attributes.js';
import { Geometry } from '../../page/geometry.js';
import { centreOf, type Point, project, type Rect } from '../../page/projection.js';
import { type Context, PageFeature, type PageTools } from '../feature.js';
import { InlineBoxes } from './inline-boxes.js';
import { Mover } from './mover.js';
import { Veil } from './veil.js';

const PREFIX = 'plash-float-';
const DENSITY = '--plash-density';
/** The pixels of a mask to the picture's height, which is finer than the liquid's own lattice as a rule. */
const MASK_ROWS = 720;

interface Float {
  id: string;
  mover: Mover;
  /** The box of its mask while it is at home, in CSS pixels of the picture, and its centre of mass as shares of that. */
  home: Rect;
  centre: Point;
  /** What its body was made from. */
  size?: string;
  data?: Uint8ClampedArray;
  density?: string;
  state?: BodyState;
}

let nextId = 0;

function parseDensity(text: string): number | null {
  const density = parseNumber(text);
  if (!text || (density >= 0.001 && density <= 1000)) return text ? density : null;
  throw new RangeError(`${DENSITY} must be a number from 0.001 to 1000, but is ${JSON.stringify(text)}`);
}

export default class Floats extends PageFeature {
  readonly #revealed = this.context.subscriptions.keep(new this.tools.Revealed(this.context.host, false));
  readonly #inlineBoxes = this.context.subscriptions.keep(new InlineBoxes());
  readonly #veil = this.context.subscriptions.keep(new Veil(this.context));
  readonly #floats = new Map<Element, Float>();
  /** The picture's box, in CSS pixels. */
  #box = { width: 1, height: 1 };

  constructor(context: Context, tools: typeof PageTools) {
    super(context, tools);
    context.subscriptions.onEnd(() => {
      for (const float of this.#floats.values()) {
        float.mover.putBack();
        float.state = undefined;
      }
    });
  }

  update(): boolean {
    const { host, view, isHeld } = this.context;
    const floats = this.#floats;
    this.tools.checkReading();
    const found = this.#find();
    // A heading whose words float is still a heading, so the whole child shows.
    this.#revealed.show([...host.children].filter((child) => found.some((each) => child.contains(each))));
    const elements = isHeld() ? [] : found;
    let changed = false;
    for (const [element, float] of floats) {
      if (elements.includes(element)) continue;
      float.mover.putBack();
      floats.delete(element);
      changed = this.#remove(float) || changed;
    }
    for (const element of elements.filter((each) => !floats.has(each))) {
      const home = { x: 0, y: 0, width: 0, height: 0 };
      floats.set(element, {
        id: PREFIX + nextId++,
        mover: new Mover(element, this.tools.holdStyle),
        home,
        centre: { x: 0.5, y: 0.5 },
      });
    }
    const isRestyled = elements.some((each) => !this.watch.unchanged.has(each));
    this.#inlineBoxes.update(elements, this.context.values[0], isRestyled);
    this.watch.track(elements);

    const geometry = new Geometry(view);
    const box = geometry.plane(view.canvas);
    const toBox = geometry.toPicture(box.width, box.height);
    if (!toBox) return changed;
    this.#box = box;
    Mover.calibrate(
      [...floats.values()].map(({ mover }) => mover),
      (element) => project(toBox, centreOf(geometry.onScreen(element))),
    );
    const stencil = new this.tools.Stencil(host, view, this.watch);
    for (const [element, float] of floats) {
      try {
        if (this.#shape(element, float, stencil, toBox)) changed = true;
      } catch (error) {
        this.complain(error as Error);
      }
    }
    for (const float of floats.values()) this.#move(float);
    return changed;
  }

  prepare(request: FrameRequest): void {
    request.listsBodies = true;
    this.#veil.prepare(request);
  }

  /** Brings the elements to their bodies. */
  shown(frame: Frame): void {
    this.#veil.shown(frame);
    const states = new Map(frame.bodies?.map((body) => [body.id, body]));
    for (const float of this.#floats.values()) {
      if (!float.state) continue;
      float.state = states.get(float.id) ?? float.state;
      this.#move(float);
    }
  }

  clear(): void {
    for (const float of this.#floats.values()) this.#remove(float);
  }

  /** The host's own children if any match, and else the page's. What is inside a float goes along with it. */
  #find(): Element[] {
    const { host, values } = this.context;
    const around = this.tools.lineage(host);
    const matches = this.watch.query(values[0]).filter((each) => !around.has(each));
    const children = matches.filter((each) => host.contains(each));
    const isFree = (each: Element): boolean =>
      this.#floats.has(each) || !(Mover.has(each) || (!children.length && each.closest(host.localName)));
    const found = (children.length ? children : matches).filter(isFree);
    return found.filter((each) => !found.some((other) => other !== each && other.contains(each)));
  }

  #remove(float: Float): boolean {
    if (!float.data) return false;
    this.context.session.transport.edit(float.id, null);
    float.data = float.state = undefined;
    return true;
  }

  #move({ mover, home, centre, state }: Float): void {
    if (!state) return;
    const from = { x: home.x + centre.x * home.width, y: home.y + centre.y * home.height };
    mover.move(from, { x: state.x * this.#box.width, y: state.y * this.#box.height }, state.angle);
  }

  /** Makes a float's body like its element, which is at home. Says whether the body changed. */
  #shape(element: Element, float: Float, stencil: PageTools.Stencil, toBox: DOMMatrix): boolean {
    const { width, height } = this.#box;
    const home = stencil.extentOf(element, toBox);
    if (!(Math.min(home.width, home.height) > 0.1)) return this.#remove(float);
    float.home = home;
    const scale = Math.min(MASK_ROWS / height, (2 * MASK_ROWS) / Math.max(home.width, home.height));
    const [columns, rows] = [home.width, home.height].map((side) => Math.round(side * scale) || 1) as [number, number];
    const size = `${[columns, rows, width, height]}`;
    if (float.size === size && this.watch.unchanged.has(element)) return false;
    const toMask = new DOMMatrix().scale(columns / home.width, rows / home.height).translate(-home.x, -home.y);
    const data = stencil.cut([element], toMask.multiply(toBox), columns, rows, this.tools.BOLDNESS);
    if (!data) return false;
    this.watch.unchanged.add(element);
    const isSame = float.size === size && this.tools.isAlike(data, float.data);
    float.size = size;
    if (!data.some((cover) => cover >= 128)) return this.#remove(float);

    if (!isSame) this.#build(float, { columns, rows, data });
    const density = stencil.brief.style(element).getPropertyValue(DENSITY).trim();
    if (isSame && density === float.density) return false;
    this.context.session.transport.edit(float.id, { density: parseDensity(density) });
    float.density = density;
    return true;
  }

  /** Puts a body of a new shape where the old one was, or else where the element is. */
  #build(float: Float, mask: { columns: number; rows: number; data: Uint8ClampedArray }): void {
    const { width, height } = this.#box;
    const { id, home, centre, state } = float;
    const { angle = 0, vx = 0, vy = 0 } = state ?? {};
    // One that is far down the page would take minutes to glide in.
    const x = state ? state.x * width - centre.x * home.width : clamp(home.x, -home.width, width);
    const y = state ? state.y * height - centre.y * home.height : clamp(home.y, -home.height, height);
    const box = this.tools.boxIn({ ...home, x, y }, width, height);
    this.context.session.transport.edit(id, {
      type: 'body',
      shape: 'mask',
      color: 'transparent',
      ...mask,
      ...box,
      angle,
      vx,
      vy,
    });
    float.data = mask.data;
    // Only the core knows where it has put the centre of mass.
    this.context.session.transport.request<BodyState[]>(['bodies'], ({ value }) => {
      const body = value?.find((each) => each.id === id);
      if (!body || !float.data) return;
      float.centre = { x: (body.x * width - x) / home.width, y: (body.y * height - y) / home.height };
      float.state = body;
    });
  }
}
