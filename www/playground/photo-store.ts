// The visitor's photos, as data addresses on this device. A work holds only a key, so that it stays small.
import { createStore, delMany, get, keys, set } from 'idb-keyval';
import { showNotice } from './messages.js';

/** More than the recent works can name. */
const MOST_PHOTOS = 24;
const store = createStore('plash-playground', 'photos');
const known = new Map<string, string>();

async function persist(key: string, address: string): Promise<void> {
  await set(key, address, store);
  // The keys sort by age.
  await delMany((await keys(store)).slice(0, -MOST_PHOTOS), store);
}

/** Gives its key. */
export async function keepPhoto(address: string): Promise<string> {
  const key = [...known].find(([, each]) => each === address)?.[0] ?? `${Date.now()}-${Math.random()}`;
  known.set(key, address);
  await persist(key, address).catch(() => {
    // After whatever the caller goes on to do, which may clear the notices.
    setTimeout(
      showNotice,
      100,
      'This device will not keep your photo past a reload. Save the running state to keep it',
    );
  });
  return key;
}

export const readPhoto = async (key: string): Promise<string | undefined> =>
  known.get(key) ?? get<string>(key, store).catch(() => undefined);
