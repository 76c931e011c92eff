// What shows a newcomer where to begin: a way into liquid beside the first ink, and a stroke in a scene that opens empty.
import { button, find, fluid, make } from './dom.js';
import type { Editor } from './editor.js';
import { pictureAspect } from './geometry.js';
import { engineOf, objectsOf, paletteOf } from './scene.js';
import { briefly, builtInWork } from './work.js';

const OTHER_SCENE = 'liquid';
/** Radians of the figure of eight in a second, and the seconds of it after which the hand takes the next colour. */
const [PACE, COLOR_SECONDS] = [1.5, 1.2];

/** A small live picture of the other kind of fluid, until the visitor moves on or starts to build. */
export function offerLiquid(editor: Editor): void {
  const first = editor.work;
  const options = JSON.stringify({ resolution: 36, background: '#0b1020' });
  const picture = make('plash-fluid', { scene: OTHER_SCENE, options, pointer: 'none', quality: 'low', inert: '' });
  const card = button(
    { id: 'offer' },
    () => editor.open(builtInWork(OTHER_SCENE)),
    make('span', {}, picture),
    'Play with liquid',
  );
  find('main').append(card);
  const follow = new MutationObserver(() => picture.toggleAttribute('paused', fluid.paused));
  follow.observe(fluid, { attributeFilter: ['paused'] });
  editor.on('commit', () => {
    if (editor.work === first) return;
    card.remove();
    follow.disconnect();
  });
}

/** Draws a figure of eight in a built-in scene that is empty until touched, up to the visitor's first move. */
export function demonstrate(editor: Editor): void {
  let [request, time] = [0, 0];
  const at = (seconds: number): { x: number; y: number } => ({
    x: 0.5 + 0.3 * Math.sin(seconds * PACE),
    y: 0.48 + 0.18 * Math.sin(2 * seconds * PACE),
  });
  const stop = (): void => cancelAnimationFrame(request);
  const draw = (last: number, colors: readonly string[]): void => {
    request = requestAnimationFrame((now) => {
      const dt = Math.min(Math.max(now - last, 1) / 1000, 0.05);
      draw(now, colors);
      if (fluid.paused) return;
      const [from, to] = [at(time), at(time + dt)];
      time += dt;
      const force = (editor.scene.options?.brushForce ?? 1) / dt;
      const [vx, vy] = [(to.x - from.x) * pictureAspect() * force, (to.y - from.y) * force];
      const color = colors[Math.floor(time / COLOR_SECONDS) % colors.length];
      fluid.inject({ ...to, fromX: from.x, fromY: from.y, vx, vy, amount: 0.6, color });
    });
  };
  editor.on('open', async () => {
    stop();
    const { work } = editor;
    if (typeof briefly(work) !== 'string' || !engineOf(work.scene).dye || objectsOf(work.scene).length) return;
    const colors = await paletteOf(work.scene);
    await fluid.ready.catch(() => {});
    stop();
    if (editor.work === work) draw(performance.now(), colors);
  });
  for (const type of ['pointerdown', 'keydown']) addEventListener(type, stop, true);
}
