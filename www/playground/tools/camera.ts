// The element turns a 3D scene's camera by itself, and the work has to learn where to.

import { find, fluid } from '../dom.js';
import type { Editor } from '../editor.js';
import { asDraft } from '../formats/draft.js';
import { rounded } from '../geometry.js';
import { engineOf, withOptions } from '../work.js';

const CAMERA = ['yaw', 'pitch', 'zoom'] as const;
/** A wheel has no release, so its turns are one step of the history until it has rested this long. */
const WHEEL_REST_MS = 300;

export function followCamera(editor: Editor): void {
  let timer = 0;
  const note = async ({ type }: Event): Promise<void> => {
    const { work } = editor;
    if (!engineOf(work.scene).camera) return;
    const options = (await fluid.getScene().then(asDraft, () => undefined))?.options;
    if (!options || work !== editor.work) return;
    const moved = CAMERA.filter((name) => options?.[name] !== work.scene.options?.[name]);
    if (!moved.length) return;
    editor.preview(
      withOptions(work.scene, Object.fromEntries(moved.map((name) => [name, rounded(options?.[name] as number)]))),
    );
    clearTimeout(timer);
    if (type === 'wheel') timer = setTimeout(() => editor.commit(), WHEEL_REST_MS);
    else editor.commit();
  };
  // The element leaves a plain wheel to its page, and this page has nothing to scroll.
  find('#stage').addEventListener(
    'wheel',
    ({ ctrlKey, deltaY, deltaMode }) => {
      const pinch = { ctrlKey: true, deltaY: deltaMode ? deltaY * 4 : deltaY / 8 };
      if (!ctrlKey && engineOf(editor.scene).camera) fluid.dispatchEvent(new WheelEvent('wheel', pinch));
    },
    { passive: true },
  );
  for (const type of ['pointerup', 'pointercancel', 'keyup', 'wheel']) {
    find('#stage').addEventListener(type, note, { passive: true });
  }
}
