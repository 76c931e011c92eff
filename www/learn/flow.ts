// The chapters in which the velocity comes alive: walls, projection, and the whole step.
import type { Simulation } from '../core/index.js';
import { slider, toggle } from './controls.js';
import { figure, fixed } from './dom.js';
import { box, Grid, nameOf, outlinePointed, paint } from './grid.js';
import { type Cell, type Lesson, realTime } from './lesson.js';
import { INK, type Pen } from './pen.js';

const STIRRING = { amount: 1, radius: 0.06, pushes: true };

function describeCell(simulation: Simulation, cell: Cell): Node {
  const [density, u, v] = ['density', 'u', 'v'].map((name) => fixed(new Grid(simulation, name).at(cell)));
  return figure(`${nameOf(cell)}:`, `density ${density}, u ${u}, v ${v}`);
}

export function walls(): Lesson {
  const boundary = toggle('Walls', { restarts: true });
  const N = 10;
  const nearestInner = (k: number) => Math.min(Math.max(k, 1), N);
  const neighbourOf = ([i, j]: Cell): Cell => [nearestInner(i), nearestInner(j)];
  return {
    label: 'Smoke spreading beside a wall, and arrows that point into it. The ring mirrors both.',
    controls: [boundary],
    scene: () => box(N, { diffusion: 0.006, boundary: boundary.on }),
    prepare(simulation) {
      const nearWall = (i: number, j: number) => Number(i >= 8 && j >= 3 && j <= 8);
      paint(simulation, 'density', (i, j) => Number(i >= 9 && j >= 4 && j <= 8));
      paint(simulation, 'u', (i, j) => 0.6 * nearWall(i, j));
      paint(simulation, 'v', (i, j) => 0.4 * nearWall(i, j));
      simulation.step(0);
    },
    clock: { ...realTime, replayAfter: 600 },
    brush: { amount: 0, pushes: true },
    start: [N + 1, 5],
    annotate(pen, simulation, pointed) {
      pen.outline(neighbourOf(pointed), INK.trace);
      outlinePointed(pen, simulation, pointed);
    },
    describe(simulation, cell) {
      const density = new Grid(simulation, 'density');
      const cells = density.isInner(cell) ? [cell] : [cell, neighbourOf(cell)];
      const left = figure('Smoke left in the box:', `${Math.round(10 * density.total())}%`);
      return [left, ...cells.map((each) => describeCell(simulation, each))];
    },
  };
}

export function projection(): Lesson {
  const projects = toggle('Projection', { restarts: true });
  const jet = { type: 'source', x: 0.222, y: 0.5, radius: 0.09, rate: 3, vx: 0.6, pulse: 4 } as const;
  const stages = {
    densityAdvection: true,
    velocityAdvection: true,
    viscosity: 0.002,
    densityFade: 0.1,
    velocityFade: 0.02,
  };
  return {
    label: 'A jet of smoke. Dots mark the cells where the flow crowds in or thins out.',
    controls: [projects],
    scene: () => box(16, { ...stages, projection: projects.on }, [jet]),
    clock: realTime,
    brush: STIRRING,
    start: [8, 8],
    annotate(pen, simulation, pointed) {
      const divergence = new Grid(simulation, 'divergence');
      for (const cell of divergence.cells()) {
        const value = divergence.at(cell);
        const radius = Math.min(0.48, 3.6 * Math.sqrt(Math.abs(value)));
        if (radius > 0.12) pen.dot(cell, radius, `${value > 0 ? INK.crowded : INK.trace}a0`);
      }
      outlinePointed(pen, simulation, pointed);
    },
    describe(simulation) {
      const divergence = new Grid(simulation, 'divergence');
      const total = divergence.cells().reduce((sum, cell) => sum + Math.abs(divergence.at(cell)), 0);
      return [figure('Crowding and thinning, added up:', fixed(total, 3))];
    },
  };
}

const MOST_ARROWS_ACROSS = 24;

/** The engine draws no arrow in a small cell. These thin out as the grid gets finer, and so keep their size. */
function drawArrows(pen: Pen, simulation: Simulation): void {
  const [u, v] = [new Grid(simulation, 'u'), new Grid(simulation, 'v')];
  const gap = Math.ceil(u.n / MOST_ARROWS_ACROSS);
  for (const cell of u.cells().filter((cell) => cell.every((k) => k % gap === gap >> 1))) {
    const speed = Math.hypot(u.at(cell), v.at(cell));
    if (speed < 0.02) continue;
    const scale = (0.42 * gap) / (speed + 0.18);
    pen.arrow(cell, [u.at(cell) * scale, v.at(cell) * scale], INK.arrow);
  }
}

export function wholeStep(): Lesson {
  const names = [
    'Diffuse velocity',
    'Project',
    'Advect velocity',
    'Diffuse density',
    'Advect density',
    'Fade',
    'Walls',
  ];
  const stages = names.map((name) => toggle(name));
  const arrows = toggle('Arrows');
  const size = slider('N', { min: 16, max: 64, step: 8, value: 24, restarts: true });
  const dt = slider('Step length, dt', { min: 0.005, max: 0.5, step: 0.005, value: 0.015 });
  const tap = { type: 'source', radius: 0.045, rate: 8 } as const;
  const taps = [
    { ...tap, x: 0.2, y: 0.75, vx: 1, vy: -0.35, pulse: 3.7 },
    { ...tap, x: 0.8, y: 0.3, vx: -1, vy: 0.1, pulse: 5.3 },
  ];
  return {
    label: 'Two jets of smoke that swirl around each other.',
    controls: [...stages, arrows, size, dt],
    scene: () => box(size.value, { arrows: false }, taps),
    options() {
      const [viscosity, projection, velocityAdvection, diffusion, densityAdvection, fade, boundary] = stages.map(
        (stage) => stage.on,
      );
      const rates = { viscosity: viscosity ? 0.0004 : 0, diffusion: diffusion ? 0.0002 : 0 };
      const fades = { densityFade: fade ? 0.1 : 0, velocityFade: fade ? 0.02 : 0 };
      return { ...rates, ...fades, projection, velocityAdvection, densityAdvection, boundary };
    },
    clock: { stepsPerSecond: () => Math.min(60, 1 / dt.value), step: (simulation) => simulation.step(dt.value) },
    brush: STIRRING,
    start: [12, 12],
    annotate(pen, simulation, pointed) {
      if (arrows.on) drawArrows(pen, simulation);
      outlinePointed(pen, simulation, pointed);
    },
    describe: (simulation, cell) => [
      figure('Steps:', String(simulation.stats().steps)),
      describeCell(simulation, cell),
    ],
  };
}
