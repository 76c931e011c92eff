// Edits of a scene. None changes it in place, so that the history can share its parts.
import type { Options } from '../core/index.js';
import type { Draft, DraftObject } from './formats/draft.js';
import { objectsOf } from './scene.js';

function freeId(type: string, taken: ReadonlySet<string | undefined>): string {
  let number = taken.size + 1;
  while (taken.has(`${type}-${number}`)) number++;
  return `${type}-${number}`;
}

/** The scene with one more object, which gets an id. */
export function withObject(scene: Draft, { type, ...keys }: DraftObject): Draft {
  const id = freeId(type, new Set(objectsOf(scene).map((object) => object.id)));
  return { ...scene, objects: [...objectsOf(scene), { type, id, ...keys }] };
}

export const withPatch = (scene: Draft, target: DraftObject, patch: object): Draft => ({
  ...scene,
  objects: objectsOf(scene).map((object) => (object.id === target.id ? { ...object, ...patch } : object)),
});

/** The scene without these objects, their joints, and the other objects' links to them. */
export function without(scene: Draft, gone: readonly DraftObject[]): Draft {
  const ids = new Set<unknown>(gone.map((object) => object.id));
  const unlinked = (object: DraftObject): DraftObject => {
    const key = (['gate', 'feeds'] as const).find((link) => object[link] !== undefined && ids.has(object[link]));
    return key ? (Object.fromEntries(Object.entries(object).filter(([name]) => name !== key)) as DraftObject) : object;
  };
  return {
    ...scene,
    objects: objectsOf(scene)
      .filter(({ type, id, body, to }) => !(type === 'joint' ? [id, body, to] : [id]).some((each) => ids.has(each)))
      .map(unlinked),
  };
}

/** `null` puts an option back to its default. */
export function withOptions(scene: Draft, patch: Options): Draft {
  const entries = Object.entries({ ...scene.options, ...patch }).filter(
    ([, value]) => value !== null && value !== undefined,
  );
  return { ...scene, options: Object.fromEntries(entries) };
}

/** The scene with an id on every object, which is what `edit` needs to reach it. */
export function editable(scene: Draft): Draft {
  const taken = new Set(objectsOf(scene).flatMap((object) => object.id ?? []));
  const objects = objectsOf(scene).map(({ type, id, ...keys }) => {
    const own = id ?? freeId(type, taken);
    taken.add(own);
    return { type, id: own, ...keys };
  });
  const stated = Object.entries(scene).filter(([key, value]) => value !== null && key !== '$schema');
  return withOptions({ ...(Object.fromEntries(stated) as Draft), objects }, {});
}
