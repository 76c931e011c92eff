import type { Scene, Simulation, Splat } from '../core/index.js';
import { engines } from '../generated/engines.js';
import { button, element } from './dom.js';
import type { Cell, Lesson } from './lesson.js';
import { Pen } from './pen.js';
import { listenForInput, type Target } from './pointer.js';

/** From dist/plash.js, which the page loads first. */
declare const Plash: typeof import('../core/index.js');

const LARGEST_PICTURE = 900;
/** Seconds of backlog that a frame makes up for. */
const LONGEST_FRAME = 0.1;
const calm = matchMedia('(prefers-reduced-motion: reduce)');

/** A chapter's picture with its buttons and its readout. It works only while it is on screen. */
export class Widget implements Target {
  cells = 1;
  pointed: Cell;
  readonly #root: HTMLElement;
  readonly #lesson: Lesson;
  readonly #picture = element('canvas');
  readonly #overlay = element('canvas');
  readonly #readout = element('div', { class: 'readout' });
  readonly #playButton = button('Pause', () => this.#play(!this.#playing));
  #simulation: Simulation | undefined;
  /** Water has one pixel for each cell, whatever the widget's size. */
  #isPixelated = false;
  /** Liquid has no cells to show, so the pen works in its pixels. */
  #isSmooth = false;
  #starts = 0;
  /** Present while a fresh simulation is on its way. */
  #starting: Promise<void> | undefined;
  #playing = false;
  #visible = false;
  #stale = true;
  #frame = 0;
  #lastTime: number | undefined;
  #owedSteps = 0;
  #steps = 0;
  /** Once a reader has joined in, it never starts over by itself. */
  #isAttended = false;

  constructor(root: HTMLElement, lesson: Lesson) {
    this.#root = root;
    this.#lesson = lesson;
    this.pointed = lesson.start ?? [1, 1];
    const naming = { role: 'application', 'aria-label': lesson.label, 'aria-describedby': 'keys' };
    const stage = element('div', { class: 'stage', tabindex: '0', ...naming }, this.#picture, this.#overlay);
    root.replaceChildren(stage, this.#readout, this.#makeControls());
    listenForInput(stage, this);

    new ResizeObserver(() => {
      this.#readout.style.minHeight = '';
      this.#fit();
    }).observe(stage);
    // The readout grows with its text but does not shrink, so that the buttons under it hold still.
    new ResizeObserver(() => {
      this.#readout.style.minHeight = `${this.#readout.getBoundingClientRect().height}px`;
    }).observe(this.#readout);
    new IntersectionObserver((entries) => {
      this.#visible = entries.at(-1)?.isIntersecting ?? false;
      this.#redraw();
    }).observe(stage);
    calm.addEventListener('change', () => this.#play(!calm.matches));
    this.#play(!calm.matches);
    this.#start();
  }

  point(cell: Cell): void {
    if (cell[0] === this.pointed[0] && cell[1] === this.pointed[1]) return;
    this.pointed = cell;
    this.#redraw();
  }

  touch({ vx, vy, ...place }: Splat): void {
    const { brush } = this.#lesson;
    if (!brush) return;
    const isDrag = vx !== undefined;
    // A drag touches each cell many times.
    const amount = isDrag ? brush.amount / 4 : brush.amount;
    this.#simulation?.inject({
      ...place,
      amount,
      radius: brush.radius ?? 0,
      ...(isDrag && brush.pushes && { vx, vy }),
    });
    this.#isAttended = true;
    this.#redraw();
  }

  #makeControls(): HTMLElement {
    const { clock, controls = [] } = this.#lesson;
    const buttons = element('div', { class: 'buttons' });
    if (clock) {
      const stepOnce = async () => {
        this.#play(false);
        if (!this.#starting && this.#simulation && clock.isSpent?.(this.#simulation)) this.#start();
        while (this.#starting) await this.#starting;
        if (this.#simulation) clock.step(this.#simulation);
        this.#isAttended = true;
        this.#redraw();
      };
      buttons.append(this.#playButton, button(clock.stepLabel ?? 'One step', stepOnce));
    }
    buttons.append(
      button('Reset', () => {
        if (clock?.isStepwise) this.#play(false);
        this.#start();
      }),
    );
    for (const control of controls) {
      control.root.addEventListener('input', () => {
        this.#isAttended = true;
        if (control.restarts) this.#start();
        else this.#adjust();
      });
    }
    return element('div', { class: 'controls' }, buttons, ...controls.map((control) => control.root));
  }

  #start(): void {
    const start = ++this.#starts;
    this.#starting = this.#create(start).finally(() => {
      if (start === this.#starts) this.#starting = undefined;
    });
  }

  async #create(start: number): Promise<void> {
    const scene = this.#lesson.scene();
    try {
      const options = { ...scene.options, ...this.#lesson.options?.() };
      const simulation = await Plash.createSimulation({ ...scene, options } as Scene);
      if (start !== this.#starts) return simulation.destroy();
      this.#simulation?.destroy();
      this.#simulation = simulation;
      const { fixedGrid, crispPixels } = engines[scene.engine];
      [this.#isPixelated, this.#isSmooth] = [crispPixels && !fixedGrid, !crispPixels];
      this.cells = fixedGrid ? simulation.field('density').width : simulation.width;
      this.pointed = [Math.min(this.pointed[0], this.cells - 1), Math.min(this.pointed[1], this.cells - 1)];
      this.#lesson.prepare?.(simulation);
      this.#steps = this.#owedSteps = 0;
      this.#fit();
    } catch (error) {
      const reason = error instanceof Error ? error.message : String(error);
      this.#root.replaceChildren(element('p', { class: 'failure' }, `This picture cannot run here: ${reason}`));
    }
  }

  #adjust(): void {
    if (!this.#simulation) return;
    this.#simulation.configure(this.#lesson.options?.() ?? {});
    this.#lesson.adjust?.(this.#simulation);
    this.#redraw();
  }

  #fit(): void {
    const side = Math.max(1, Math.min(Math.round(this.#overlay.clientWidth * devicePixelRatio), LARGEST_PICTURE));
    if (!this.#isPixelated && !this.#isSmooth) this.#simulation?.resize(side, side);
    this.#picture.classList.toggle('pixelated', this.#isPixelated);
    this.#redraw();
  }

  #play(playing: boolean): void {
    this.#playing = playing && this.#lesson.clock !== undefined;
    this.#playButton.textContent = playing ? 'Pause' : 'Play';
    // A readout that changes with every frame would drown a screen reader.
    this.#readout.setAttribute('aria-live', this.#playing ? 'off' : 'polite');
    this.#redraw();
  }

  #redraw(): void {
    this.#stale = true;
    this.#requestFrame();
  }

  #requestFrame(): void {
    if (this.#visible) this.#frame ||= requestAnimationFrame((time) => this.#onFrame(time));
  }

  #onFrame(time: number): void {
    this.#frame = 0;
    const simulation = this.#simulation;
    if (!simulation) return;
    if (this.#playing) this.#advance(simulation, Math.min((time - (this.#lastTime ?? time)) / 1000, LONGEST_FRAME));
    if (this.#stale) this.#draw(simulation);
    const isSettled = !this.#isDueToReplay() && simulation.stats().asleep;
    const goesOn = this.#playing && this.#visible && !isSettled;
    this.#lastTime = goesOn ? time : undefined;
    if (goesOn) this.#requestFrame();
  }

  #isDueToReplay(): boolean {
    return !this.#isAttended && this.#lesson.clock?.replayAfter !== undefined;
  }

  #advance(simulation: Simulation, seconds: number): void {
    const { clock } = this.#lesson;
    if (!clock) return;
    for (this.#owedSteps += seconds * clock.stepsPerSecond(); this.#owedSteps >= 1; this.#owedSteps--) {
      clock.step(simulation);
      this.#stale = true;
      if (this.#isAttended || this.#starting) continue;
      if (++this.#steps === clock.replayAfter || clock.isSpent?.(simulation)) this.#start();
    }
  }

  #draw(simulation: Simulation): void {
    this.#stale = false;
    for (const canvas of [this.#picture, this.#overlay]) {
      const side = canvas === this.#overlay && this.#isPixelated ? LARGEST_PICTURE : simulation.width;
      if (canvas.width !== side || canvas.height !== side) canvas.width = canvas.height = side;
    }
    this.#picture.getContext('2d')?.putImageData(simulation.renderImageData(), 0, 0);
    const context = this.#overlay.getContext('2d');
    if (context) this.#lesson.annotate?.(new Pen(context, this.cells), simulation, this.pointed);
    this.#readout.replaceChildren(...this.#lesson.describe(simulation, this.pointed));
  }
}
