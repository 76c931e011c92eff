// A scene as an editor holds it. Its engine and its objects' types are known only at run time, so any key of the format
// may be read, and it is the core that says whether they belong together.
import type { Options, Scene, SceneObject } from '../../core/index.js';

type KeysOf<Union> = Union extends unknown ? keyof Union : never;
type ValueAt<Union, Key> = Union extends unknown ? (Key extends keyof Union ? Union[Key] : never) : never;
type Merged<Union> = { [Key in KeysOf<Union>]?: NonNullable<ValueAt<Union, Key>> };

export type DraftObject = Merged<SceneObject> & Pick<SceneObject, 'type'>;

export type Draft = Omit<Merged<Scene>, 'options' | 'objects'> &
  Pick<Scene, 'engine'> & { options?: Options; objects?: readonly DraftObject[] };

/** For a call to the core or the element, which checks it. */
export const asScene = (draft: Draft | string): Scene | string => draft as Scene | string;

export const asDraft = (scene: Scene): Draft => scene as Draft;
