// The ways in which the picture leaves the element: as its canvas, and as a stream.
import { paint } from '../../display/view.js';
import type { Definition, Feature, Owner } from '../feature.js';

/** A recorder cannot follow a change of size, so each stream has a canvas of its own, which keeps its first. */
interface Stream {
  context: CanvasRenderingContext2D;
  tracks: MediaStreamTrack[];
}

export class Capture implements Feature {
  readonly #owner: Owner;
  #isShared = false;
  /** Stands in for the page's canvas, which has grain over it and not in it. */
  #copy: HTMLCanvasElement | undefined;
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
    const session = this.#owner.session();
    this.#isFed = true;
    if (this.#copy && picture.width) {
      paint(this.#copy, picture);
      session?.develop(this.#copy);
    }
    for (const { context } of picture.width && !isBlank ? this.#streams : []) {
      const { canvas } = context;
      if (!canvas.width) [canvas.width, canvas.height] = [picture.width, picture.height];
      const scale = Math.min(canvas.width / picture.width, canvas.height / picture.height);
      const [width, height] = [Math.ceil(picture.width * scale), Math.ceil(picture.height * scale)];
      context.clearRect(0, 0, canvas.width, canvas.height);
      context.drawImage(picture, (canvas.width - width) >> 1, (canvas.height - height) >> 1, width, height);
      session?.develop(canvas);
    }
  }

  share(): HTMLCanvasElement {
    if (!this.#isShared) this.#open(() => (this.#isShared = true));
    if (!this.#copy && this.#owner.host.hasAttribute('grain')) {
      this.#copy = document.createElement('canvas');
      this.shown();
    }
    return this.#copy ?? this.#owner.view.canvas;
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
