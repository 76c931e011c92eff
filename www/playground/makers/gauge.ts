// The maker of a gauge or a drink, in any shape.
import { scenes } from '../../core/index.js';
import { type Choice, choices } from '../choices.js';
import { draw, inWords, make } from '../dom.js';
import { type Figure, traceFigure } from '../formats/contours.js';
import type { Markup } from '../formats/markup.js';
import { coverageOf, filledIn } from '../formats/silhouette.js';
import { decodePicture } from '../pictures.js';
import { FIGURES } from './figures.js';
import { chooser, flag, type Recipe, resizers, segments, slider, well, words } from './recipe.js';

const LIQUIDS = { gauge: 'Plain', beer: 'Beer', soda: 'Soda', wine: 'Wine' };
type Liquid = keyof typeof LIQUIDS;

const WATER = '#1286e8';
const LAYER_COLORS = [WATER, '#ff6b57', '#ffc233', '#2dd4a7'];
/** In CSS pixels. */
const SIDE = 240;

const colorOf = (liquid: Liquid): string => scenes[liquid].options?.colors?.[0] ?? WATER;

function figureChoice([name, figure]: [string, Figure]): Choice<Figure> {
  const viewBox = `0 0 ${figure.width} ${figure.height}`;
  return [figure, inWords(name), draw('svg', { viewBox, 'aria-hidden': 'true' }, draw('path', { d: figure.path }))];
}

export function gaugeMaker(): Recipe {
  let [figure, liquid]: [Figure, Liquid] = [FIGURES.bottle, 'gauge'];
  let [glass, label, wave, sways] = ['#dbe4f3', '', false, false];
  const layers = [{ level: 62, color: WATER }];
  const layerRow = (layer: (typeof layers)[number], index: number): HTMLElement => {
    const number = layers.length > 1 ? ` ${index + 1}` : '';
    const level = slider(`Level${number}`, [0, 100, 1], layer.level, (value) => (layer.level = value), '%');
    return make(
      'div',
      { class: 'row layer' },
      level,
      well(`Liquid${number}`, layer.color, (value) => (layer.color = value)),
    );
  };
  /** Each has what those under it leave. */
  const levels = (): number[] => {
    let room = 100;
    return layers.map(({ level }) => {
      const taken = Math.min(level, room);
      room -= taken;
      return taken;
    });
  };
  return {
    title: 'Make a gauge',
    controls: (rebuild) => [
      Object.assign(
        choices('Shape', Object.entries(FIGURES).map(figureChoice), figure, (value) => (figure = value), 'segments'),
        { id: 'gauge-figures' },
      ),
      chooser('Choose or drop an SVG or a PNG'),
      segments('Drink', LIQUIDS, liquid, (value) => {
        liquid = value;
        layers.splice(0, Infinity, { level: layers[0]?.level ?? 62, color: colorOf(value) });
        rebuild();
      }),
      ...layers.map(layerRow),
      words('Label', label, (value) => (label = value)),
      make(
        'div',
        { class: 'choices' },
        make(
          'label',
          {},
          well('Glass', glass, (value) => (glass = value)),
          make('span', { 'aria-hidden': 'true' }, 'Glass'),
        ),
        flag('Wave', wave, (value) => (wave = value)),
        flag('Sways on scroll', sways, (value) => (sways = value)),
        ...(liquid === 'gauge'
          ? [
              make(
                'div',
                { class: 'row wells' },
                'Layers',
                ...resizers('layer', layers, [1, 4], { level: 15, color: `${LAYER_COLORS[layers.length]}` }, rebuild),
              ),
            ]
          : []),
      ),
    ],
    async result() {
      const [{ path, width, height }, colors] = [figure, layers.map(({ color }) => color).join(', ')];
      const attributes = {
        scene: liquid !== 'gauge' && liquid,
        level: levels()
          .map((level) => `${level}%`)
          .join(' '),
        container: 'svg',
        colors: colors !== colorOf(liquid) && colors,
        wave,
        motion: sways && 'scroll',
        alt: liquid === 'gauge' ? 'Level' : LIQUIDS[liquid],
        style: `width: ${Math.max(Math.round((SIDE * width) / Math.max(width, height)), 1)}px; aspect-ratio: ${width} / ${height}`,
      };
      const text: Markup[] = label.trim()
        ? [['b', { slot: 'label', style: 'font: 700 22px system-ui, sans-serif' }, label.trim()]]
        : [];
      const shape: Markup = ['svg', { viewBox: `0 0 ${width} ${height}` }, ['path', { fill: glass, d: path }]];
      const isCut = `${levels()}` !== `${layers.map(({ level }) => level)}`;
      const note = isCut ? 'The layers add up to more than the whole, so the upper ones have what is left.' : '';
      return { engine: 'liquid', markup: ['plash-fluid', attributes, shape, ...text], note };
    },
    async take(file) {
      const image = await decodePicture(file);
      figure = traceFigure(filledIn(coverageOf(image), image.width), image.width);
    },
  };
}
