// The maker of water on a photo.
import { scenes } from '../../core/index.js';
import { make } from '../dom.js';
import type { Markup } from '../formats/markup.js';
import { PHOTO_FITS, type PhotoFit } from '../formats/photo.js';
import { photoMarkup } from '../formats/snippets.js';
import { samplePhoto } from '../photo.js';
import { decodePhoto } from '../pictures.js';
import { chooser, flag, optionsOver, type Recipe, segments, slider, words } from './recipe.js';

const EFFECTS = { rain: 'Rain', ripples: 'Ripples', distort: 'Distortion' };
type Effect = keyof typeof EFFECTS;
/** The option that makes each stronger, and the most that it may be. */
const STRENGTHS = {
  rain: { option: 'rain', most: 1000 },
  ripples: { option: 'refraction', most: 4 },
  distort: { option: 'distortion', most: 1 },
} as const;

const SHAPES = { own: 'Its own shape', '16 / 9': 'Wide', '1 / 1': 'Square' };
/** The longer side of a photo that goes into a page. */
const SIDE = 1600;

async function shapeOf(address: string): Promise<string> {
  const image = Object.assign(new Image(), { src: address });
  await image.decode();
  return `${image.naturalWidth} / ${image.naturalHeight}`;
}

export function photoMaker(): Recipe {
  let [effect, fit, shape]: [Effect, PhotoFit, keyof typeof SHAPES] = ['rain', 'cover', 'own'];
  let [strength, alt, own, isIncluded] = [1, 'A lake at sunset', '', true];
  return {
    title: 'Put water on a photo',
    controls: (rebuild) => [
      segments('Effect', EFFECTS, effect, (value) => (effect = value)),
      chooser('Choose or drop a photo'),
      slider('Strength', [0.2, 3, 0.1], strength, (value) => (strength = value), '×'),
      segments('Shape', SHAPES, shape, (value) => {
        shape = value;
        rebuild();
      }),
      ...(shape === 'own' ? [] : [segments('Fit', PHOTO_FITS, fit, (value) => (fit = value))]),
      words('It shows', alt, (value) => (alt = value)),
      ...(own
        ? [
            make(
              'div',
              { class: 'choices' },
              flag('Put my photo in the code', isIncluded, (value) => (isIncluded = value)),
            ),
          ]
        : []),
    ],
    async result() {
      const address = (isIncluded && own) || (await samplePhoto());
      const [{ option, most }, usual] = [
        STRENGTHS[effect],
        { refraction: 1, rain: 0, distortion: 0, ...scenes[effect].options },
      ];
      const attributes = {
        scene: effect,
        backdrop: 'img',
        pointer: 'hover',
        options: optionsOver(usual, {
          [option]: Math.min(Number((Number(usual[option]) * strength).toPrecision(3)), most),
        }),
        alt,
        style: `aspect-ratio: ${shape === 'own' ? await shapeOf(address) : shape}`,
      };
      const markup: Markup = ['plash-fluid', attributes, photoMarkup({ address, fit })];
      const whose = isIncluded && own ? 'your photo itself, for all to see' : 'a sample photo';
      const note = `The code holds ${whose}. For a smaller page, put the address of a photo on your site in its src.`;
      return { engine: scenes[effect].engine, markup, note };
    },
    async take(file) {
      [own, alt] = [await decodePhoto(file, SIDE), own ? alt : 'A photo'];
    },
  };
}
