// The ways in which the picture leaves the element: as its canvas, and as a stream.
import type { Definition, Feature, Owner } from '../feature.js';

export class Capture implements Feature {
  readonly #owner: Owner;
  #isShared = false;
  #tracks: MediaStreamTrack[] = [];

  constructor(owner: Owner) {
    this.#owner = owner;
  }

  /** A stream has a frame only when the canvas is drawn on, so while this holds, even a still picture is. */
  get pending(): boolean {
    this.#tracks = this.#tracks.filter(({ readyState }) => readyState === 'live');
    return this.#tracks.length > 0;
  }

  get isViewer(): boolean {
    return this.#isShared || this.pending;
  }

  update(): boolean {
    this.#owner.session()?.touch();
    return false;
  }

  share(): HTMLCanvasElement {
    if (!this.#isShared) {
      this.#isShared = true;
      this.#owner.session()?.touch();
    }
    return this.#owner.view.canvas;
  }

  stream(): MediaStream {
    // Firefox captures no canvas that lacks a context.
    this.#owner.view.canvas.getContext('2d');
    const stream = this.#owner.view.canvas.captureStream();
    this.#tracks.push(...stream.getTracks());
    this.#owner.session()?.touch();
    return stream;
  }
}

export const capture: Definition = { attributes: {}, resident: Capture };
