// Every built-in scene, by what one can do in it, with the visitor's recent work and a few ways to start afresh.

import { type Engine, scenes } from '../../core/index.js';
import { engines } from '../../generated/engines.js';
import { button, find, inWords, make } from '../dom.js';
import type { Editor } from '../editor.js';
import type { Draft } from '../formats/draft.js';
import { isForPhoto } from '../photo.js';
import { type Recent, recentWorks } from '../recent.js';
import { builtInWork, emptyWork, engineOf, isPixelWater, objectsOf, type Work } from '../work.js';
import { closeDialog, openDialog } from './dialogs.js';

const FIRST = ['ink', 'liquid', 'tank-3d', 'harbour', 'fire'];

const has = (scene: Draft, test: (object: Record<string, unknown>) => unknown): boolean => objectsOf(scene).some(test);

/** A scene goes on the first shelf that suits it, and the last takes whatever is left. */
const SHELVES: [title: string, suits: (scene: Draft, name: string) => unknown][] = [
  ['Start here', (_, name) => FIRST.includes(name)],
  ['Mix oil, honey, wax and sand', (scene) => has(scene, ({ material }) => material)],
  ['Splash, float and fill', (scene) => engineOf(scene).materials],
  ['Make ripples', (scene) => engineOf(scene).surface],
  ['Play with a photo', isForPhoto],
  ['Paint with ink and smoke', (scene) => engineOf(scene).dye && !has(scene, ({ type, vx }) => type === 'edge' && vx)],
  ['Open gates and build with pixel water', (scene) => isPixelWater(engineOf(scene))],
  ['Turn it round in 3D', (scene) => engineOf(scene).camera],
  ['Study the flow', () => true],
];

/** The shape of the room that the bar and the dock leave. */
function freeAspect(): number {
  const height = find('.dock').getBoundingClientRect().top - find('.bar').getBoundingClientRect().bottom - 20;
  return Math.min(Math.max(innerWidth / Math.max(height, 1), 0.5), 2.2);
}

const sign = (text: string): HTMLElement => make('span', { 'aria-hidden': 'true' }, text);
const picture = (src: string): HTMLElement =>
  make('img', { src, alt: '', draggable: 'false', width: 480, height: 270 });
const shelf = (title: string, cards: HTMLElement[]): HTMLElement[] =>
  cards.length
    ? [
        make(
          'section',
          { style: `--cards: ${cards.length}` },
          make('h3', {}, title),
          make('div', { class: 'cards' }, ...cards),
        ),
      ]
    : [];

export async function openGallery(editor: Editor, makeGauge: () => void): Promise<void> {
  const card = (image: HTMLElement, title: (string | Node)[], work: () => Work, isCurrent = false): HTMLElement => {
    const choose = (): void => {
      closeDialog('gallery');
      editor.open(work());
    };
    return button({ class: 'card', 'aria-current': `${isCurrent}` }, choose, image, ...title);
  };
  const builtIn = (name: string): HTMLElement =>
    card(picture(`www/thumbnails/${name}.jpg`), [inWords(name)], () => builtInWork(name), name === editor.work.base);
  const recent = ({ work, time, thumbnail }: Recent): HTMLElement => {
    const when = time ? new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' }) : '';
    const image = thumbnail?.startsWith?.('data:image/jpeg') ? picture(thumbnail) : sign('↺');
    return card(image, [`Your ${work.title}`, make('small', {}, when)], () => work);
  };

  const names = [...new Set([...FIRST, ...Object.keys(scenes)])];
  const homeOf = (name: string): number => SHELVES.findIndex(([, suits]) => suits(scenes[name] as Draft, name));
  const [first = [], ...rest] = SHELVES.map(([title], index) =>
    shelf(title, names.filter((name) => homeOf(name) === index).map(builtIn)),
  );
  const blank = (Object.keys(engines) as Engine[])
    .filter((engine) => engines[engine].walls)
    .map((engine) => card(sign('+'), [`Empty ${engine}`], () => emptyWork(engine, freeAspect())));
  find('#gallery-list').replaceChildren(
    ...first,
    ...shelf('Your recent work', (await recentWorks()).map(recent)),
    ...rest.flat(),
    ...shelf('Make your own', [button({ class: 'card' }, makeGauge, sign('%'), 'A gauge for your page'), ...blank]),
  );
  openDialog('gallery');
  find('#gallery').scrollTop = 0;
  find('.card').focus();
}
