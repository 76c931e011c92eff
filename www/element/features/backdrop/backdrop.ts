// An image, a video or a canvas of the page as the field `backdrop`.
import { FrameReader, type Placement } from '../../../core/frame-reader.js';
import type { FrameRequest } from '../../../core/stepper.js';
import { windowOf } from '../../display/layout.js';
import { Subscriptions } from '../../page/subscriptions.js';
import { type Context, PageFeature, type PageTools } from '../feature.js';

type Source = HTMLImageElement | HTMLVideoElement | HTMLCanvasElement;

/** Nothing announces drawing on a canvas. One that has not changed for so many frames is looked at only this often. */
const [QUIET_FRAMES, POLL_MS] = [10, 250];

const isImage = (source: Source): source is HTMLImageElement => source.localName === 'img';
const isVideo = (source: Source): source is HTMLVideoElement => source.localName === 'video';

/** Its own size, or undefined while it loads. */
function sizeOf(source: Source): [number, number] | undefined {
  if (isImage(source)) {
    if (!source.complete) return;
    if (!source.naturalWidth) throw new Error(`could not load ${source.currentSrc || 'its image, which has no src'}`);
    return [source.naturalWidth, source.naturalHeight];
  }
  if (!isVideo(source)) return source.width && source.height ? [source.width, source.height] : undefined;
  // With <source> children, the video itself has no error.
  const hasNothing = source.networkState === source.NETWORK_NO_SOURCE && source.currentSrc;
  if (source.error || hasNothing) throw new Error(`could not play ${source.currentSrc}`);
  const isReady = source.readyState >= source.HAVE_CURRENT_DATA && source.videoWidth;
  return isReady ? [source.videoWidth, source.videoHeight] : undefined;
}

export default class Backdrop extends PageFeature {
  readonly #reader = new FrameReader();
  readonly #subscriptions = new Subscriptions();
  #source: Source | undefined;
  #placement: Placement | undefined;
  /** What the field was last drawn from, and for a canvas, what that gave. */
  #drawnFrom = '';
  #bytes: Uint8ClampedArray | undefined;
  /** Whether the source may show something new, and whether that is a frame for `prepare`. */
  #fresh = false;
  #frameIsDue = false;
  #quiet = 0;
  #fault = '';

  constructor(context: Context, tools: typeof PageTools) {
    super(context, tools);
    context.view.keepChildren(true);
    context.subscriptions.onEnd(() => {
      this.#subscriptions.end();
      context.view.keepChildren(false);
    });
  }

  get pending(): boolean {
    return this.#fresh;
  }

  /** `milliseconds` is finite when a frame follows, which can take a video's picture along with it. */
  update(milliseconds: number): boolean {
    try {
      if (this.watch.moved) this.#survey();
      return this.#fresh && this.#draw(milliseconds < Infinity);
    } catch (error) {
      return this.#fail(error as Error);
    }
  }

  /** Adds the video's picture, which crosses to the worker with no copy. */
  prepare(request: FrameRequest): void {
    const [source, placement] = [this.#source, this.#placement];
    if (!this.#frameIsDue || !source || !placement) return;
    this.#frameIsDue = false;
    try {
      // floor: it is asked for only where it exists, and elsewhere the main thread reads the video.
      request.backdrop = sizeOf(source) && { frame: new VideoFrame(source, { timestamp: 0 }), placement };
    } catch (error) {
      this.#fail(error as Error);
    }
  }

  clear(): void {
    this.#erase();
  }

  #erase(): boolean {
    const { width, height } = this.context.session.transport;
    const wasDrawn = Boolean(this.#drawnFrom);
    if (wasDrawn) this.context.session.transport.change('setField', 'backdrop', new Uint8Array(4 * width * height));
    [this.#drawnFrom, this.#bytes] = ['', undefined];
    return wasDrawn;
  }

  /** Tells of each fault once, shows the page's own image, and goes on watching for it to be put right. */
  #fail(cause: Error): boolean {
    const isForeign = cause.name === 'SecurityError';
    const reason = isForeign ? 'is from another origin: serve it with CORS, and add crossorigin to it' : cause.message;
    const message = `backdrop ${JSON.stringify(this.context.values[0])} ${reason}`;
    [this.#fresh, this.#placement] = [false, undefined];
    this.context.view.keepChildren(true);
    const changed = this.#erase();
    if (message !== this.#fault) {
      this.#fault = message;
      this.context.report(new Error(message, { cause }));
    }
    return changed;
  }

  #survey(): void {
    const { host, view } = this.context;
    const [match] = this.watch.query(this.context.values[0]);
    const element = host.querySelector(this.context.values[0]) ?? match;
    this.watch.track(element ? [element] : []);
    const source = element?.matches('img,video,canvas') ? (element as Source) : undefined;
    if (source !== this.#source) this.#follow(source);
    if (!element && host.ownerDocument.readyState === 'loading') {
      this.watch.again(
        host,
        new Promise((parsed) => host.ownerDocument.addEventListener('DOMContentLoaded', () => parsed())),
      );
      return;
    }
    if (!source) throw new Error(element ? 'must match an <img>, a <video> or a <canvas>' : 'matches nothing');
    const own = sizeOf(source);
    this.#placement = undefined;
    if (!own) return;
    const { width, height } = this.context.session.transport;
    const box = { x: 0, y: 0, width: view.canvas.offsetWidth || width, height: view.canvas.offsetHeight || height };
    const at = this.tools.fitContent(windowOf(source).getComputedStyle(source), own, box);
    const [across, down] = [width / box.width, height / box.height];
    this.#placement = [at.x * across, at.y * down, at.width * across, at.height * down];
    this.#fresh ||= this.#describe() !== this.#drawnFrom;
  }

  #describe(): string {
    const { width, height } = this.context.session.transport;
    return `${[(this.#source as HTMLImageElement).currentSrc, width, height, this.#placement]}`;
  }

  #follow(source: Source | undefined): void {
    const subscriptions = this.#subscriptions;
    subscriptions.end();
    [this.#source, this.#placement, this.#fresh] = [source, undefined, true];
    if (!source) return;
    const notice = (): void => {
      this.#fresh = true;
      this.context.wake();
    };
    let arrive = (): void => {};
    const changed = (): void => {
      this.watch.moved = true;
      arrive();
      notice();
    };
    subscriptions.listen(source, 'load error loadeddata seeked playing resize', changed, { capture: true });
    // The first picture waits a little for it.
    if (isImage(source) ? !source.complete : isVideo(source) && source.readyState < source.HAVE_CURRENT_DATA) {
      this.watch.again(source, new Promise((resolve) => (arrive = resolve)));
    }
    if (isVideo(source)) {
      let request = 0;
      const ask = (): void => {
        // floor: without it, a playing video is read in every frame.
        request = source.requestVideoFrameCallback?.(() => {
          notice();
          ask();
        });
      };
      ask();
      // floor: as above.
      subscriptions.onEnd(() => source.cancelVideoFrameCallback?.(request));
    } else if (!isImage(source)) {
      const poll = setInterval(
        () => !this.#fresh && this.context.session.visible && this.#hasChanged(source) && notice(),
        POLL_MS,
      );
      subscriptions.onEnd(() => clearInterval(poll));
    }
  }

  #read(source: Source, placement: Placement): Uint8ClampedArray {
    const { width, height } = this.context.session.transport;
    return this.#reader.read(source, placement, width, height, isImage(source)).data;
  }

  #hasChanged(canvas: Source): boolean {
    try {
      return Boolean(
        this.#placement && this.#bytes && !this.tools.sameBytes(this.#read(canvas, this.#placement), this.#bytes),
      );
    } catch {
      // Drawing it will say what is wrong.
      return true;
    }
  }

  #hideChildren(source: Source): void {
    this.context.view.keepChildren(false);
    // Safari stops `autoplay` in a video that is not seen, but lets a script's `play` stand.
    const playsItself = isVideo(source) && source.autoplay && (!source.paused || !source.played.length);
    if (playsItself && this.context.host.contains(source)) source.play().catch(() => {});
  }

  #draw(frameFollows: boolean): boolean {
    const [source, placement] = [this.#source, this.#placement];
    this.#fresh = false;
    if (!source || !placement || !sizeOf(source)) return false;
    const isNewShape = this.#describe() !== this.#drawnFrom;
    if (isVideo(source)) {
      this.#fresh = !source.paused && !source.ended && !('requestVideoFrameCallback' in source);
      this.#frameIsDue =
        frameFollows && !this.#fault && this.context.session.transport.thread === 'worker' && 'VideoFrame' in window;
    }
    if (!this.#frameIsDue) {
      const bytes = this.#read(source, placement);
      if (!isImage(source) && !isVideo(source)) {
        const isSame = !isNewShape && this.#bytes && this.tools.sameBytes(bytes, this.#bytes);
        this.#quiet = isSame ? this.#quiet + 1 : 0;
        [this.#bytes, this.#fresh] = [bytes, this.#quiet < QUIET_FRAMES];
        if (isSame) return false;
      }
      this.context.session.transport.change('setField', 'backdrop', bytes);
    }
    if (!this.#drawnFrom) this.#hideChildren(source);
    [this.#drawnFrom, this.#fault] = [this.#describe(), ''];
    return true;
  }
}
