// Keeps the work in the tab's history, for a reload and for Back, and in the address, for a copy of it.
// A link that is opened afresh has no history entry, and so shows what its sender sent.
import type { Editor } from './editor.js';
import { readLink, writeLink } from './formats/link.js';
import { readLinkedPhoto } from './formats/photo.js';
import { showNotice } from './messages.js';
import { closeDialogs, onDialogOpen } from './panels/dialogs.js';
import { keepPhoto } from './photo-store.js';
import { portable } from './portable.js';
import { revived } from './recent.js';
import { briefly, builtInWork, newWork, type Work } from './work.js';

const STORAGE_KEY = 'plash-playground';
const FIRST_SCENE = 'ink';
/** A longer address slows the browser's own address bar. Share still gives the link. */
const MAX_ADDRESS = 30_000;

interface Entry {
  work?: Work;
  /** Whether it was added only so that Back can close a dialog. The next dialog or scene takes it over. */
  isSpare?: boolean;
}

const entry = (): Entry => history.state ?? {};

async function addressedWork(): Promise<Work | undefined> {
  const kept = await revived(entry().work).catch(() => undefined);
  if (kept) return kept;
  try {
    const linked = await readLink(location.hash);
    const work = typeof linked === 'string' ? builtInWork(linked) : linked && newWork('Shared scene', linked);
    const { address, fit } = readLinkedPhoto(location.hash);
    return work && { ...work, ...(address && { photo: await keepPhoto(address) }), ...(fit && { fit }) };
  } catch (error) {
    showNotice('This link could not be opened', error);
    return undefined;
  }
}

/** Chromium drops the history entry's state if the address changes while a reload is on its way, and a link takes a
 * moment to write. So a page that goes leaves its work in the tab's storage too, for a reload to put back. */
function leaveForReload(work?: Work): void {
  try {
    sessionStorage.removeItem(STORAGE_KEY);
    if (work) sessionStorage.setItem(STORAGE_KEY, JSON.stringify(work));
  } catch {
    // Storage may be full or forbidden, and the history entry nearly always holds the work.
  }
}

function takeAfterReload(): void {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  try {
    const left = navigation?.type === 'reload' && sessionStorage.getItem(STORAGE_KEY);
    if (left) history.replaceState({ ...entry(), work: JSON.parse(left) }, '');
  } catch {
    // As above.
  }
  leaveForReload();
}

export async function firstWork(): Promise<Work> {
  takeAfterReload();
  return (await addressedWork()) ?? builtInWork(FIRST_SCENE);
}

export function keepWork(editor: Editor): void {
  let written = editor.work;
  /** Each run's last state, since the entry under a spare one misses the edits that were made after it. */
  const latest = new Map([[written.run, written]]);
  let { isSpare = false } = entry();
  let isTravelling = false;
  let retry = 0;

  const write = async (isNew = false): Promise<void> => {
    const { work } = editor;
    const page = location.href.replace(/#.*/, '');
    clearTimeout(retry);
    try {
      history[isNew ? 'pushState' : 'replaceState']({ work, isSpare }, '');
      const fragment = await portable(work)
        .then((whole) => writeLink(briefly(whole)))
        .catch(() => '');
      if (work !== written || entry().work?.run !== work.run) return;
      const address = fragment && fragment.length < MAX_ADDRESS ? `${page}#${fragment}` : page;
      history.replaceState({ work, isSpare }, '', address);
    } catch (error) {
      // Safari allows only so many of these calls in ten seconds.
      if ((error as Error).name === 'SecurityError') retry = setTimeout(() => write(), 2000);
      else showNotice('This scene is too large to outlast a reload. Save it as a file');
    }
  };
  /** Leaves the present entry for Back to return to. */
  const advance = (left: Work, toSpare: boolean): Promise<void> => {
    const isNew = !isSpare;
    if (!entry().work) history.replaceState({ work: left }, '');
    isSpare = toSpare;
    return write(isNew);
  };

  // The address may be behind the work that a reload brought.
  if (entry().work) void write();
  addEventListener('pagehide', () => leaveForReload(entry().work || editor.work !== written ? editor.work : undefined));
  editor.on('commit', () => {
    const [work, left] = [editor.work, written];
    if (work === left) return;
    written = work;
    latest.set(work.run, work);
    void (work.run === left.run || isTravelling ? write() : advance(left, false));
  });
  onDialogOpen(() => isSpare || advance(editor.work, true));
  addEventListener('popstate', async () => {
    const [wasSpare, hadDialog, arrived] = [isSpare, closeDialogs(), entry()];
    isSpare = arrived.isSpare ?? false;
    const isSameRun = arrived.work?.run === editor.work.run;
    const work = isSameRun ? undefined : (latest.get(arrived.work?.run ?? 0) ?? (await addressedWork()));
    if (work) {
      isTravelling = true;
      editor.open(work);
      isTravelling = false;
    } else void write();
    // The dialog had been closed some other way, and this press of Back should not seem to do nothing.
    if (isSameRun && wasSpare && !hadDialog) history.back();
  });
}
