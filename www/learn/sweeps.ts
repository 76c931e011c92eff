import type { Simulation } from '../core/index.js';
import { slider } from './controls.js';
import { counted, element, figure } from './dom.js';
import { box, Grid, paint, showDensities } from './grid.js';
import type { Lesson } from './lesson.js';

const N = 8;
const SWEEPS = 20;
/** Enough that more would change nothing. */
const SETTLED = 1000;
/** Powers of ten that the chart spans. */
const DECADES = 6;
/** The foot of the chart. A smaller error is lost in rounding. */
const LEAST = 10 / 10 ** DECADES;

export function sweeps(): Lesson {
  const a = slider('Sharing, a', { min: 0.25, max: 8, step: 0.25, value: 1, restarts: true });
  let done = 0;
  /** After each number of sweeps: how far the worst cell is from the settled answer. */
  let errors: number[] = [];

  /** Runs one diffusion step from the start, cut short after `count` sweeps. */
  function solve(simulation: Simulation, count: number): Grid {
    paint(simulation, 'density', (i, j) => (i === 4 && j === 4 ? 8 : 0));
    if (count > 0) {
      simulation.configure({ iterations: count });
      simulation.step(1);
    }
    return new Grid(simulation, 'density');
  }

  return {
    label: 'One step of diffusion, worked out a sweep at a time.',
    controls: [a],
    scene: () => box(N, { diffusion: a.value / N ** 2 }),
    prepare(simulation) {
      const answer = solve(simulation, SETTLED);
      errors = Array.from({ length: SWEEPS + 1 }, (_, count) => {
        const guess = solve(simulation, count);
        return Math.max(...guess.cells().map((cell) => Math.abs(guess.at(cell) - answer.at(cell))));
      });
      done = 0;
      solve(simulation, done);
    },
    clock: {
      stepsPerSecond: () => 1.5,
      step(simulation) {
        done = Math.min(done + 1, SWEEPS);
        solve(simulation, done);
      },
      replayAfter: SWEEPS + 3,
      stepLabel: 'One sweep',
      isStepwise: true,
    },
    start: [4, 4],
    annotate: showDensities,
    describe() {
      const bars = errors.map((error, count) => {
        const bar = element('i', { class: count > done ? 'ahead' : count === done ? 'pointed' : 'inner' });
        bar.style.height = `${Math.max(2, 100 * (1 + Math.log10(error / 10) / DECADES))}%`;
        return bar;
      });
      const worst = errors[done] ?? 0;
      const digits = Math.max(worst, LEAST).toLocaleString('en', { maximumSignificantDigits: 2 });
      const note =
        done < SWEEPS ? 'Each line down is ten times smaller.' : 'The engine stops here. Reset starts again.';
      return [
        figure(`After ${counted(done, 'sweep')}, the worst cell is off by`, worst < LEAST ? `under ${digits}` : digits),
        element('div', { class: 'chart', role: 'img', 'aria-label': 'The error after each sweep' }, ...bars),
        element('p', { class: 'note' }, note),
      ];
    },
  };
}
