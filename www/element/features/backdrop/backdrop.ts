// An image, a video or a canvas of the page as the field `backdrop`.
import { FrameReader } from '../../../core/frame-reader.js';
import type { FrameRequest } from '../../../core/stepper.js';
import { Subscriptions } from '../../page/subscriptions.js';
import { type Context, PageFeature, type PageTools } from '../feature.js';
import { type Look, lookOf } from './look.js';
import { isCanvas, isImage, isVideo, lingers, type Source, sizeOf, standInFor, watchFrames } from './sources.js';

/** Nothing announces drawing on a canvas. One that has not changed for so many frames is looked at only this often. */
const [QUIET_FRAMES, POLL_MS] = [10, 250];

/** Firefox makes frames that have lost the turn of a phone's clip, and only those that keep it have this property. */
// floor: it is only looked for.
const keepsRotation = (): boolean => 'rotation' in (globalThis.VideoFrame?.prototype ?? {});

export default class Backdrop extends PageFeature {
  readonly fields = ['backdrop'];
  /** Whether the source may show something new. */
  pending = false;
  readonly #reader = new FrameReader();
  readonly #subscriptions = new Subscriptions();
  #source: Source | undefined;
  /** What is drawn: the source, or its stand-in. */
  #content: Source | undefined;
  #standIn: HTMLImageElement | undefined;
  #look: Look | undefined;
  /** What the field was last drawn from, and for a canvas, what that gave. */
  #drawnFrom = '';
  #bytes: Uint8ClampedArray | undefined;
  /** Whether the next request is to take a frame of the video along. */
  #frameIsDue = false;
  #quiet = 0;
  #fault = '';

  constructor(context: Context, tools: typeof PageTools) {
    super(context, tools);
    context.view.keepChildren(this, true);
    context.subscriptions.onEnd(() => {
      this.#subscriptions.end();
      context.view.keepChildren(this, false);
    });
  }

  /** `milliseconds` is finite when a frame follows, which can take a video's picture along with it. */
  update(milliseconds: number): boolean {
    try {
      if (this.watch.moved) this.#survey();
      if (this.#source && !this.#look && !lingers(this.#source)) return this.clear();
      return this.pending && this.#draw(milliseconds < Infinity);
    } catch (error) {
      return this.#fail(error as Error);
    }
  }

  /** Adds the video's picture, which crosses to the worker with no copy. */
  prepare(request: FrameRequest): void {
    const [source, placement] = [this.#source, this.#look?.placement];
    if (!this.#frameIsDue || !source || !placement) return;
    this.#frameIsDue = false;
    try {
      // floor: it is asked for only where it exists, and elsewhere the main thread reads the video.
      request.backdrop = sizeOf(source) && { frame: new VideoFrame(source, { timestamp: 0 }), placement };
    } catch (error) {
      this.#fail(error as Error);
    }
  }

  /** Says whether there was anything to erase. */
  clear(): boolean {
    const { transport } = this.context.session;
    const wasDrawn = Boolean(this.#drawnFrom);
    if (wasDrawn) transport.change('setField', 'backdrop', new Uint8Array(4 * transport.width * transport.height));
    [this.#drawnFrom, this.#bytes, this.pending] = ['', undefined, false];
    return wasDrawn;
  }

  /** Tells of each fault once, shows the page's own image, and goes on watching for it to be put right. */
  #fail(cause: Error): boolean {
    const foreign =
      this.context.host.ownerDocument.location?.protocol === 'file:'
        ? 'cannot be read by a page that was opened from disk: serve the page over HTTP'
        : 'is from another origin: serve it with CORS, and add crossorigin to it';
    const reason = cause.name === 'SecurityError' ? foreign : cause.message;
    const message = `backdrop ${JSON.stringify(this.context.values[0])} ${reason}`;
    this.#look = undefined;
    this.context.view.keepChildren(this, true);
    const changed = this.clear();
    if (message !== this.#fault) {
      this.#fault = message;
      this.context.report(new Error(message, { cause }));
    }
    return changed;
  }

  #survey(): void {
    const { host, values } = this.context;
    const [match] = this.watch.query(values[0]);
    const element = host.querySelector(values[0]) ?? match;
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
    this.#content = this.#findStandIn(source) ?? source;
    const own = sizeOf(this.#content);
    this.#look = own && lookOf(this.context, this.tools, this.watch, source, own);
    this.pending ||= Boolean(own) && this.#describe() !== this.#drawnFrom;
  }

  /** Gives none that cannot be read. */
  #findStandIn(source: Source): HTMLImageElement | undefined {
    const src = standInFor(source);
    if (src && this.#standIn?.src !== src) {
      this.#standIn = Object.assign(new Image(), { crossOrigin: (source as HTMLVideoElement).crossOrigin, src });
      this.watch.again(
        source,
        this.#standIn.decode().catch(() => {}),
      );
    }
    const image = src ? this.#standIn : undefined;
    return image && (!image.complete || (image.naturalWidth && this.tools.isReadable(image))) ? image : undefined;
  }

  #describe(): string {
    return `${[(this.#content as HTMLImageElement).currentSrc, this.#look?.key]}`;
  }

  #follow(source: Source | undefined): void {
    const subscriptions = this.#subscriptions;
    subscriptions.end();
    [this.#source, this.#look, this.pending] = [source, undefined, true];
    if (!source) return;
    const notice = (isSeldom = false): void => {
      this.pending = true;
      this.context.wake(isSeldom);
    };
    let arrive = (): void => {};
    const changed = (): void => {
      this.watch.moved = true;
      arrive();
      notice(true);
    };
    subscriptions.listen(source, 'load error loadeddata seeked playing pause emptied resize', changed, {
      capture: true,
    });
    // The first picture waits a little for it.
    if (
      isImage(source)
        ? !source.complete
        : isVideo(source) && !standInFor(source) && source.readyState < source.HAVE_CURRENT_DATA
    ) {
      this.watch.again(source, new Promise((resolve) => (arrive = resolve)));
    }
    if (isVideo(source)) watchFrames(source, subscriptions, notice);
    if (!isCanvas(source)) return;
    const poll = setInterval(
      () => !this.pending && this.context.session.visible && this.#hasChanged() && notice(),
      POLL_MS,
    );
    subscriptions.onEnd(() => clearInterval(poll));
  }

  #read(content: Source, { placement, paint }: Look): Uint8ClampedArray | undefined {
    const { width, height } = this.context.session.transport;
    this.tools.checkReading();
    return placement ? this.#reader.read(content, placement, width, height, isImage(content)).data : paint(content);
  }

  #hasChanged(): boolean {
    const [content, look, bytes] = [this.#content, this.#look, this.#bytes];
    try {
      return Boolean(content && look && bytes && !this.tools.sameBytes(bytes, this.#read(content, look)));
    } catch {
      // Drawing it will say what is wrong.
      return true;
    }
  }

  #hideChildren(source: Source): void {
    this.context.view.keepChildren(this, false);
    // Safari stops `autoplay` in a video that is not seen, but lets a script's `play` stand.
    const playsItself = isVideo(source) && source.autoplay && (!source.paused || !source.played.length);
    if (playsItself && this.context.host.contains(source)) source.play().catch(() => {});
  }

  #draw(frameFollows: boolean): boolean {
    const [{ transport }, source, content, look] = [this.context.session, this.#source, this.#content, this.#look];
    this.pending = false;
    if (!source || !content || !look || !sizeOf(content)) return false;
    const isNewLook = this.#describe() !== this.#drawnFrom;
    if (isVideo(content)) this.pending = !content.paused && !content.ended && !('requestVideoFrameCallback' in content);
    const mayCross = isVideo(content) && look.placement && transport.thread === 'worker' && keepsRotation();
    this.#frameIsDue = Boolean(mayCross) && frameFollows && !this.#fault && !isNewLook;
    if (!this.#frameIsDue) {
      const bytes = this.#read(content, look);
      if (!bytes) return false;
      if (isCanvas(content)) {
        const isSame = !isNewLook && this.tools.sameBytes(bytes, this.#bytes);
        this.#quiet = isSame ? this.#quiet + 1 : 0;
        [this.#bytes, this.pending] = [bytes, this.#quiet < QUIET_FRAMES];
        if (isSame) return false;
      }
      transport.change('setField', 'backdrop', bytes);
    }
    if (!this.#drawnFrom) this.#hideChildren(source);
    [this.#drawnFrom, this.#fault] = [this.#describe(), ''];
    return true;
  }
}
