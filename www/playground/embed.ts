// The bare page for an iframe: a link's scene and nothing else.

import { scenes } from '../core/index.js';
import type { PlashFluidElement } from '../index.js';
import { asDraft, asScene, type Draft } from './formats/draft.js';
import { readLink } from './formats/link.js';
import { isForPhoto, readLinkedPhoto } from './formats/photo.js';
import { pauseWhenStalled } from './stalls.js';

const notice = document.querySelector('p') as HTMLElement;
const fluid = document.createElement('plash-fluid');

function say(text: string): void {
  notice.hidden = false;
  notice.textContent = text;
}

const complain = (reason: string): void => say(`This scene could not be shown: ${reason}`);

async function show(): Promise<void> {
  const parameters = new URLSearchParams(location.hash.slice(1));
  notice.hidden = true;
  try {
    const scene = (await readLink(location.hash)) ?? 'ink';
    // By its name alone, a gauge would have no value.
    fluid.scene = asScene(scene === 'gauge' ? asDraft(scenes.gauge) : scene);
    const { address, fit = 'cover' } = readLinkedPhoto(location.hash);
    const hasPhoto = address || isForPhoto(typeof scene === 'string' ? (scenes[scene] as Draft) : scene);
    const photo = Object.assign(new Image(), hasPhoto && { src: address ?? 'www/examples/photo.jpg', alt: '' });
    photo.style.cssText = `width: 100%; height: 100%; object-fit: ${fit}`;
    fluid.replaceChildren(...(hasPhoto ? [photo] : []));
    fluid.backdrop = hasPhoto ? 'img' : null;
    fluid.pointer = (parameters.get('pointer') ?? undefined) as PlashFluidElement['pointer'];
    fluid.controls = parameters.get('controls') !== 'false';
    if (!fluid.isConnected) notice.before(fluid);
  } catch (error) {
    complain((error as Error).message);
  }
}

fluid.addEventListener('error', (event) => complain(event.message));
pauseWhenStalled(fluid, say);
addEventListener('hashchange', show);
void show();
