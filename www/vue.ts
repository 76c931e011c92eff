// Types for <plash-fluid> in Vue's templates. There is no code: `import type {} from 'plash/vue'` once.
import type { HTMLAttributes, PublicProps } from 'vue';
import type { PlashFluidElement, PlashFluidEventMap } from './index.js';
import type { TagProperties } from './tag-properties.js';

type Events = Pick<PlashFluidEventMap, 'ready' | 'frame' | 'sensor' | 'error'>;
type Listeners = { [Type in keyof Events as `on${Capitalize<Type>}`]?: (event: Events[Type]) => void };

declare module 'vue' {
  interface GlobalComponents {
    'plash-fluid': new () => PlashFluidElement & {
      $props: TagProperties & Listeners & Omit<HTMLAttributes, 'onError'> & PublicProps;
    };
  }
}
