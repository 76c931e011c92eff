// A photo beside a scene in a link: `&photo=` and a JPEG, PNG or WebP file in base64url, and `&fit=`.
import { engines } from '../../generated/engines.js';
import type { Draft } from './draft.js';

export const PHOTO_FITS = { cover: 'Fill and crop', contain: 'Show all', fill: 'Stretch' };
export type PhotoFit = keyof typeof PHOTO_FITS;

/** By how a file of each kind begins, in base64. */
const KINDS = { '/9j/': 'jpeg', iVBOR: 'png', UklGR: 'webp' };

/** A gradient is dragged as a photo is, but needs none. Nor do ripples that have a floor or a view of their own. */
export function isForPhoto({ engine, options }: Draft): boolean {
  const { gradient, distortion, reveal, colors, view } = options ?? {};
  return engines[engine].surface ? !colors && view !== 'height' : Boolean(!gradient && (distortion || reveal));
}

/** What to add to a link's fragment, for a photo's data address. */
export function writePhoto(address: string | undefined, fit: PhotoFit): string {
  const data = address?.replace(/^.*?,/, '').replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  return `${fit === 'cover' ? '' : `&fit=${fit}`}${data ? `&photo=${data}` : ''}`;
}

/** The address holds a picture's bytes and nothing else, whatever the link said. */
export function readLinkedPhoto(fragment: string): { address?: string; fit?: PhotoFit } {
  const parts = new URLSearchParams(fragment.replace(/^#/, ''));
  const [fit, data] = [parts.get('fit') ?? '', parts.get('photo')?.replace(/[^\w-]/g, '')];
  const base64 = data?.replaceAll('-', '+').replaceAll('_', '/');
  const kind = Object.entries(KINDS).find(([start]) => base64?.startsWith(start))?.[1];
  const isWhole = kind && base64 && base64.length % 4 !== 1 && !isCutShort(atob(base64));
  if (base64 && !isWhole) throw new TypeError("the link's photo is cut off or damaged: ask for it again");
  return {
    ...(base64 && { address: `data:image/${kind};base64,${base64}` }),
    ...(Object.hasOwn(PHOTO_FITS, fit) && { fit: fit as PhotoFit }),
  };
}

/** Browsers show whatever part of a picture there is, and say nothing. `bytes` has a character for each byte. */
export function isCutShort(bytes: string): boolean {
  const byte = (at: number): number => bytes.charCodeAt(at);
  if (bytes.startsWith('\x89PNG')) return !bytes.includes('\0\0\0\0IEND');
  if (bytes.startsWith('GIF8')) return !bytes.slice(-64).includes('\0;');
  if (bytes.startsWith('RIFF')) return bytes.length < 8 + byte(4) + 256 * (byte(5) + 256 * (byte(6) + 256 * byte(7)));
  if (!bytes.startsWith('\xff\xd8')) return false;
  // The segments before the scan may hold a thumbnail, with an end of its own.
  let at = 2;
  while (byte(at) === 0xff && byte(at + 1) !== 0xda)
    at += byte(at + 1) === 0xff ? 1 : 2 + 256 * byte(at + 2) + byte(at + 3);
  return !bytes.includes('\xff\xd9', at);
}
