// Types for <plash-fluid> in React's JSX. There is no code: `import type {} from 'plash/jsx'` once.
import type * as React from 'react';
import type { PlashFluidElement, PlashFluidEventMap } from './index.js';
import type { TagProperties } from './tag-properties.js';

/** React listens for a custom element's event by its exact name, hence the lower case. */
type Listeners = {
  [Type in 'ready' | 'frame' | 'sensor' | 'error' as `on${Type}`]?: (event: PlashFluidEventMap[Type]) => void;
};

declare module 'react' {
  namespace JSX {
    interface IntrinsicElements {
      'plash-fluid': React.DetailedHTMLProps<React.HTMLAttributes<PlashFluidElement>, PlashFluidElement> &
        TagProperties &
        Listeners;
    }
  }
}
