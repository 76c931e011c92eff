// The calls that turn one running scene into another, without disturbing the fluid.
import type { Patch } from '../core/index.js';
import type { Draft, DraftObject } from './formats/draft.js';
import { isSame, objectsOf } from './scene.js';

/** The entries of `next` that differ from `last`, with `null` for those that have gone. */
export function difference<Entries extends Patch>(last: Entries, next: Entries): Entries {
  const keys = Object.keys({ ...last, ...next }).filter((key) => !isSame(last[key], next[key]));
  return Object.fromEntries(keys.map((key) => [key, next[key] ?? null])) as Entries;
}

const isLayer = ({ type }: DraftObject): boolean => type === 'wall' || type === 'gate';
const byId = (scene: Draft): Map<string, DraftObject> =>
  new Map(objectsOf(scene).flatMap((object) => (object.id === undefined ? [] : [[object.id, object]])));

/** Arguments for `edit`, in an order in which no object names one that is missing. */
export function objectEdits(from: Draft, to: Draft): [id: string, patch: Patch | null][] {
  const [last, next] = [byId(from), byId(to)];
  const [added, changed]: [[string, Patch | null][], [string, Patch][]] = [[], []];
  const relaid = new Set<unknown>();
  // `edit` adds at the end, and later layers cover earlier ones: those above a restored layer are laid again.
  let relaying = false;
  for (const [id, object] of next) {
    const before = last.get(id);
    if (!before || (relaying && isLayer(object))) {
      if (before) {
        relaid.add(id);
        added.push([id, null]);
      }
      added.push([id, object]);
      relaying ||= isLayer(object);
    } else if (!isSame(before, object)) changed.push([id, difference<Patch>(before, object)]);
  }
  // A gate cannot be lifted while a tap names it.
  const naming = [...last].filter(([, { gate }]) => relaid.has(gate));
  const unlinked = naming.map(([id]): [string, Patch] => [id, { gate: null }]);
  const relinked = naming.map(([id]): [string, Patch] => [id, { gate: next.get(id)?.gate ?? null }]);
  const removed = [...last.keys()].filter((id) => !next.has(id)).reverse();
  return [...unlinked, ...added, ...changed, ...relinked, ...removed.map((id): [string, null] => [id, null])];
}
