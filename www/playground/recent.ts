// The works that were lately edited on this device, in any tab.

import { ownEngines } from '../core/internals.js';
import { canvasOf, fluid } from './dom.js';
import type { Editor } from './editor.js';
import { asScene } from './formats/draft.js';
import { showNotice } from './messages.js';
import { isSame } from './scene.js';
import { briefly, newWork, type Work } from './work.js';

/** The second is where the first release kept its one work. */
const [KEY, OLD_KEY] = ['plash-recent', 'plash-playground'];
const MOST_WORKS = 12;
const [THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT] = [320, 180];
/** The fluid takes a moment to show what an edit does. */
const THUMBNAIL_DELAY_MS = 1000;

export interface Recent {
  work: Work;
  time?: number;
  thumbnail?: string;
}

/** Kept work may come from another release, so the core judges it again. */
export async function revived(kept: Work | null | undefined): Promise<Work | undefined> {
  if (typeof kept?.title !== 'string') return;
  await ownEngines.check(asScene(kept.scene));
  const { title, scene, run } = kept;
  const work = newWork(title, scene);
  return { ...kept, ...work, run: run || work.run };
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
    return work ? [{ ...recent, work: { ...work, run: Math.random() } }] : [];
  });
  return (await Promise.all(all)).flat();
}

const isAlike = (first: Work, second: Work): boolean =>
  isSame(first.scene, second.scene) && first.photo === second.photo;

/** A work takes the place only of what it was an edit of, so that no tab can overwrite another's. */
function remember(work: Work, before: Work): void {
  const others = read().filter((recent) => ![work, before].some((each) => isAlike(each, recent.work)));
  if (others.length >= MOST_WORKS) {
    // A changed option is less of a loss than a drawing.
    const plain = others.findLastIndex((recent) => !recent.work.aspect && !recent.work.photo);
    others.splice(plain, 1);
  }
  const own = typeof briefly(work) === 'string' && !work.photo ? [] : [{ work, time: Date.now() }];
  localStorage.setItem(KEY, JSON.stringify([...own, ...others]));
}

function annotate(work: Work, notes: Partial<Recent>): void {
  const all = read().map((recent) => (isAlike(recent.work, work) ? { ...recent, ...notes } : recent));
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
  editor.on('commit', () => {
    const [work, before] = [editor.work, last];
    last = work;
    if (work !== before) clearTimeout(timer);
    if (work === before || (work.run !== before.run && !work.photo)) return;
    try {
      remember(work, work.run === before.run ? before : work);
    } catch {
      if (!hasWarned) showNotice('This device will not keep this among your recent work. Save it as a file');
      hasWarned = true;
      return;
    }
    // A full storage or a failed fluid may go without it.
    const photograph = (): Promise<void> =>
      thumbnail()
        .then((picture) => annotate(work, { thumbnail: picture }))
        .catch(() => {});
    timer = setTimeout(photograph, THUMBNAIL_DELAY_MS);
  });
}
