// The element turns a 3D scene's camera by itself, and the work has to learn where to.

import { find, fluid } from '../dom.js';
import type { Editor } from '../editor.js';
import { withOptions } from '../edits.js';
import { asDraft } from '../formats/draft.js';
import { rounded } from '../geometry.js';
import { engineOf } from '../scene.js';

const CAMERA = ['yaw', 'pitch', 'zoom'] as const;
/** A wheel has no release, so its turns are one step of the history until it has rested this long. */
const WHEEL_REST_MS = 300;

/** Says whether it had moved. */
export async function noteCamera(editor: Editor): Promise<boolean> {
  const { run } = editor.work;
  const options = (await fluid.getScene().then(asDraft, () => undefined))?.options;
  const { scene } = editor;
  if (!options || run !== editor.work.run) return true;
  const moved = CAMERA.filter((name) => options[name] !== scene.options?.[name]);
  const patch = Object.fromEntries(moved.map((name) => [name, rounded(Number(options[name]))]));
  return moved.length > 0 && editor.preview(withOptions(scene, patch));
}

export function followWheel(editor: Editor): void {
  let timer = 0;
  // The element leaves a plain wheel to its page, and this page has nothing to scroll.
  find('#stage').addEventListener(
    'wheel',
    async ({ ctrlKey, deltaY, deltaMode }) => {
      if (!engineOf(editor.scene).camera) return;
      const pinch = { ctrlKey: true, deltaY: deltaMode ? deltaY * 4 : deltaY / 8 };
      if (!ctrlKey) fluid.dispatchEvent(new WheelEvent('wheel', pinch));
      await noteCamera(editor);
      clearTimeout(timer);
      timer = setTimeout(() => editor.commit(), WHEEL_REST_MS);
    },
    { passive: true },
  );
}
