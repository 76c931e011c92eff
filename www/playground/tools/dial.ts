// The dial that turns gravity.
import { describeOptions } from '../../core/index.js';
import { find } from '../dom.js';
import type { Editor } from '../editor.js';
import { withOptions } from '../edits.js';

/** In degrees: how near to straight a drag snaps, and how far a key turns. */
const [SNAP, STRIDE] = [8, 15];
const TURNS: Record<string, number> = { ArrowRight: STRIDE, ArrowUp: STRIDE, ArrowLeft: -STRIDE, ArrowDown: -STRIDE };

const wrapped = (degrees: number): number => degrees - 360 * Math.ceil(degrees / 360 - 0.5);

export function connectDial(editor: Editor): void {
  const dial = find('#dial');
  const angle = (): number => wrapped(Number(editor.scene.options?.gravityAngle ?? 0));
  const turnTo = (degrees: number): unknown =>
    editor.preview(withOptions(editor.scene, { gravityAngle: wrapped(degrees) || null }));
  const follow = (event: PointerEvent): void => {
    const { x, y, width, height } = dial.getBoundingClientRect();
    const exact = (Math.atan2(event.clientX - x - width / 2, event.clientY - y - height / 2) * 180) / Math.PI;
    const straight = 90 * Math.round(exact / 90);
    turnTo(Math.abs(exact - straight) < SNAP ? straight : Math.round(exact));
  };
  dial.addEventListener('pointerdown', (event) => {
    if (event.button) return;
    dial.setPointerCapture(event.pointerId);
    follow(event);
  });
  dial.addEventListener('pointermove', (event) => dial.hasPointerCapture(event.pointerId) && follow(event));
  // As on the stage: Chromium would take a quick turn for a fling, and swallow the next tap.
  dial.addEventListener('touchmove', (event) => event.preventDefault(), { passive: false });
  dial.addEventListener('keydown', (event) => {
    const turn = event.key === 'Home' ? -angle() : TURNS[event.key];
    if (turn === undefined) return;
    event.preventDefault();
    turnTo(angle() + turn);
  });
  for (const type of ['pointerup', 'pointercancel', 'keyup']) dial.addEventListener(type, () => editor.commit());

  let hasGravity = false;
  const show = (): void => {
    // The simple rule only ever falls straight down.
    find('#gravity').hidden = !hasGravity || editor.scene.options?.pressure === false;
    dial.style.setProperty('--turn', `${-angle()}deg`);
    dial.setAttribute('aria-valuenow', `${angle()}`);
    dial.setAttribute('aria-valuetext', `${angle()} degrees from straight down`);
  };
  editor.on('change', show);
  editor.on('open', async () => {
    hasGravity = 'gravityAngle' in (await describeOptions(editor.scene.engine));
    show();
  });
}
