import { readdirSync } from 'node:fs';

export const examplesFolder = new URL('../../www/examples/', import.meta.url);
export const examples = readdirSync(examplesFolder).filter((name) => name.endsWith('.html') && name !== 'index.html');

/** The examples that show no fluid until a button is pressed, and that button's text. */
export const STARTERS = {
  'burst.html': 'Book it',
  'ripple-button.html': 'Dive in',
  'sound.html': 'Play a tune',
  'transition.html': 'Next page',
  'upload.html': 'Upload',
};
