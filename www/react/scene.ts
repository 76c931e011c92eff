// A scene that is an object, which no attribute can hold.
import {
  createElement,
  type ReactElement,
  type RefObject,
  useMemo,
  useRef,
  useState,
  useSyncExternalStore,
} from 'react';
import type { PlashFluidElement, Scene } from '../index.js';
import { useCommitEffect } from './commit.js';
import { toJson } from './json.js';

const subscribeToNothing = () => () => {};

/** Whether this render is on a server, or hydrates what one has sent. */
const useIsServed = (): boolean =>
  useSyncExternalStore(
    subscribeToNothing,
    () => false,
    () => true,
  );

function scriptOf(scene: Scene): ReactElement {
  const __html = toJson(scene).replaceAll('<', '\\u003c');
  // biome-ignore lint/security/noDangerouslySetInnerHtml: React 18 would escape a child's quotes. With no `<`, no text can end the script.
  return createElement('script', { type: 'application/json', dangerouslySetInnerHTML: { __html } });
}

/** Sets the property `scene` when its content changes. A server's scene is instead the child that this returns, so that
 * the element can start it before the page is hydrated, and need not start again after. */
export function useSceneObject(ref: RefObject<PlashFluidElement | null>, scene: Scene | null): ReactElement | null {
  const content = useMemo(() => scene && toJson(scene, true), [scene]);
  const isServed = useIsServed();
  const [served, setServed] = useState(() => (isServed && scene ? { content, script: scriptOf(scene) } : null));
  if (served && served.content !== content) setServed(null);

  const given = useRef(served?.content ?? null);
  useCommitEffect(() => {
    const element = ref.current;
    if (!element || content === given.current) return;
    given.current = content;
    // A name has taken the object's place already, and `null` would remove it.
    if (scene || !element.hasAttribute('scene')) element.scene = scene;
  });
  return served?.script ?? null;
}
