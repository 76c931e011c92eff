// Turns an image, a canvas or a frame of video into the bytes of the field `backdrop`, on either thread.

/** Where the source goes, in the picture's pixels. */
export type Placement = [left: number, top: number, width: number, height: number];

export class FrameReader {
  #context: OffscreenCanvasRenderingContext2D | undefined;

  /** Throws a `SecurityError` for pixels that belong to another origin. */
  read(source: CanvasImageSource, placement: Placement, width: number, height: number, isStill = false): ImageData {
    let context = this.#context;
    if (context?.canvas.width !== width || context.canvas.height !== height) {
      context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true }) ?? undefined;
      if (!context) throw new Error('the browser has no canvas to spare');
    }
    // A canvas that has been tainted stays so, and is not kept.
    this.#context = undefined;
    context.clearRect(0, 0, width, height);
    // floor: without it, a large photo is scaled down a little less smoothly.
    context.imageSmoothingQuality = isStill ? 'high' : 'low';
    context.drawImage(source, ...placement);
    const image = context.getImageData(0, 0, width, height);
    // Safari is slow to free a canvas that is merely let go of.
    if (isStill) context.canvas.width = 0;
    else this.#context = context;
    return image;
  }
}
