import type { ObjectOf, OptionsOf, Scene, Simulation } from '../core/index.js';
import { fixed } from './dom.js';
import { type Cell, STAGE_COLOR } from './lesson.js';
import { INK, type Pen } from './pen.js';

/** A textbook box with every stage off, but for those that `options` turns on. */
export function box(size: number, options: OptionsOf<'textbook'> = {}, objects: ObjectOf<'textbook'>[] = []): Scene {
  const rates = { viscosity: 0, diffusion: 0, densityFade: 0, velocityFade: 0 };
  const stages = { densityAdvection: false, velocityAdvection: false, projection: false };
  const colors = { background: STAGE_COLOR, wallColor: '#39425c' };
  return { engine: 'textbook', objects, options: { size, ...rates, ...stages, ...colors, ...options } };
}

/** A copy of one of the textbook engine's fields. */
export class Grid {
  /** Inner cells along a side. */
  readonly n: number;
  readonly data: Float32Array | Uint8Array;

  constructor(simulation: Simulation, name: string) {
    const field = simulation.field(name);
    this.n = field.width - 2;
    this.data = field.data;
  }

  at([i, j]: Cell): number {
    return this.data[i + (this.n + 2) * j] ?? 0;
  }

  /** The inner cells, or with `ring` all of them, in the order of the flat array. */
  cells(ring = false): Cell[] {
    const [first, count] = ring ? [0, this.n + 2] : [1, this.n];
    return Array.from({ length: count * count }, (_, k) => [first + (k % count), first + Math.floor(k / count)]);
  }

  isInner([i, j]: Cell): boolean {
    return Math.min(i, j) >= 1 && Math.max(i, j) <= this.n;
  }

  total(): number {
    return this.cells().reduce((sum, cell) => sum + this.at(cell), 0);
  }
}

/** Sets the inner cells of a field, and zeroes its ring. */
export function paint(simulation: Simulation, name: string, value: (i: number, j: number) => number): void {
  const grid = new Grid(simulation, name);
  simulation.setField(
    name,
    grid.cells(true).map((cell) => (grid.isInner(cell) ? value(...cell) : 0)),
  );
}

/** Sets the velocity to one whirlpool that fills the box. */
export function paintWhirlpool(simulation: Simulation, speed: number): void {
  const { n } = new Grid(simulation, 'u');
  const angle = (k: number) => (Math.PI * (k - 0.5)) / n;
  paint(simulation, 'u', (i, j) => speed * Math.sin(angle(i)) * Math.cos(angle(j)));
  paint(simulation, 'v', (i, j) => -speed * Math.cos(angle(i)) * Math.sin(angle(j)));
}

/** Writes each cell's density in it, and outlines the one that is pointed at. */
export function showDensities(pen: Pen, simulation: Simulation, pointed: Cell): void {
  const density = new Grid(simulation, 'density');
  for (const cell of density.cells()) {
    const value = density.at(cell);
    pen.text(value === 0 ? '0' : fixed(value), cell, value < 0.005 ? '#66739a' : INK.text, 0.3);
  }
  outlinePointed(pen, simulation, pointed);
}

export function outlinePointed(pen: Pen, _: Simulation, pointed: Cell): void {
  pen.outline(pointed, INK.pointed);
}

export const nameOf = ([i, j]: Cell): string => `(${i}, ${j})`;
