// The photo behind the fluid: the visitor's own, or a sample in a scene that would be empty without one.
import { find, fluid, siteText } from './dom.js';
import { showNotice } from './messages.js';
import { engineOf, type Work } from './work.js';

const SAMPLE = 'www/examples/photo.jpg';
const image = find<HTMLImageElement>('#photo');

/** A gradient is dragged as a photo is, but needs none. Nor do ripples that have a floor or a view of their own. */
export function isForPhoto(scene: Work['scene']): boolean {
  const { gradient, distortion, reveal, colors, view } = scene.options ?? {};
  return engineOf(scene).surface ? !colors && view !== 'height' : Boolean(!gradient && (distortion || reveal));
}

export function photoOf({ scene, photo }: Work): string | undefined {
  return photo ?? (isForPhoto(scene) ? SAMPLE : undefined);
}

let wanted: string | undefined;

export async function showPhoto(work: Work): Promise<void> {
  const address = photoOf(work);
  if (address === wanted) return;
  wanted = address;
  try {
    // A page that was opened from disk may show a file, but not read its pixels.
    const isBarred = address === SAMPLE && location.protocol === 'file:';
    const source = isBarred ? await siteText('plashPhoto', 'photo.js') : address;
    if (address !== wanted) return;
    if (source) image.src = source;
    fluid.backdrop = source ? '#photo' : null;
  } catch (error) {
    showNotice('The photo could not be shown', error);
  }
}

/** Draws the photo so that it covers a canvas, as it does on screen. */
export function drawPhoto(context: CanvasRenderingContext2D): void {
  const { width, height } = context.canvas;
  const scale = Math.max(width / image.naturalWidth, height / image.naturalHeight);
  const [across, down] = [image.naturalWidth * scale, image.naturalHeight * scale];
  context.imageSmoothingQuality = 'high';
  context.drawImage(image, (width - across) / 2, (height - down) / 2, across, down);
}
