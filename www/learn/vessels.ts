// The chapters that go from the pixel rule to pressure, and on to liquid with its air.
import type { ObjectOf, Scene, Simulation } from '../core/index.js';
import { toggle } from './controls.js';
import { figure } from './dom.js';
import { type Lesson, realTime, STAGE_COLOR } from './lesson.js';
import { INK, type Pen } from './pen.js';

const LOOKS = { background: STAGE_COLOR, wallColor: '#7784a8', colors: ['#2472e8'] };

type Box = readonly [left: number, top: number, right: number, bottom: number];

const block = <Type extends 'wall' | 'pool'>(type: Type, [left, top, right, bottom]: Box) =>
  ({ type, shape: 'rectangle', left, top, right, bottom }) as const;

/** How high the fluid in a box would stand if it lay flat, as a fraction of the picture from its top. */
function surfaceIn(simulation: Simulation, field: string, [left, top, right, bottom]: Box): number {
  const { width, height, data } = simulation.field(field);
  const [first, last] = [Math.round(left * width), Math.round(right * width)];
  let sum = 0;
  for (let y = Math.round(top * height); y < Math.round(bottom * height); y++) {
    for (let x = first; x < last; x++) sum += data[y * width + x] ?? 0;
  }
  return bottom - sum / (last - first) / height;
}

const percent = (share: number): string => `${Math.round(100 * Math.max(share, 0))}%`;

/** Draws a line at a height, between two places, all in fractions of the picture. */
function rule(pen: Pen, cells: number, height: number, from: number, to: number): void {
  pen.line([from * cells - 0.5, height * cells - 0.5], [to * cells - 0.5, height * cells - 0.5], INK.trace);
}

const SIDE = 160;
const ARMS: Box[] = [
  [0.2, 0.1, 0.375, 0.9],
  [0.625, 0.1, 0.8, 0.9],
];

export function pressure(): Lesson {
  const pushes = toggle('Pressure', { on: false });
  const objects: ObjectOf<'water'>[] = [
    { ...block('wall', [0.2, 0.1, 0.8, 0.9]), shape: 'vessel', thickness: 0.02 },
    block('wall', [0.375, 0.1, 0.625, 0.775]),
    block('pool', [0.2, 0.3, 0.375, 0.9]),
    block('pool', [0.375, 0.775, 0.8, 0.9]),
  ];
  const surfaces = (simulation: Simulation): number[] => ARMS.map((arm) => surfaceIn(simulation, 'water', arm));
  return {
    label: 'A U-shaped tube, with its left arm well filled with water and its right arm nearly empty.',
    controls: [pushes],
    scene: () => ({ engine: 'water', width: SIDE, height: SIDE, seed: 1, objects, options: LOOKS }),
    options: () => ({ pressure: pushes.on }),
    clock: realTime,
    brush: { amount: 1, radius: 0.04 },
    annotate(pen, simulation) {
      const [left = 0, right = 0] = surfaces(simulation);
      rule(pen, SIDE, left, 0.12, 0.5);
      rule(pen, SIDE, right, 0.5, 0.88);
    },
    describe: (simulation) =>
      surfaces(simulation).map((surface, arm) =>
        figure(arm ? 'Right arm:' : 'Left arm:', `${percent((0.9 - surface) / 0.8)} full`),
      ),
  };
}

const JAR: Box = [0.1, 0.3, 0.56, 0.66];
/** A strip of the jar that the tube is not in. */
const GAUGE: Box = [0.12, 0.3, 0.36, 0.66];
const TUBE = [
  [0.46, 0.6],
  [0.46, 0.24],
  [0.48, 0.18],
  [0.53, 0.15],
  [0.66, 0.15],
  [0.71, 0.18],
  [0.73, 0.24],
  [0.73, 0.86],
];
const BORE = 0.05;
const HOLE = { type: 'wall', erase: true, shape: 'rectangle', left: 0.56, top: 0.09, right: 0.63, bottom: 0.14 };

export function siphon(): Lesson {
  const airtight = toggle('The tube is airtight');
  const open = toggle('The jar is open to the air', { restarts: true });
  const tube = { shape: 'line', points: TUBE } as const;
  const scene = (): Scene => ({
    engine: 'liquid',
    width: 480,
    height: 480,
    seed: 1,
    options: { ...LOOKS, resolution: 80, gravity: 1.2, surfaceTension: 0.0004 },
    objects: [
      { ...block('wall', JAR), shape: 'vessel', thickness: 0.02, lid: !open.on },
      { type: 'wall', ...tube, thickness: BORE + 0.036 },
      { type: 'wall', ...tube, thickness: BORE, erase: true },
      { ...block('wall', [0.4, 0.58, 0.52, 0.655]), erase: true },
      { ...block('wall', [0.67, 0.84, 0.79, 0.92]), erase: true },
      block('pool', [0.1, 0.34, 0.56, 0.66]),
      { type: 'pool', ...tube, points: [...TUBE.slice(0, -1), [0.73, 0.81]], thickness: BORE },
      { type: 'edge', side: 'all', mode: 'open' },
    ],
  });
  let hasHole = false;
  const adjust = (simulation: Simulation): void => {
    if (hasHole === airtight.on) simulation.edit('hole', hasHole ? null : HOLE);
    hasHole = !airtight.on;
  };
  const surface = (simulation: Simulation): number => surfaceIn(simulation, 'liquid', GAUGE);
  return {
    label: 'A jar of water, and a full tube that climbs over its rim and hangs down outside.',
    controls: [airtight, open],
    scene,
    prepare(simulation) {
      hasHole = false;
      adjust(simulation);
    },
    adjust,
    clock: realTime,
    brush: { amount: 1, radius: 0.04 },
    annotate: (pen, simulation) => rule(pen, simulation.width, surface(simulation), 0.03, 0.08),
    describe: (simulation) => [figure('The jar:', `${percent((0.66 - surface(simulation)) / 0.36)} full`)],
  };
}
