import type { Scene } from './types.js';

type Complete<Each extends Scene> = Each extends unknown
  ? Each & { [Key in 'version' | 'width' | 'height' | 'seed' | 'options' | 'objects']-?: NonNullable<Each[Key]> }
  : never;

/** A scene as a simulation gives it back, in which these keys are always stated. */
export type CompleteScene = Complete<Scene>;
