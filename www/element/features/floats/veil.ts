// The liquid in front of what floats. It is a faint copy of the picture that lies over the element's children.
import type { Frame, FrameRequest } from '../../../core/stepper.js';
import { paint } from '../../display/view.js';
import type { Context } from '../feature.js';

const OPACITY = 0.42;
const WHOLE = { left: 0, top: 0, right: 1, bottom: 1, columns: 200, rows: 200 };

export class Veil {
  readonly #context: Context;
  readonly #sheet = Object.assign(document.createElement('canvas'), { width: 0 });
  readonly #mask = document.createElement('canvas');

  constructor(context: Context) {
    this.#context = context;
    this.#sheet.setAttribute('aria-hidden', 'true');
    context.view.fallback.after(this.#sheet);
  }

  /** A picture that has more in it than liquid has to be cut out. */
  prepare(request: FrameRequest): void {
    const { host, session } = this.#context;
    const hasMore = host.getAttribute('backdrop') || session.settings.get('background') !== 'transparent';
    if (hasMore) request.covers = { ...request.covers, veil: WHOLE };
  }

  shown({ covers }: Frame): void {
    const [{ canvas }, sheet, cover] = [this.#context.view, this.#sheet, covers?.veil];
    const style = `${canvas.style.cssText}pointer-events:none;opacity:${OPACITY}`;
    if (sheet.dataset.style !== style) sheet.style.cssText = sheet.dataset.style = style;
    paint(sheet, canvas);
    const context = sheet.getContext('2d');
    if (!cover || !context) return;
    paint(this.#mask, new ImageData(new Uint8ClampedArray(cover.data), cover.columns));
    context.globalCompositeOperation = 'destination-in';
    context.drawImage(this.#mask, 0.5, 0.5, cover.columns - 1, cover.rows - 1, 0, 0, sheet.width, sheet.height);
    context.globalCompositeOperation = 'source-over';
  }

  disconnect(): void {
    this.#sheet.remove();
    // Safari is slow to free a canvas that is merely let go of.
    this.#sheet.width = this.#mask.width = 0;
  }
}
