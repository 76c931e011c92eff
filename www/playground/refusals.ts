// What the core says of a refused edit, in the words that the page uses.
import type { Refusal } from '../core/index.js';
import { inWords } from './dom.js';
import type { Draft } from './formats/draft.js';
import { showNotice } from './messages.js';
import { nameOf, objectsOf } from './scene.js';

function plainly({ message, path = [] }: Partial<Refusal> & Error, scene: Draft): string {
  const [part, place] = path;
  const rule = /\bmust be (.*?)(, but (is|has) .*)?$/s.exec(message)?.[1];
  if (part === 'options' && rule) {
    const advice = /^(a|one|true)\b/.test(rule) ? '' : ' Choose another value.';
    return `${inWords(`${place}`)} must be ${rule}.${advice}`;
  }
  const [, crowded, most] = /too many (\w+): .*?at most (\d+)/.exec(message) ?? [];
  if (crowded) {
    const kind = crowded === 'objects' ? 'things' : crowded;
    return `This scene has room for ${most} ${kind}. Erase one, and try again.`;
  }
  if (part === 'objects' && place === undefined) {
    return 'This scene cannot hold that much. Erase something, or make it smaller, and try again.';
  }
  const object = part === 'objects' ? objectsOf(scene)[Number(place)] : undefined;
  if (!object) return `That could not be done: ${message}`;
  return `The ${nameOf(object, scene).toLowerCase()} cannot have that size or that place. Make it smaller, or bring it nearer the middle.`;
}

export const showRefusal = (error: Error, scene: Draft): void => showNotice(plainly(error, scene));
