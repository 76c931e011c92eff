// `grain`: a still sheet of noise over the picture, at the screen's own pixels. It is a canvas, since a strict policy
// allows no generated image in CSS.
import { parseNumber } from '../../attributes.js';
import { windowOf } from '../../display/layout.js';
import type { Context, Feature } from '../feature.js';

/** The noise repeats after this many pixels each way. */
const TILE = 256;
/** The opacity of the strongest speck at `grain="1"`. */
const DEPTH = 0.45;
/** The most pixels, and the longest side, that every browser gives a canvas. Past those, the specks are larger. */
const [MOST_PIXELS, LONGEST_SIDE] = [4096 * 4096, 16384];

/** Black and white specks, most of them faint. They are the same each time, so an export can be repeated. */
function makeTile(strength: number): HTMLCanvasElement {
  const image = new ImageData(TILE, TILE);
  let state = 1;
  const random = (): number => {
    state = (state * 48271) % 0x7fffffff;
    return state / 0x7fffffff;
  };
  for (let start = 0; start < image.data.length; start += 4) {
    const speck = random() - random();
    image.data.fill(speck > 0 ? 255 : 0, start, start + 3);
    image.data[start + 3] = 255 * DEPTH * strength * Math.abs(speck);
  }
  const tile = Object.assign(document.createElement('canvas'), { width: TILE, height: TILE });
  tile.getContext('2d')?.putImageData(image, 0, 0);
  return tile;
}

export default class Grain implements Feature {
  /** The session says so whenever the picture has been placed anew. */
  readonly watch = { moved: false };
  readonly #context: Context;
  readonly #tile: HTMLCanvasElement;
  readonly #sheet = Object.assign(document.createElement('canvas'), { width: 0 });

  constructor(context: Context) {
    const { view, values, subscriptions } = context;
    [this.#context, this.#tile] = [context, makeTile(parseNumber(values[0]))];
    this.#sheet.style.cssText = 'pointer-events:none;image-rendering:pixelated';
    view.canvas.after(this.#sheet);
    // floor: without this event, it is laid again when the page is next shown.
    subscriptions.listen(this.#sheet, 'contextrestored', () => this.#lay(true));
    subscriptions.listen(view.canvas.ownerDocument, 'visibilitychange', () => this.#lay(true));
    subscriptions.keep(new (windowOf(view.canvas).ResizeObserver)(() => this.#lay())).observe(view.stage);
    subscriptions.onEnd(() => {
      // The exports lose it, as they took it up, with their next picture.
      context.session.touch();
      this.#sheet.remove();
      // Safari is slow to free a canvas that is merely let go of.
      this.#sheet.width = this.#tile.width = 0;
    });
    this.#lay();
    context.session.touch();
  }

  update(): boolean {
    this.watch.moved = false;
    this.#lay();
    return false;
  }

  develop(canvas: HTMLCanvasElement): void {
    const context = canvas.getContext('2d');
    if (!context || !canvas.width) return;
    context.fillStyle = context.createPattern(this.#tile, 'repeat') ?? '#0000';
    context.fillRect(0, 0, canvas.width, canvas.height);
  }

  /** Covers the part of the element that the picture does, with whole device pixels, so that no speck is resampled. */
  #lay(isWiped = false): void {
    const { stage, canvas } = this.#context.view;
    const [left, top] = [Math.max(canvas.offsetLeft, 0), Math.max(canvas.offsetTop, 0)];
    const isFitted = left + top > 0;
    const box = isFitted
      ? [Math.min(canvas.offsetWidth, stage.clientWidth), Math.min(canvas.offsetHeight, stage.clientHeight)]
      : [stage.clientWidth, stage.clientHeight];
    const ratio = windowOf(canvas).devicePixelRatio;
    const [across = 0, down = 0] = box.map((side) => side * ratio);
    const speck = Math.ceil(Math.max(Math.sqrt((across * down) / MOST_PIXELS), Math.max(across, down) / LONGEST_SIDE));
    const [width, height] = [Math.ceil(across / speck) || 0, Math.ceil(down / speck) || 0];
    const sheet = this.#sheet;
    const lengths = { left, top, width: (width * speck) / ratio, height: (height * speck) / ratio };
    for (const [name, length] of Object.entries(lengths)) sheet.style.setProperty(name, `${length}px`);
    if (!isWiped && sheet.width === width && sheet.height === height) return;
    [sheet.width, sheet.height] = [width, height];
    this.develop(sheet);
  }
}
