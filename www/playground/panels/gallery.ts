// Every built-in scene, by what one may want it for, with the visitor's recent work and a few ways to start afresh.

import { clamp } from '../../core/clamp.js';
import { type Engine, scenes } from '../../core/index.js';
import { engines } from '../../generated/engines.js';
import { button, find, inWords, make } from '../dom.js';
import type { Editor } from '../editor.js';
import type { MakerName } from '../maker-name.js';
import { type Recent, recentWorks } from '../recent.js';
import { builtInWork, emptyWork, type Work } from '../work.js';
import { closeDialog, openDialog } from './dialogs.js';

/** Each with its best scenes first, and the maker that leads it. The last also takes any scene that none names. */
const SHELVES: [title: string, names: string, maker?: [MakerName, string]][] = [
  ['Start here', 'ink tank-3d liquid rain'],
  ['Backgrounds', 'gradient wash ambient pool fire smoke trail', ['background', 'Make a background']],
  ['Gauges and drinks', 'beer soda wine gauge bottle lava-lamp honey', ['gauge', 'Make a gauge']],
  ['Photos', 'ripples distort reveal', ['photo', 'Put water on a photo']],
  [
    'Play',
    'harbour waterwheel fountain-3d dam-break-3d tipping-bucket beach oil ice buoy water cascade fountain hourglass bubbles drops cascade-3d cuboids',
  ],
  ['Physics', 'wind-tunnel double-slit siphon'],
];

/** The shape of the room that the bar and the dock leave. */
function freeAspect(): number {
  const height = find('.dock').getBoundingClientRect().top - find('.bar').getBoundingClientRect().bottom - 20;
  return clamp(innerWidth / Math.max(height, 1), 0.5, 2.2);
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

export async function openGallery(editor: Editor, openMaker: (name: MakerName) => void): Promise<void> {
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

  const named = SHELVES.flatMap(([, names]) => names.split(' '));
  const others = Object.keys(scenes).filter((name) => !named.includes(name));
  const [first = [], ...rest] = SHELVES.map(([title, names, maker], index) => {
    const own = [...names.split(' '), ...(index === SHELVES.length - 1 ? others : [])].map(builtIn);
    return shelf(
      title,
      maker ? [button({ class: 'card maker' }, () => openMaker(maker[0]), sign('</>'), maker[1]), ...own] : own,
    );
  });
  const blank = (Object.keys(engines) as Engine[])
    .filter((engine) => engines[engine].walls || engines[engine].inertia)
    .map((engine) => card(sign('+'), [emptyWork(engine, 1).title], () => emptyWork(engine, freeAspect())));
  find('#gallery-list').replaceChildren(
    ...first,
    ...shelf('Your recent work', (await recentWorks()).map(recent)),
    ...rest.flat(),
    ...shelf('Start from nothing', blank),
  );
  openDialog('gallery');
  find('#gallery').scrollTop = 0;
  find('.card').focus();
}
