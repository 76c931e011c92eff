import type { Frame } from '../../core/stepper.js';
import { paint } from './view.js';

/** A picture as an image file. It is read at once, and `develop` adds to it what the page lays over it. */
export function encode(
  picture: Frame['picture'],
  develop: (canvas: HTMLCanvasElement) => void,
  type?: string,
  quality?: number,
): Promise<Blob> {
  const canvas = document.createElement('canvas');
  paint(canvas, picture);
  develop(canvas);
  return new Promise((resolve, reject) => {
    const take = (blob: Blob | null): void =>
      blob ? resolve(blob) : reject(new Error('The picture could not be encoded.'));
    canvas.toBlob(take, type, quality);
    canvas.width = 0;
  });
}
