// `container`: one invisible wall that fills all but some elements of the page.
import { pictureSize } from '../../display/layout.js';
import { hasOutline, SHARPEST } from '../../display/quality.js';
import { svgOf } from '../../page/tree.js';
import { PageFeature } from '../feature.js';

const ID = 'plash-container';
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
    const matches = watch.query(values[0]);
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
    const size = `${[columns, rows]}`;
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
    const data = cut(columns, rows)?.map((cover) => 255 - cover);
    if (!data) return false;
    this.#drawn = { size, pose, proof };
    transport.edit(ID, { type: 'wall', shape: 'mask', color: 'transparent', columns, rows, data });
    this.#glow(false);
    return true;
  }

  /** Takes the wall away, and says whether there was one. */
  clear(): boolean {
    if (!this.#drawn) return false;
    this.#drawn = undefined;
    this.context.session.transport.edit(ID, null);
    this.#glow(true);
    return true;
  }

  /** A glow passes through walls, so it is off unless the page has asked for one. */
  #glow(isAllowed: boolean): void {
    const { transport, settings } = this.context.session;
    const bloom = settings.get<number | undefined>('bloom');
    if (bloom && !settings.isStated('bloom')) transport.change('configure', { bloom: isAllowed ? bloom : 0 });
  }
}
