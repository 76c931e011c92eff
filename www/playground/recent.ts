// The works that were lately edited on this device, in any tab.

import { ownEngines } from '../core/internals.js';
import { canvasOf, fluid } from './dom.js';
import type { Editor } from './editor.js';
import { asScene } from './formats/draft.js';
import { isSameShape } from './geometry.js';
import { showNotice } from './messages.js';
import { atSize, drawnSize, type Size } from './portable.js';
import { briefly, isSame, newWork, type Work } from './work.js';

/** The second is where the first release kept its one work. */
const [KEY, OLD_KEY] = ['plash-recent', 'plash-playground'];
const MOST_WORKS = 12;
const [THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT] = [320, 180];
/** The fluid takes a moment to show what an edit does. */
const THUMBNAIL_DELAY_MS = 1000;

export interface Recent {
  work: Work;
  time?: number;
  /** The shape of the window that it was drawn in, and the size that keeps its proportions in any other. */
  window?: number;
  size?: Size;
  thumbnail?: string;
}

/** Kept work may come from another release, so the core judges it again. A photo does not outlast its page. */
export async function revived(kept: Work | null | undefined): Promise<Work | undefined> {
  if (typeof kept?.title !== 'string') return;
  await ownEngines.check(asScene(kept.scene));
  const { title, scene, base, run, aspect } = kept;
  return { ...newWork(title, scene), ...(base && { base }), ...(run && { run }), ...(aspect && { aspect }) };
}

function read(): Recent[] {
  try {
    const old = localStorage.getItem(OLD_KEY);
    const kept: Recent[] = JSON.parse(localStorage.getItem(KEY) ?? (old ? `[{"work":${old}}]` : '[]'));
    return kept.filter((recent) => recent?.work?.scene);
  } catch {
    return [];
  }
}

/** The latest first, each ready to open. */
export async function recentWorks(): Promise<Recent[]> {
  const all = read().map(async (recent): Promise<Recent[]> => {
    const work = await revived(recent.work).catch(() => undefined);
    if (!work) return [];
    const size = isSameShape(recent.window ?? 0, innerWidth / innerHeight) ? undefined : recent.size;
    return [{ ...recent, work: { ...work, run: Math.random(), scene: atSize(work.scene, size) } }];
  });
  return (await Promise.all(all)).flat();
}

/** A work takes the place only of what it was an edit of, so that no tab can overwrite another's. */
function remember(work: Work, before: Work): void {
  const others = read().filter((recent) => ![work, before].some(({ scene }) => isSame(scene, recent.work.scene)));
  if (others.length >= MOST_WORKS) {
    // A changed option is less of a loss than a drawing.
    const plain = others.findLastIndex((recent) => !recent.work.aspect);
    others.splice(plain, 1);
  }
  const own = typeof briefly(work) === 'string' ? [] : [{ work, time: Date.now(), window: innerWidth / innerHeight }];
  localStorage.setItem(KEY, JSON.stringify([...own, ...others]));
}

function annotate({ scene }: Work, notes: Partial<Recent>): void {
  const all = read().map((recent) => (isSame(recent.work.scene, scene) ? { ...recent, ...notes } : recent));
  localStorage.setItem(KEY, JSON.stringify(all));
}

async function thumbnail(): Promise<string> {
  const picture = await createImageBitmap(await fluid.toBlob('image/jpeg'));
  const scale = Math.min(THUMBNAIL_WIDTH / picture.width, THUMBNAIL_HEIGHT / picture.height);
  const context = canvasOf(picture.width * scale, picture.height * scale);
  context.drawImage(picture, 0, 0, context.canvas.width, context.canvas.height);
  picture.close();
  return context.canvas.toDataURL('image/jpeg', 0.7);
}

export function keepRecent(editor: Editor): void {
  let [last, timer, hasWarned] = [editor.work, 0, false];
  // These are extras, which a full storage or a failed fluid may go without.
  const decorate = (work: Work, notes: Promise<Partial<Recent>>): void =>
    void notes.then((found) => annotate(work, found)).catch(() => {});
  editor.on('commit', () => {
    const [work, before] = [editor.work, last];
    last = work;
    clearTimeout(timer);
    if (work === before || work.run !== before.run) return;
    try {
      remember(work, before);
    } catch {
      if (!hasWarned) showNotice('This device will not keep this among your recent work. Save it as a file');
      hasWarned = true;
      return;
    }
    decorate(
      work,
      drawnSize(work).then((size) => ({ size })),
    );
    const photograph = async (): Promise<Partial<Recent>> => ({ thumbnail: await thumbnail() });
    timer = setTimeout(() => decorate(work, photograph()), THUMBNAIL_DELAY_MS);
  });
}
