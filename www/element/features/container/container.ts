// `container`: one invisible wall that fills all but some elements of the page.
import { pictureSize, windowOf } from '../../display/layout.js';
import { hasOutline, SHARPEST } from '../../display/quality.js';
import { svgOf } from '../../page/tree.js';
import { PageFeature } from '../feature.js';
import { fillHoles, rimOf, thicknessOf } from './outline.js';

const [ID, RIM_ID] = ['plash-container', 'plash-container-rim'];
/** A stroke holds liquid from this many cells. That of an icon, up to this share of its size, is not meant to. */
const [LEAST_CELLS, ICON_STROKE] = [2.5, 0.12];
const SHAPES = 'path,rect,line,polyline,polygon';
/** The pixels of a small copy of the mask, which tells cheaply whether a change in the page has changed it. */
const PROOF_PIXELS = 20_000;

export default class Container extends PageFeature {
  /** The vessel stays in sight, under the fluid. */
  readonly #revealed = this.context.subscriptions.keep(new this.tools.Revealed(this.context.host, true));
  #drawn: { size: string; pose: string; proof: Uint8ClampedArray } | undefined;

  update(): boolean {
    const [{ watch }, { isAlike, meets, Stencil }] = [this, this.tools];
    const { host, view, session, values } = this.context;
    const { transport, engine } = session;
    const all = watch.query(values[0]);
    // A selector as plain as "svg" means the element's own, and not the icon or the artwork that lies under it.
    const children = all.filter((each) => host.contains(each));
    const matches = children.length ? children : all;
    this.#revealed.show(matches.map(svgOf));
    const stencil = new Stencil(host, view, watch);
    const { brief } = stencil;
    const canvas = brief.geometry.plane(view.canvas);
    const toBox = brief.geometry.toPicture(canvas.width, canvas.height);
    // On a page of gauges, most matches are some other's.
    const elements = matches.filter(
      (each) => toBox && meets(stencil.extentOf(each, toBox), canvas.width, canvas.height),
    );
    watch.track(elements);
    if (!matches.length) return this.clear();
    if (!toBox) return false;

    // An outline is cut as finely as the screen shows it, so that the picture can change its size and disturb nothing.
    const [columns, rows] = hasOutline(engine)
      ? pictureSize(view, engine, [canvas.width, canvas.height], SHARPEST)
      : [transport.width, transport.height];
    // Forced colours may leave nothing of the vessel itself to be seen.
    const hasRim = windowOf(host).matchMedia('(forced-colors: active)').matches && view.stage.matches('.outlined');
    const rimColor = hasRim && view.palette.resolve('color', 'CanvasText');
    const size = `${[columns, rows, rimColor]}`;
    const pose = `${elements.map((each) => stencil.poseOf(each, toBox, canvas))}`;
    const last = this.#drawn?.size === size ? this.#drawn : undefined;
    if (last?.pose === pose && elements.every((each) => watch.unchanged.has(each))) return false;

    const cut = (width: number, height: number): Uint8ClampedArray | undefined =>
      stencil.cut(elements, brief.geometry.toPicture(width, height) as DOMMatrix, width, height);
    const scale = Math.min(Math.sqrt(PROOF_PIXELS / (columns * rows)), 1);
    const proof = cut(Math.ceil(columns * scale), Math.ceil(rows * scale));
    if (!proof) return false;
    for (const element of elements) watch.unchanged.add(element);
    if (last && isAlike(proof, last.proof)) {
      last.pose = pose;
      return false;
    }
    const drawn = cut(columns, rows);
    if (!drawn) return false;
    const vessel = this.#isOutline(elements, drawn, columns, rows) ? fillHoles(drawn, columns) : drawn;
    const mask = { type: 'wall', shape: 'mask', columns, rows };
    this.#drawn = { size, pose, proof };
    transport.edit(ID, { ...mask, color: 'transparent', data: vessel.map((cover) => 255 - cover) });
    const rim = rimColor && { ...mask, color: rimColor, data: rimOf(vessel, columns, (2 * columns) / canvas.width) };
    transport.edit(RIM_ID, rim || null);
    this.#glow(false);
    return true;
  }

  /** Takes the wall away, and says whether there was one. */
  clear(): boolean {
    if (!this.#drawn) return false;
    this.#drawn = undefined;
    for (const id of [ID, RIM_ID]) this.context.session.transport.edit(id, null);
    this.#glow(true);
    return true;
  }

  /** Whether it is drawn in strokes that are meant to enclose the fluid, and not to hold it. Letters never are. */
  #isOutline(elements: Element[], mask: Uint8ClampedArray, columns: number, rows: number): boolean {
    const parts = elements.flatMap((each) => [each, ...each.querySelectorAll('*')]);
    const isLettered = (part: Element): boolean =>
      !part.matches('title,desc,style,script') &&
      [...part.childNodes].some((node) => node.nodeName === '#text' && node.textContent?.trim());
    if (parts.some(isLettered)) return false;
    const [pixels, share] = thicknessOf(mask, columns);
    // A circle alone is a ring, which is a gauge's shape too.
    const shapes = parts.filter((part) => part.matches(SHAPES));
    const isIcon = shapes.length > 0 && shapes.every((shape) => getComputedStyle(shape).fill === 'none');
    const cell = rows / (this.context.session.settings.get<number | undefined>('resolution') ?? rows);
    return pixels < LEAST_CELLS * cell || (isIcon && share < ICON_STROKE);
  }

  /** A glow passes through walls, so it is off unless the page has asked for one. */
  #glow(isAllowed: boolean): void {
    const { transport, settings } = this.context.session;
    const bloom = settings.get<number | undefined>('bloom');
    if (bloom && !settings.isStated('bloom')) transport.change('configure', { bloom: isAllowed ? bloom : 0 });
  }
}
