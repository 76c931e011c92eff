// Once something has been drawn, the picture keeps the shape that it was drawn in, however the window changes.
import { find, fluid } from './dom.js';
import { isSized } from './scene.js';
import type { Work } from './work.js';

export function holdShape({ scene, aspect }: Work): void {
  const isHeld = Boolean(aspect) && !isSized(scene);
  find('#stage').classList.toggle('held', isHeld);
  fluid.style.setProperty('--aspect', isHeld ? `${aspect}` : null);
}
