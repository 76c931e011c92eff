// The maker of a background behind a headline.
import { scenes } from '../../core/index.js';
import { make } from '../dom.js';
import type { Markup } from '../formats/markup.js';
import { optionsOver, type Recipe, resizers, segments, slider, well, words } from './recipe.js';

const KINDS = { gradient: 'Gradient', wash: 'Wash', ambient: 'Ink' };
type Kind = keyof typeof KINDS;

const THEMES = { light: { page: '#ffffff', text: '#14161f' }, dark: { page: '#0b0d16', text: '#ffffff' } };
/** On a dark page, a wash that is as thin as on paper is murky. */
const DARK_WASH = { opacity: 0.62 };

const colorsOf = (kind: Kind): string[] => [...(scenes[kind].options?.colors ?? [])];

export function backgroundMaker(): Recipe {
  let [kind, theme]: [Kind, keyof typeof THEMES] = ['gradient', 'light'];
  let [colors, pace, grain, headline] = [colorsOf(kind), 1, 0, 'Your headline'];
  return {
    title: 'Make a background',
    controls: (rebuild) => [
      segments('Kind', KINDS, kind, (chosen) => {
        // Colours that the visitor has chosen go along.
        if (`${colors}` === `${colorsOf(kind)}`) colors = colorsOf(chosen);
        kind = chosen;
        rebuild();
      }),
      make(
        'div',
        { class: 'row wells', role: 'group', 'aria-label': 'Colours' },
        ...colors.map((color, index) => well(`Colour ${index + 1}`, color, (value) => colors.splice(index, 1, value))),
        ...resizers('colour', colors, [2, 8], '#2dd4a7', rebuild),
      ),
      slider('Speed', [0.2, 3, 0.1], pace, (value) => (pace = value), '×'),
      slider('Grain', [0, 0.6, 0.05], grain, (value) => (grain = value)),
      words('Text', headline, (value) => (headline = value)),
      segments('Page', { light: 'Light page', dark: 'Dark page' }, theme, (value) => (theme = value)),
    ],
    async result() {
      const [usual, { page, text }] = [{ speed: 1, ...scenes[kind].options }, THEMES[theme]];
      const speed = Number((Number(usual.speed) * pace).toPrecision(3));
      const fluid = {
        scene: kind,
        colors: `${colors}` !== `${colorsOf(kind)}` && colors.join(', '),
        grain: grain > 0 && `${grain}`,
        options: optionsOver(usual, { speed, ...(kind === 'wash' && theme === 'dark' && DARK_WASH) }),
        pointer: 'page',
        style: 'position: absolute; inset: 0; z-index: -1',
      };
      const style = `position: relative; isolation: isolate; padding: 6em 2em; background: ${page}; color: ${text}; font-family: system-ui, sans-serif`;
      const markup: Markup = [
        'div',
        { style },
        ['plash-fluid', fluid],
        ['h2', { style: 'margin: 0; font-size: 2.4em' }, headline],
        ['p', {}, 'A line of text, to see how it reads.'],
      ];
      return { engine: 'ink', markup, isDark: theme === 'dark' };
    },
  };
}
