import { builtInScenes } from '../generated/scenes.js';
import type { Scene } from './types.js';

function deepFreeze<Tree>(tree: Tree): Tree {
  if (typeof tree === 'object' && tree) Object.values(tree).forEach(deepFreeze);
  return Object.freeze(tree);
}

/** The built-in scenes by name. They are shared, so they are frozen: copy one to change it. */
export const scenes: Readonly<Record<string, Scene>> = deepFreeze(builtInScenes as Record<string, Scene>);
