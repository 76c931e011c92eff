// Replicas as images. They come late, so whoever asks gets the last one, and is told when to ask again.
import { delay } from '../page/delay.js';
import { contextOf } from './pixels.js';
import type { Replica } from './replica.js';

/** Undefined until the first has come, and null where there can be none, as when a policy forbids `data:` images. */
export type Snapshot = HTMLImageElement | null | undefined;

interface Entry {
  image?: Snapshot;
  key?: string;
  loading?: Promise<void>;
  copiedAt: number;
  /** When it may next be copied. */
  restsUntil: number;
}

/** Copying is slow, so an element that keeps changing rests this many times as long as its copy took. */
const REST = 10;

const entries = new WeakMap<Element, Record<string, Entry>>();

let stamps = 0;
/** A number greater than any before, to tell which of two events came first. */
export const stamp = (): number => ++stamps;

async function decoded(src: string): Promise<HTMLImageElement> {
  const image = Object.assign(new Image(), { src });
  await image.decode();
  return image;
}

async function render({ markup, files }: Replica): Promise<HTMLImageElement> {
  let sprites = '';
  const inline = async (address: string): Promise<string> => {
    const response = await fetch(address, { cache: 'force-cache' });
    if (!response.ok) throw response;
    const id = /\.svg(\?.*)?(#.*)/.exec(address)?.[2];
    if (id) {
      // `<use>` takes no `data:` address, so its file goes in whole.
      const text = await response.text();
      sprites += text.slice(text.indexOf('<svg'));
      return id;
    }
    const reader = new FileReader();
    reader.readAsDataURL(await response.blob());
    await new Promise((resolve) => reader.addEventListener('loadend', resolve));
    return reader.result as string;
  };
  // Of a font's several formats, some may not exist.
  const inlined = await Promise.all(files.map((file) => inline(file).catch(() => '')));
  if (files.length && !inlined.some(Boolean)) throw files;
  const whole = markup
    .replace(/@@(\d+)@@/g, (_, index) => inlined[index] ?? '')
    .replace(/<\/svg>$/, (end) => `<defs>${sprites}</defs>${end}`);
  const image = await decoded(`data:image/svg+xml,${encodeURIComponent(whole)}`);
  const parts = inlined.filter((part) => part.startsWith('data:image/'));
  if (parts.length) {
    // Firefox's `decode` does not wait for the images within. Drawing starts them, and the same loads end after them.
    contextOf(document, 1, 1).drawImage(image, 0, 0, 1, 1);
    await Promise.allSettled(parts.map(decoded));
    await delay(0);
  }
  return image;
}

/**
 * The latest image of one aspect of an element, which last changed at the `stamp` called `changedAt`. `again` gets a
 * promise of the time to ask for a newer one.
 */
export function snapshot(
  element: Element,
  aspect: string,
  changedAt: number,
  copy: () => Replica,
  again: (time: Promise<void>) => void,
): Snapshot {
  const aspects = entries.get(element) ?? {};
  entries.set(element, aspects);
  aspects[aspect] ??= { copiedAt: 0, restsUntil: 0 };
  const entry = aspects[aspect];
  const start = performance.now();
  // A refusal is final, or each try would be reported as a breach of the page's policy.
  if (entry.image === null) return null;
  if (entry.copiedAt <= changedAt && !entry.loading && start >= entry.restsUntil) {
    const replica = copy();
    const key = replica.markup + replica.files;
    [entry.copiedAt, entry.restsUntil] = [stamp(), start + (performance.now() - start) * REST];
    if (key !== entry.key) {
      entry.loading = render(replica)
        .catch(() => null)
        .then((image) => {
          [entry.image, entry.loading] = [image, undefined];
        });
    }
    entry.key = key;
  }
  if (entry.loading || entry.copiedAt <= changedAt) again(entry.loading ?? delay(entry.restsUntil - start + 1));
  return entry.image;
}
