// Keeps the page around the fluid true to the work: its title, its frame, and the state of its buttons.

import { find, fluid } from './dom.js';
import type { Editor } from './editor.js';
import type { Draft } from './formats/draft.js';
import { hideHint, hideNotice, showHint } from './messages.js';
import { splitColor } from './panels/option-controls.js';
import { hasPhoto } from './photo.js';
import { engineOf, isLoose, isSized, isWater, objectsOf } from './scene.js';
import { briefly, originalOf, type Work } from './work.js';

const command = (name: string): HTMLButtonElement => find(`[data-command=${name}]`);

/** The one thing to try first in a scene. */
function firstHint(work: Work): string {
  const { scene } = work;
  if (engineOf(scene).camera && engineOf(scene).inertia)
    return 'Drag the water to stir it, or beside it to turn the tank';
  if (engineOf(scene).camera) return 'Drag to turn it, scroll or pinch to zoom, and hold to pour';
  if (hasPhoto(work)) return work.photo ? 'Drag across your photo' : 'Drag across the photo, or drop one of your own';
  if (engineOf(scene).surface) return 'Press for a drop, or drag for a wake';
  const loose = objectsOf(scene).find(isLoose);
  if (loose) return `Drag the ${loose.id?.slice(0, 24)}`;
  if (objectsOf(scene).some(({ type }) => type === 'body')) return 'Pick something up and throw it, or drag to pour';
  if (objectsOf(scene).some(({ type }) => type === 'gate')) return 'Press a gate to work it, or drag to pour';
  return isWater(engineOf(scene)) ? 'Drag to pour' : 'Drag anywhere';
}

/** Keeps the controls off whatever a scene has at its edges. */
function frameFor(scene: Draft): void {
  const hasLegend = (scene.options?.view ?? 'color') !== 'color';
  const { dye, materials, surface } = engineOf(scene);
  find('#stage').classList.toggle('framed', isSized(scene) || !(dye || surface) || hasLegend);
  find('#stage').classList.toggle('sized', isSized(scene) || hasLegend);
  document.body.classList.toggle('with-tray', materials);
  document.body.classList.toggle('with-legend', hasLegend);
}

const PAUSED = 'Paused: press Play to set it going';

function showPaused(): void {
  if (!fluid.paused && command('pause').getAttribute('aria-label') === 'Play') {
    // Whatever said why it stood still is no longer so.
    hideHint(PAUSED);
    hideNotice();
  }
  const name = fluid.paused ? 'Play' : 'Pause';
  command('pause').setAttribute('aria-label', name);
  command('pause').querySelector('use')?.setAttribute('href', `#icon-${name.toLowerCase()}`);
}

export function connectChrome(editor: Editor): void {
  editor.on('open', () => {
    frameFor(editor.scene);
    find('#scene-title').textContent = editor.work.title;
    showHint(fluid.paused ? PAUSED : firstHint(editor.work));
  });
  editor.on('change', () => {
    frameFor(editor.scene);
    // The page takes an opaque scene's colour, so that the picture has no edge.
    const [color, alpha] = splitColor(editor.scene.options?.background ?? 'transparent');
    document.body.style.setProperty('--scene', alpha === 255 ? color : null);
  });
  editor.on('commit', () => {
    command('undo').disabled = !editor.canUndo;
    command('redo').disabled = !editor.canRedo;
    command('restore').disabled = !originalOf(editor.work) || typeof briefly(editor.work) === 'string';
  });
  // An iPhone has no full screen for a page.
  for (const button of document.querySelectorAll<HTMLElement>('[data-command=full]'))
    button.hidden = !document.fullscreenEnabled;
  new MutationObserver(showPaused).observe(fluid, { attributeFilter: ['paused'] });
  matchMedia('(prefers-reduced-motion: reduce)').addEventListener('change', () => setTimeout(showPaused));
  // Playing in spite of reduced motion changes no attribute.
  fluid.addEventListener('frame', () => {
    if (command('pause').getAttribute('aria-label') === 'Play' && !fluid.paused) showPaused();
  });
  showPaused();
}
