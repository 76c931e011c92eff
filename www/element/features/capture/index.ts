// The ways in which the picture leaves the element: as its canvas, and as a stream.
import type { Definition, Feature, Owner } from '../feature.js';

/** A recorder cannot follow a change of size, so each stream has a canvas of its own, which keeps its first. */
interface Stream {
  context: CanvasRenderingContext2D;
  tracks: MediaStreamTrack[];
}

export class Capture implements Feature {
  readonly #owner: Owner;
  #isShared = false;
  #streams: Stream[] = [];
  /** Whether the streams have had a picture since the last frame. */
  #isFed = false;

  constructor(owner: Owner) {
    this.#owner = owner;
  }

  /** A stream has a frame only when its canvas is drawn on, so even a still picture is. */
  get pending(): boolean {
    return this.#streams.length > 0;
  }

  get isViewer(): boolean {
    return this.#isShared || this.pending;
  }

  update(): boolean {
    this.#streams = this.#streams.filter(({ context, tracks }) => {
      const isLive = tracks.some(({ readyState }) => readyState === 'live');
      if (!isLive) context.canvas.width = 0;
      return isLive;
    });
    if (!this.isViewer) this.#owner.session()?.viewport.refit();
    else if (!this.#isFed) this.shown();
    this.#isFed = false;
    return false;
  }

  shown(): void {
    const { canvas: picture, isBlank } = this.#owner.view;
    this.#isFed = true;
    for (const { context } of picture.width && !isBlank ? this.#streams : []) {
      const { canvas } = context;
      if (!canvas.width) [canvas.width, canvas.height] = [picture.width, picture.height];
      const scale = Math.min(canvas.width / picture.width, canvas.height / picture.height);
      const [width, height] = [Math.ceil(picture.width * scale), Math.ceil(picture.height * scale)];
      context.clearRect(0, 0, canvas.width, canvas.height);
      context.drawImage(picture, (canvas.width - width) >> 1, (canvas.height - height) >> 1, width, height);
    }
  }

  share(): HTMLCanvasElement {
    if (!this.#isShared) this.#open(() => (this.#isShared = true));
    return this.#owner.view.canvas;
  }

  stream(): MediaStream {
    const canvas = Object.assign(document.createElement('canvas'), { width: 0 });
    // Firefox captures no canvas that lacks a context.
    const context = canvas.getContext('2d') as CanvasRenderingContext2D;
    const streams = this.#streams;
    this.#open(() => streams.push({ context, tracks: [] }));
    this.shown();
    const stream = canvas.captureStream();
    streams.at(-1)?.tracks.push(...stream.getTracks());
    return stream;
  }

  /** `add` gives the picture its viewer. */
  #open(add: () => unknown): void {
    const session = this.#owner.session();
    if (session?.isUnseen) session.reveal(true);
    add();
    session?.fitForMotion();
  }
}

export const capture: Definition = { attributes: {}, resident: Capture };
