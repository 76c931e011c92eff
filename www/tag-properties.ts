// What a framework's template may set on the tag.
import type { PlashFluidElement } from './element/element.js';
import type { MirroredProperties } from './element/properties.js';

export type WritableProperties = Partial<
  Pick<PlashFluidElement, keyof MirroredProperties | 'scene' | 'options' | 'paused'>
>;

export type TagProperties = WritableProperties & {
  'pointer-ignore'?: PlashFluidElement['pointerIgnore'];
  'reduced-motion'?: PlashFluidElement['reducedMotion'];
  'keep-alive'?: boolean | string;
};
