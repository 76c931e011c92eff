// The slot `label`. The page's own text is left as it is, to be read and selected. Over it lie two copies, a white one and a
// black one, each clipped to the liquid that it can be read on.

import { clamp } from '../../../core/clamp.js';
import { outlinesOf } from '../../../core/outlines.js';
import type { Cover, Frame, FrameRequest, Sampling } from '../../../core/stepper.js';
import { windowOf } from '../../display/layout.js';
import type { Context, Feature } from '../feature.js';
import { dryColor, lightestUnderWhite, luminanceOf, neededBy } from './contrast.js';
import { Likeness } from './likeness.js';

const WET_COLOR = '--plash-wet-color';
const LAYER = 'position:absolute;inset:0;display:grid;place-content:center;place-items:center;text-align:center;';
const NOWHERE = 'inset(100%)';
/** In CSS pixels: how far a letter may reach out of its box, the least way between samples, and how far a clip may stray. */
const [OVERHANG, SPACING, TOLERANCE] = [6, 1.5, 0.15];
const MOST_SAMPLES = 128;

export default class Label implements Feature {
  /** The session says so whenever the picture has been placed anew. */
  readonly watch = { moved: false };
  readonly #context: Context;
  readonly #holder = Object.assign(document.createElement('section'), { inert: true });
  readonly #copies = ['#fff', '#000'].map((color) => {
    const copy = document.createElement('div');
    copy.style.cssText = `${LAYER}color:var(${WET_COLOR},${color});clip-path:${NOWHERE}`;
    return copy;
  });
  readonly #likeness = new Likeness();
  readonly #sizes: ResizeObserver;
  #observed: Element[] = [];
  /** The picture's box in the element, in CSS pixels. */
  #box = { x: 0, y: 0, width: 1, height: 1 };
  #sampling: Sampling | undefined;
  #last: Cover | undefined;
  #lightest = 0;
  #background = '';

  constructor(context: Context) {
    const { host, view, subscriptions } = context;
    const window = windowOf(host);
    this.#context = context;
    // Closed, so that whatever searches the page finds the text once.
    this.#holder.attachShadow({ mode: 'closed' }).append(...this.#copies);
    this.#holder.setAttribute('aria-hidden', 'true');
    // No event tells of a theme, but a transition runs whatever the cause.
    this.#holder.style.cssText = 'position:absolute;inset:0;pointer-events:none;transition:color 1ms';
    view.label.after(this.#holder);
    const restyle = (): void => {
      this.#likeness.forget();
      this.#copy();
    };
    const mutations = subscriptions.keep(
      new MutationObserver((records) => {
        const own = records.filter(({ target, type }) =>
          target === host ? type === 'attributes' : this.#observed.some((each) => each.contains(target)),
        );
        if (own.some(({ type, attributeName }) => type === 'attributes' && attributeName !== 'level')) restyle();
        else if (own.some(({ type }) => type !== 'attributes')) this.#copy();
      }),
    );
    mutations.observe(host, { subtree: true, childList: true, characterData: true, attributes: true });
    this.#sizes = subscriptions.keep(new window.ResizeObserver(() => this.#copy()));
    subscriptions.listen(view.label, 'slotchange', () => this.#copy());
    subscriptions.listen(view.label, 'transitionend animationend', restyle);
    subscriptions.listen(this.#holder, 'transitionend', restyle);
    subscriptions.listen(window.matchMedia('(forced-colors: active)'), 'change', restyle);
    subscriptions.onEnd(() => {
      this.#holder.remove();
      view.label.style.color = '';
    });
    this.#copy();
  }

  update(): boolean {
    this.watch.moved = false;
    this.#copy();
    return false;
  }

  prepare(request: FrameRequest): void {
    if (this.#sampling) request.covers = { ...request.covers, label: this.#sampling };
  }

  shown({ covers }: Frame): void {
    if (this.#background !== this.#context.session.settings.get('background')) this.#copy();
    this.#last = covers?.label;
    this.#clip();
  }

  #copy(): void {
    const { host, view, session } = this.#context;
    const labels = view.label.assignedElements();
    for (const old of this.#observed) if (!labels.includes(old)) this.#sizes.unobserve(old);
    for (const label of labels) if (!this.#observed.includes(label)) this.#sizes.observe(label);
    this.#observed = labels;
    const [first] = labels;
    // Under forced colours, the browser gives text a plate of its own.
    const isForced = windowOf(host).matchMedia('(forced-colors: active)').matches;
    this.#holder.hidden = isForced || !first;
    this.#background = session.settings.get('background');
    if (!first || isForced || !host.isConnected) return;

    const needed = neededBy(labels.flatMap((label) => [label, ...label.querySelectorAll('*')]));
    this.#lightest = lightestUnderWhite(needed);
    const dry = dryColor(host, view, first, this.#background, needed);
    // One that is set further out is inherited, and so follows the page by itself.
    const [own, outer] = [first, host].map((each) => getComputedStyle(each).getPropertyValue(WET_COLOR));
    const likenesses = labels.map((label) => this.#likeness.of(label));
    this.#locate(labels);
    view.label.style.color = dry;
    this.#holder.style.setProperty(WET_COLOR, own === outer ? '' : (own ?? ''));
    this.#copies[1]?.replaceChildren(...likenesses.map((each) => each.cloneNode(true)));
    this.#copies[0]?.replaceChildren(...likenesses);
    this.#clip();
  }

  /** Finds the part of the picture that lies under the text. If the last samples did not cover that, it asks for more. */
  #locate(labels: Element[]): void {
    const { view, session } = this.#context;
    const { offsetLeft: x, offsetTop: y, offsetWidth: width, offsetHeight: height } = view.canvas;
    this.#box = { x, y, width, height };
    if (!width || !height) return;
    const boxes = labels.map((label) => view.boxOf(label.getBoundingClientRect()));
    const [across, down] = [OVERHANG / width, OVERHANG / height];
    const box = {
      left: Math.max(Math.min(...boxes.map(({ left }) => left)) - across, 0),
      top: Math.max(Math.min(...boxes.map(({ top }) => top)) - down, 0),
      right: Math.min(Math.max(...boxes.map(({ right }) => right)) + across, 1),
      bottom: Math.min(Math.max(...boxes.map(({ bottom }) => bottom)) + down, 1),
    };
    const count = (length: number): number => clamp(Math.ceil(length / SPACING), 2, MOST_SAMPLES);
    const sampling = {
      ...box,
      columns: count((box.right - box.left) * width),
      rows: count((box.bottom - box.top) * height),
    };
    if (JSON.stringify(sampling) === JSON.stringify(this.#sampling)) return;
    this.#sampling = sampling;
    if (session.isLive) session.touch();
  }

  #clip(): void {
    if (!this.#last) return;
    const [{ data, left, top, right, bottom, columns, rows }, box] = [this.#last, this.#box];
    const [across, down] = [((right - left) * box.width) / (columns - 1), ((bottom - top) * box.height) / (rows - 1)];
    const [x, y] = [box.x + left * box.width, box.y + top * box.height];
    const tones = this.#copies.map(() => ({ cover: new Uint8Array(data.length / 4), under: -1 }));
    for (let at = 0; at < data.length; at += 4) {
      const alpha = data[at + 3] as number;
      const tone = alpha && tones[Number(luminanceOf(data, at) > this.#lightest)];
      if (!tone) continue;
      tone.cover[at / 4] = alpha;
      if (alpha > 127) tone.under = at;
    }
    for (const [index, { cover, under }] of tones.entries()) {
      const { style } = this.#copies[index] as HTMLElement;
      const rings = under < 0 ? [] : outlinesOf(cover, columns, TOLERANCE / down);
      const path = rings.map(
        (ring) => `M${ring.map(([i, j]) => `${(x + i * across).toFixed(1)} ${(y + j * down).toFixed(1)}`).join(' ')}z`,
      );
      style.clipPath = path.length ? `path("${path.join('')}")` : NOWHERE;
      // The edges of the dry letters would show around the wet ones.
      const shadow = `0 0 1px rgb(${data.subarray(under, under + 3)})`;
      if (path.length) style.textShadow = `${shadow},${shadow},${shadow}`;
    }
  }
}
