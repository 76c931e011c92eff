// The gauge maker: a shape with liquid at a level, as code for another page.
import type { PlashFluidElement } from '../../index.js';
import { draw, field, find, inWords, make } from '../dom.js';
import { type Figure, traceFigure } from '../formats/contours.js';
import { type Gauge, gaugeSnippet, gaugeTree, type Markup, withLibrary } from '../formats/snippets.js';
import { hideNotice, showNotice } from '../messages.js';
import { coverageOf } from './bitmaps.js';
import { openDialog } from './dialogs.js';
import { copy, downloadLibrary, library } from './export.js';

const SCRIPT = 'plash-liquid.js';

const FIGURES: Record<string, Figure> = {
  bottle: {
    width: 90,
    height: 200,
    path: 'M31 0h28v42c0 20 31 24 31 54v90q0 14-14 14H14Q0 200 0 186V96c0-30 31-34 31-54z',
  },
  drop: { width: 140, height: 190, path: 'M70 0c30 42 70 76 70 120a70 70 0 0 1-140 0C0 76 40 42 70 0z' },
  heart: {
    width: 200,
    height: 180,
    path: 'M100 180C50 140 0 104 0 54a52 54 0 0 1 100-21a52 54 0 0 1 100 21c0 50-50 86-100 126z',
  },
  flask: { width: 170, height: 200, path: 'M62 0h46v68l59 106q10 26-16 26H19q-26 0-16-26L62 68z' },
  circle: { width: 180, height: 180, path: 'M0 90a90 90 0 0 1 180 0a90 90 0 0 1-180 0z' },
  battery: {
    width: 110,
    height: 200,
    path: 'M36 0h38v16h20q16 0 16 16v152q0 16-16 16H16Q0 200 0 184V32q0-16 16-16h20z',
  },
};

/** Builds the very elements that the snippet spells out, without parsing any text. */
function build([tag, attributes, ...children]: Markup): Element {
  const parts = children.map(build);
  return tag === 'svg' || tag === 'path' ? draw(tag, attributes, ...parts) : make(tag as 'div', attributes, ...parts);
}

export class GaugeMaker {
  readonly #dialog = find<HTMLDialogElement>('#gauge');
  readonly #form = find<HTMLFormElement>('#gauge-form');
  readonly #output = find<HTMLTextAreaElement>('#gauge-text');
  readonly #preview = find('#gauge-preview');
  #figure = FIGURES.bottle as Figure;
  #id = '';

  constructor() {
    for (const [name, figure] of Object.entries(FIGURES)) {
      const radio = make('input', { type: 'radio', name: 'figure', value: name, 'aria-label': inWords(name) });
      const viewBox = `0 0 ${figure.width} ${figure.height}`;
      radio.checked = figure === this.#figure;
      const picture = draw('svg', { viewBox, 'aria-hidden': 'true' }, draw('path', { d: figure.path }));
      find('#gauge-figures').append(make('label', { title: inWords(name) }, radio, picture));
    }
    this.#form.addEventListener('input', ({ target }) => {
      const { name, value } = target as HTMLInputElement;
      hideNotice();
      if (name === 'figure') this.#reshape(FIGURES[value] as Figure);
      else this.#show();
    });
    this.#form.addEventListener('submit', (event) => {
      event.preventDefault();
      this.#copy().catch((error) => showNotice('The code could not be copied', error));
    });
    find('#gauge-library').addEventListener('click', () => downloadLibrary(SCRIPT));
    this.#dialog.addEventListener('close', () => this.#dialog.open || this.#preview.replaceChildren());
  }

  get isOpen(): boolean {
    return this.#dialog.open;
  }

  open(): void {
    openDialog('gauge');
    this.#reshape(this.#figure);
    // Safari lets go of the clipboard if a press has to wait for a download.
    library(SCRIPT).catch(() => {});
  }

  /** Takes the shape of a picture. */
  trace(image: ImageData): void {
    const figure = traceFigure(coverageOf(image, false), image.width);
    for (const radio of this.#form.querySelectorAll<HTMLInputElement>('[name=figure]')) radio.checked = false;
    this.#reshape(figure);
  }

  get #gauge(): Gauge {
    const [level, liquid, glass] = ['level', 'liquid', 'glass'].map((name) => field(this.#form, name).value);
    const sways = field(this.#form, 'motion').checked;
    return { ...this.#figure, id: this.#id, level: Number(level), liquid: `${liquid}`, glass: `${glass}`, sways };
  }

  get #isWhole(): boolean {
    return field(this.#form, 'whole').checked;
  }

  #reshape(figure: Figure): void {
    [this.#figure, this.#id] = [figure, `gauge-${Math.random().toString(36).slice(2, 7)}`];
    this.#preview.replaceChildren(build(gaugeTree(this.#gauge)));
    this.#show();
  }

  #show(): void {
    const gauge = this.#gauge;
    const liquid = this.#preview.querySelector('plash-fluid') as PlashFluidElement;
    liquid.setAttribute('level', `${gauge.level}%`);
    liquid.setAttribute('colors', gauge.liquid);
    this.#preview.querySelector('path')?.setAttribute('fill', gauge.glass);
    find('#gauge-level').textContent = `${gauge.level}%`;
    find('#gauge-library').hidden = this.#isWhole;
    find('#gauge-copy').textContent = 'Copy the code';
    this.#output.value = `${this.#isWhole ? '' : `<script src="${SCRIPT}"></script>\n`}${gaugeSnippet(gauge)}`;
  }

  async #copy(): Promise<void> {
    if (this.#isWhole) this.#output.value = withLibrary(gaugeSnippet(this.#gauge), await library(SCRIPT));
    await copy(this.#output, find('#gauge-copy'));
  }
}
