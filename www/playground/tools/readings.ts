// What each sensor and probe reads, beside it, with a small plot of the last seconds.

import { clamp } from '../../core/clamp.js';
import { draw, find, fluid, make } from '../dom.js';
import type { Editor } from '../editor.js';
import type { DraftObject } from '../formats/draft.js';
import { boundsOf, type Point, pictureBox } from '../geometry.js';
import { isProbe, objectsOf } from '../scene.js';

/** In simulated seconds: between the points of a plot, and across it. */
const [INTERVAL, SPAN] = [0.1, 8];
/** In CSS pixels. */
const [PLOT_WIDTH, PLOT_HEIGHT] = [64, 20];

type Series = [time: number, value: number][];

const pressureText = (pressure: number): string => `Pressure ${(Math.abs(pressure) < 0.005 ? 0 : pressure).toFixed(2)}`;

function plot(series: Series, isShare: boolean): SVGElement {
  const [now = 0] = series.at(-1) ?? [];
  const values = series.map(([, value]) => value);
  const [low, high] = isShare ? [0, 1] : [Math.min(0, ...values), Math.max(0.1, ...values)];
  const points = series.map(([time, value]) => [
    PLOT_WIDTH * (1 - (now - time) / SPAN),
    1 + ((PLOT_HEIGHT - 2) * (high - value)) / (high - low),
  ]);
  const viewBox = `0 0 ${PLOT_WIDTH} ${PLOT_HEIGHT}`;
  return draw('svg', { viewBox, 'aria-hidden': 'true' }, draw('polyline', { points: points.join(' ') }));
}

export class Readings {
  readonly #editor: Editor;
  readonly #layer = find('#readings');
  readonly #series = new Map<string | undefined, Series>();
  #pointer: Point | undefined;
  #isAsking = false;
  #isStale = false;

  constructor(editor: Editor) {
    this.#editor = editor;
    for (const type of ['frame', 'ready']) fluid.addEventListener(type, () => this.refresh());
    editor.on('change', () => this.refresh());
  }

  /** Where the probe in hand is, if it is in hand. */
  set pointer(point: Point | undefined) {
    if (point === this.#pointer) return;
    this.#pointer = point;
    void this.refresh();
  }

  async refresh(): Promise<void> {
    const [sensors, pointer] = [objectsOf(this.#editor.scene).filter(({ type }) => type === 'sensor'), this.#pointer];
    this.#isStale = this.#isAsking;
    if (this.#isAsking) return;
    if (!sensors.length && !pointer) return this.#layer.replaceChildren();
    this.#isAsking = true;
    const answers = Promise.all([fluid.stats(), fluid.sensors(), pointer && fluid.sample(...pointer)]);
    // Another scene may be starting, and will ask again.
    const [{ time = 0 } = {}, readings = [], sample] = await answers.catch(() => []);
    const labels = sensors.flatMap((sensor) => {
      const reading = readings.find(({ id }) => id === sensor.id);
      if (!reading) return [];
      const [text, value] = isProbe(sensor)
        ? [pressureText(reading.pressure), reading.pressure]
        : [`${Math.round(100 * reading.share)}% full`, reading.share];
      return this.#label(sensor, text, plot(this.#record(sensor.id, time, value), !isProbe(sensor)));
    });
    if (pointer && sample && pointer === this.#pointer) {
      const [x, y] = pointer;
      labels.push(this.#label({ type: 'sensor', x, y }, pressureText(sample.pressure ?? 0)));
    }
    this.#layer.replaceChildren(...labels);
    this.#isAsking = false;
    if (this.#isStale) void this.refresh();
  }

  /** After an undo or a reset, the clock has gone back. */
  #record(id: string | undefined, time: number, value: number): Series {
    const series = (this.#series.get(id) ?? []).filter(([then]) => then <= time && then > time - SPAN);
    if (time - (series.at(-1)?.[0] ?? -INTERVAL) >= INTERVAL) series.push([time, value]);
    this.#series.set(id, series);
    return [...series, [time, value]];
  }

  #label(sensor: DraftObject, text: string, picture?: SVGElement): HTMLElement {
    const [box, layer] = [pictureBox(), this.#layer.getBoundingClientRect()];
    const { left, top, right } = boundsOf(sensor, box.width / box.height);
    const x = clamp(box.x - layer.x + ((left + right) / 2) * box.width, 56, layer.width - 56);
    const y = Math.max(box.y - layer.y + top * box.height - 6, 50);
    return make('p', { style: `left: ${x}px; top: ${y}px` }, text, picture ?? '');
  }
}
