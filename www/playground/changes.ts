// The calls that turn one running scene into another, without disturbing the fluid.
import type { Options, Patch, Scene, SceneObject } from '../core/index.js';
import { isSame, objectsOf } from './work.js';

/** The entries of `next` that differ from `last`, with `null` for those that have gone. */
export function difference<Entries extends Options | Patch>(last: Entries, next: Entries): Entries {
  const keys = Object.keys({ ...last, ...next }).filter((key) => !isSame(last[key], next[key]));
  return Object.fromEntries(keys.map((key) => [key, next[key] ?? null])) as Entries;
}

const isLayer = ({ type }: SceneObject): boolean => type === 'wall' || type === 'gate';
const byId = (scene: Scene): Map<string, SceneObject> =>
  new Map(objectsOf(scene).flatMap((object) => (object.id === undefined ? [] : [[object.id, object]])));

/** Arguments for `edit`, in an order in which no object names one that is missing. */
export function objectEdits(from: Scene, to: Scene): [id: string, patch: Patch | null][] {
  const [last, next] = [byId(from), byId(to)];
  const [added, changed]: [[string, Patch | null][], [string, Patch][]] = [[], []];
  // `edit` adds at the end, and later layers cover earlier ones: those above a restored layer are laid again.
  let relaying = false;
  for (const [id, object] of next) {
    const before = last.get(id);
    if (!before) {
      added.push([id, object]);
      relaying ||= isLayer(object);
    } else if (relaying && isLayer(object)) added.push([id, null], [id, object]);
    else if (!isSame(before, object)) changed.push([id, difference<Patch>(before, object)]);
  }
  const removed = [...last.keys()].filter((id) => !next.has(id)).reverse();
  return [...added, ...changed, ...removed.map((id): [string, null] => [id, null])];
}
