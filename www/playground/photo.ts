// The photo behind the fluid: the visitor's own, or a sample in a scene that would be empty without one.
import { canvasOf, find, fluid, pixelsOf, siteText } from './dom.js';
import { isForPhoto, type PhotoFit } from './formats/photo.js';
import { showNotice } from './messages.js';
import { readPhoto } from './photo-store.js';
import { engineOf } from './scene.js';
import type { Work } from './work.js';

const image = find<HTMLImageElement>('#photo');

export const hasPhoto = ({ scene, photo }: Work): boolean => (photo ? engineOf(scene).backdrop : isForPhoto(scene));
export const fitOf = ({ fit }: Work): PhotoFit => fit ?? 'cover';

/** As a data address, since a page that was opened from disk may show a file but not read its pixels. */
export const samplePhoto = (): Promise<string> => siteText('plashPhoto', 'photo.js');

/** The data address of the photo that a work shows, if it shows one. */
export async function photoOf(work: Work): Promise<string | undefined> {
  if (!hasPhoto(work)) return undefined;
  const own = work.photo && (await readPhoto(work.photo));
  if (work.photo && !own) showNotice('Your photo is no longer on this device, so a sample is shown. Drop it in again');
  return own || samplePhoto();
}

let wanted = 'false';

export async function showPhoto(work: Work): Promise<void> {
  image.style.objectFit = fitOf(work);
  const choice = `${hasPhoto(work) && work.photo}`;
  if (choice === wanted) return;
  wanted = choice;
  try {
    const source = await photoOf(work);
    if (choice !== wanted) return;
    if (source) image.src = source;
    fluid.backdrop = source ? '#photo' : null;
  } catch (error) {
    showNotice('The photo could not be shown', error);
  }
}

/** The pixels that the photo has within a picture of some shape. */
export function photoPixels(aspect: number): number {
  const height = Math.min(image.naturalHeight, image.naturalWidth / aspect);
  return height * height * aspect;
}

/** The photo as it lies on screen, as the field `backdrop` of a picture of that size. */
export function backdropOf(work: Work, width: number, height: number): Uint8ClampedArray {
  const [context, fit] = [canvasOf(width, height), fitOf(work)];
  const scales = [width / image.naturalWidth, height / image.naturalHeight];
  const scale = (fit === 'cover' ? Math.max : Math.min)(...scales);
  const [across, down] = fit === 'fill' ? [width, height] : [image.naturalWidth * scale, image.naturalHeight * scale];
  context.imageSmoothingQuality = 'high';
  context.drawImage(image, (width - across) / 2, (height - down) / 2, across, down);
  return pixelsOf(context).data;
}
