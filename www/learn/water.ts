// The chapters on pixel water.
import type { ObjectOf, OptionsOf, Scene, Simulation } from '../core/index.js';
import { slider, toggle } from './controls.js';
import { counted, figure } from './dom.js';
import { type Lesson, STAGE_COLOR } from './lesson.js';
import { INK } from './pen.js';

/** The picture's side in pixels. */
const SIDE = 64;
/** A power of two, so that a step of its inverse is exactly one tick. */
const TICK_RATE = 64;

const tick = (simulation: Simulation) => simulation.step(1 / TICK_RATE);

/** A rectangle in whole pixels. `right` and `bottom` lie just outside it. */
function block<Type extends string>(type: Type, left: number, top: number, right: number, bottom: number) {
  const box = { left: left / SIDE, top: top / SIDE, right: right / SIDE, bottom: bottom / SIDE };
  return { type, shape: 'rectangle', ...box } as const;
}

function tank(objects: ObjectOf<'water'>[], options: OptionsOf<'water'> = {}): Scene {
  const looks = { background: STAGE_COLOR, wallColor: '#566283', colors: ['#2472e8'] };
  const rule = { pressure: false, tickRate: TICK_RATE };
  return { engine: 'water', width: SIDE, height: SIDE, seed: 1, objects, options: { ...rule, ...looks, ...options } };
}

export function rules(): Lesson {
  const otherSide = toggle('Try the other side');
  const spreads = toggle('Drift in free fall');
  const pace = slider('Ticks per second', { min: 2, max: 240, step: 2, value: 60 });
  const objects = [
    { ...block('source', 15, 0, 17, 1), rate: 0.8 * TICK_RATE },
    block('wall', 5, 14, 7, 30),
    block('wall', 5, 28, 30, 30),
    block('wall', 28, 22, 30, 30),
    block('wall', 20, 44, 22, 60),
    block('wall', 20, 58, 56, 60),
    block('wall', 54, 52, 56, 60),
    block('drain', 0, 63, 64, 64),
  ];
  return {
    label: 'Water pixels that pour from a tap into one bowl, and overflow into another.',
    controls: [otherSide, spreads, pace],
    scene: () => tank(objects),
    options: () => ({ tryOtherSide: otherSide.on, spread: spreads.on ? 0.05 : 0 }),
    prepare: (simulation) => simulation.step(2.5),
    clock: { stepsPerSecond: () => pace.value, step: tick, stepLabel: 'One tick' },
    brush: { amount: 1, radius: 0.04 },
    start: [44, 8],
    annotate: (pen, _, pointed) => pen.outline(pointed, INK.faint),
    describe(simulation) {
      const { particles, steps } = simulation.stats();
      return [figure('Ticks:', String(steps)), figure('Particles:', String(particles))];
    },
  };
}

const [SURFACE, FLOOR, WIDTH] = [12, 63, 20];
const TANKS = [
  { name: 'Bottom first', left: 1 },
  { name: 'Shuffled', left: 22 },
  { name: 'Top first', left: 43 },
] as const;

export function order(): Lesson {
  const pace = slider('Ticks per second', { min: 1, max: 30, step: 1, value: 5 });
  const pool = (left: number, top = SURFACE, bottom = FLOOR) => block('pool', left, top, left + WIDTH, bottom);
  const [bottomFirst, shuffled, topFirst] = TANKS;
  const objects = [
    ...[0, 21, 42, 63].map((left) => block('wall', left, SURFACE - 4, left + 1, SIDE)),
    block('wall', 0, FLOOR, SIDE, SIDE),
    // Each plug keeps one pixel dry until it is pulled.
    ...TANKS.map(({ name, left }) => ({ ...block('wall', left + 9, FLOOR - 1, left + 10, FLOOR), id: name })),
    // A pool is listed from its bottom up, and pools in the order of the objects.
    pool(bottomFirst.left),
    { ...pool(shuffled.left), shuffle: true },
    ...Array.from({ length: FLOOR - SURFACE }, (_, row) => pool(topFirst.left, SURFACE + row, SURFACE + row + 1)),
  ];
  let ticks = 0;
  let surfacedAt: (number | undefined)[] = [];

  /** For each tank, the empty pixel under its surface, if there is one. */
  function bubbles(simulation: Simulation) {
    const { data } = simulation.field('water');
    return TANKS.map(({ left }) => {
      for (let y = FLOOR - 1; y > SURFACE; y--) {
        const x = data.subarray(y * SIDE + left, y * SIDE + left + WIDTH).indexOf(0);
        if (x >= 0) return [left + x, y] as const;
      }
      return undefined;
    });
  }

  return {
    label: 'Three tanks of water, each with a bubble that starts at its bottom.',
    controls: [pace],
    scene: () => tank(objects, { trail: 0.4, slideColor: '#d8f8ffa0' }),
    prepare(simulation) {
      for (const { name } of TANKS) simulation.edit(name, null);
      [ticks, surfacedAt] = [0, []];
    },
    clock: {
      stepsPerSecond: () => pace.value,
      step(simulation) {
        tick(simulation);
        ticks++;
        surfacedAt = bubbles(simulation).map((bubble, index) => surfacedAt[index] ?? (bubble ? undefined : ticks));
      },
      replayAfter: 64,
      isSpent: (simulation) => !bubbles(simulation).some(Boolean),
      isStepwise: true,
      stepLabel: 'One tick',
    },
    annotate(pen, simulation) {
      for (const { name, left } of TANKS) pen.text(name, [left + 9.5, 4], INK.text, 2.4);
      for (const bubble of bubbles(simulation)) {
        if (bubble) pen.outline([bubble[0] - 1, bubble[1] - 1], INK.pointed, 3);
      }
    },
    describe: (simulation) =>
      bubbles(simulation).map((bubble, index) => {
        const state = bubble ? `${counted(FLOOR - 1 - bubble[1], 'pixel')} up` : 'out';
        return figure(`${TANKS[index]?.name}:`, `${state} after ${counted(surfacedAt[index] ?? ticks, 'tick')}`);
      }),
  };
}
