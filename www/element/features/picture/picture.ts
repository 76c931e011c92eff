// An image or a line of text as the ink, painted where it lies on the page.
import { parseNumber } from '../../attributes.js';
import { Geometry } from '../../page/geometry.js';
import { centreOf, cornersOf, type Point, project } from '../../page/projection.js';
import { type Context, PageFeature, type PageTools } from '../feature.js';

const ID = 'plash-picture';

const CONTROLS = 'a[*|href],button,input,select,textarea,summary,label,[tabindex],[onclick]';
/** In CSS pixels. A smaller move is the noise of measuring under a transform. */
const LEAST_MOVE = 0.75;

/** What was painted, and what it was painted from. */
interface Painting {
  columns: number;
  rows: number;
  data: Uint8ClampedArray;
  places: Point[];
  contents: string;
  arrivals: number;
  /** The live styles that were read, each with what it said. */
  readings: Map<CSSStyleDeclaration, Map<string, unknown>>;
}

/** A style that notes what is read from it, so that no list of the properties that matter has to be kept. */
function recording(style: CSSStyleDeclaration, readings: Painting['readings']): CSSStyleDeclaration {
  const values = readings.get(style) ?? new Map();
  readings.set(style, values);
  return new Proxy(style, { get: (_, name: string) => values.set(name, Reflect.get(style, name)).get(name) });
}

/** Where the parts of some elements lie in the picture, and what they hold. */
function survey(
  { bend, childrenOf, isElement }: typeof PageTools,
  geometry: Geometry,
  elements: Element[],
  toPicture: DOMMatrix,
): [Point[], string] {
  const places: Point[] = [];
  let contents = '';
  const visit = (element: Element): void => {
    const { currentSrc, complete } = element as HTMLImageElement;
    const plane = geometry.plane(element);
    if (plane.width) places.push(...cornersOf(toPicture.multiply(plane.matrix), plane));
    contents += [currentSrc, complete];
    if (element.matches('svg,svg *')) contents += element.outerHTML;
    else {
      for (const child of childrenOf(element)) {
        if (isElement(child)) visit(child);
        else {
          const range = element.ownerDocument.createRange();
          range.selectNodeContents(child);
          const [line] = range.getClientRects();
          // In perspective, the centre of a line's bounds is not the line's own, so it tells nothing.
          const centre = line && bend(plane.matrix, plane) < 0.1 && centreOf(geometry.onScreen(element, line));
          places.push(centre ? project(toPicture, centre) : { x: NaN, y: NaN });
          contents += child.textContent;
        }
      }
    }
  };
  elements.forEach(visit);
  return [places, contents];
}

export default class Picture extends PageFeature {
  readonly #controls = this.context.subscriptions.keep(new this.tools.Revealed(this.context.host, false));
  /** Painting wipes the stirring away, so only a real change may do it. */
  #painted: Painting | undefined;
  #changedAt = 0;
  /** The images that cannot become ink, and so stay as they are. */
  #foreign: Element[] = [];

  constructor(context: Context, tools: typeof PageTools) {
    super(context, tools);
    context.subscriptions.onEnd(() => context.view.keepWorking([]));
    context.session.brush.load = 0;
  }

  update(): boolean {
    const [{ host, view, session, values }, { Clipping, Painter, sameBytes, stamp }] = [this.context, this.tools];
    const [simulation, [selector, restore]] = [session.transport, values];
    const matches = this.watch.query(selector);
    const children = [...host.querySelectorAll(selector)];
    const elements = children.length ? children : matches;
    this.watch.track(elements);
    const isInk = (control: Element): boolean => children.some((ink) => ink.contains(control) || control.contains(ink));
    const geometry = new Geometry(view);
    const controls = [...host.querySelectorAll(CONTROLS)].filter(isInk);
    this.#controls.show([...controls, ...this.#foreign]);
    view.keepWorking(controls);

    const { width, height } = geometry.plane(view.canvas);
    const toBox = geometry.toPicture(width, height);
    if (!toBox) return false;
    const [places, contents] = survey(this.tools, geometry, elements, toBox);
    places.push({ x: width, y: height });
    const { arrivals } = this.watch;
    const last = this.#painted;
    const isNear = ({ x, y }: Point, index: number): boolean => {
      const place = places[index] as Point;
      return !(Math.hypot(place.x - x, place.y - y) > LEAST_MOVE);
    };
    const isInPlace = last?.places.length === places.length && last.places.every(isNear);
    const holds = ([style, values]: [CSSStyleDeclaration, Map<string, unknown>]): boolean =>
      [...values].every(([name, value]) => Reflect.get(style, name) === value);
    if (!isInPlace || last.contents !== contents || ![...last.readings].every(holds)) this.#changedAt = stamp();
    else if (last.arrivals === arrivals) return false;

    const readings: Painting['readings'] = new Map();
    const painter = new Painter({
      geometry,
      clipping: new Clipping(geometry, host),
      colored: true,
      style: (element) => recording(geometry.style(element), readings),
      changedAt: () => this.#changedAt,
      again: this.watch.again,
    });
    const paint = (columns: number, rows: number): Uint8ClampedArray | undefined =>
      painter.paint(elements, geometry.toPicture(columns, rows) as DOMMatrix, columns, rows);
    const { width: columns, height: rows } = simulation;
    // At the size that it had, which the simulation may since have left, to see whether anything shows.
    const asBefore = isInPlace ? paint(last.columns, last.rows) : undefined;
    if (last && asBefore && sameBytes(asBefore, last.data)) {
      Object.assign(last, { contents, arrivals, readings });
      return false;
    }
    const data = (last?.columns === columns && last.rows === rows && asBefore) || paint(columns, rows);
    if (!data) return false;
    const isNew = painter.foreign.some((image) => !this.#foreign.includes(image));
    this.#foreign = painter.foreign;
    this.#controls.show([...controls, ...this.#foreign]);
    if (last) simulation.change('setField', 'density', new Float32Array(columns * rows));
    simulation.edit(ID, null);
    simulation.edit(ID, { type: 'picture', columns, rows, data, restore: parseNumber(restore ?? '') || 0 });
    this.#painted = { columns, rows, data, places, contents, arrivals, readings };
    if (isNew) this.context.report(new Error('picture holds an image from another origin, which needs crossorigin'));
    return true;
  }

  clear(): void {
    this.context.session.brush.load = 1;
    this.context.session.transport.edit(ID, null);
  }
}
