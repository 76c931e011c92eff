// The states of an image, a video and a canvas, and how each tells of something new.
import type { Subscriptions } from '../../page/subscriptions.js';

export type Source = HTMLImageElement | HTMLVideoElement | HTMLCanvasElement;
export type Size = [width: number, height: number];

export const isImage = (source: Source): source is HTMLImageElement => source.localName === 'img';
export const isVideo = (source: Source): source is HTMLVideoElement => source.localName === 'video';
export const isCanvas = (source: Source): source is HTMLCanvasElement => source.localName === 'canvas';

/** Its own size, or undefined while it has no picture to give. */
export function sizeOf(source: Source): Size | undefined {
  if (isImage(source)) {
    if (!source.complete) return;
    if (!source.naturalWidth) throw new Error(`could not load ${source.currentSrc || 'its image, which has no src'}`);
    return [source.naturalWidth, source.naturalHeight];
  }
  if (isCanvas(source)) return source.width && source.height ? [source.width, source.height] : undefined;
  // With <source> children, the video itself has no error.
  const hasNothing = source.networkState === source.NETWORK_NO_SOURCE && source.currentSrc;
  if (source.error || hasNothing) throw new Error(`could not play ${source.currentSrc}`);
  const isReady = source.readyState >= source.HAVE_CURRENT_DATA && source.videoWidth;
  return isReady ? [source.videoWidth, source.videoHeight] : undefined;
}

/** Whether the page goes on showing its last picture while it has none to give, as it does between two. */
export const lingers = (source: Source): boolean => isImage(source) || (isVideo(source) && source.videoWidth > 0);

/** The address of an image to draw in its place, if any: the poster that a video shows until it is first played or sought,
 * or an SVG's own, since Safari gives one that is laid out no size but that of its box. */
export function standInFor(source: Source): string {
  if (isImage(source)) return /\.svg($|[?#])|^data:image\/svg/i.test(source.currentSrc) ? source.currentSrc : '';
  return isVideo(source) && source.paused && !source.played.length && !source.currentTime ? source.poster : '';
}

/** Calls `notice` for each new frame of a video. */
export function watchFrames(video: HTMLVideoElement, subscriptions: Subscriptions, notice: () => void): void {
  let request = 0;
  const ask = (): void => {
    // floor: without it, a playing video is read in every frame.
    request = video.requestVideoFrameCallback?.(() => {
      notice();
      ask();
    });
  };
  ask();
  // floor: as above.
  subscriptions.onEnd(() => video.cancelVideoFrameCallback?.(request));
}
