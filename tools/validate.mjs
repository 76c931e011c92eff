// npm run validate: runs the comparisons of docs/validation.md in full, prints their figures and redraws their plots.
// `npm run validate -- liquid` runs only those of `liquid`, and likewise for `ink`, `liquid3d`, `machines` and `ripples`.
import { buildAll } from './lib/build.mjs';
import { main, progress } from './lib/run.mjs';
import { BLUE, draw, drawDamBreak, RED } from './validation/plot.mjs';

await main(async () => {
  await buildAll();
  // These load the package that has just been built.
  const { cavity, cylinder } = await import('./validation/flows.mjs');
  const { damBreak } = await import('./validation/dam-break.mjs');
  const { reportLiquid, reportMachines } = await import('./validation/liquid-report.mjs');
  const { reportRipples } = await import('./validation/ripples.mjs');
  const { reportLiquid3d } = await import('./validation/liquid3d.mjs');

  const [only] = process.argv.slice(2);
  const reports = Object.entries({
    liquid: reportLiquid,
    liquid3d: reportLiquid3d,
    machines: reportMachines,
    ripples: reportRipples,
  });
  for (const [name, report] of reports) if (!only || only === name) await report();
  if (reports.some(([name]) => name === only)) return;

  for (const reynolds of /** @type {const} */ ([100, 1000])) {
    progress(`the cavity at Re ${reynolds}`);
    const { u, v, seconds } = await cavity({ reynolds, resolution: 128, dt: 1 / 60, steady: 3e-4 });
    console.log(
      `cavity, Re ${reynolds}: greatest error ${Math.max(u.error, v.error).toFixed(3)}, steady after ${Math.round(seconds)} s`,
    );
    draw(`cavity-${reynolds}`, {
      title: `Cavity, Re ${reynolds}: Plash (lines), Ghia et al. (dots)`,
      x: { label: 'position along the centre line', ticks: [0, 0.25, 0.5, 0.75, 1] },
      y: { label: 'velocity', ticks: [-0.6, -0.2, 0.2, 0.6, 1] },
      series: [
        { name: 'u against y', color: BLUE, line: u.simulated, dots: u.published },
        { name: 'v against x', color: RED, line: v.simulated, dots: v.published },
      ],
    });
  }

  for (const resolution of [82, 123, 164]) {
    progress(`the cylinder at resolution ${resolution}`);
    const { signal, strouhal, drag, lift } = await cylinder({ resolution, settle: 1, periods: 10 });
    console.log(
      `cylinder, Re 100: Strouhal number ${strouhal.toFixed(4)}, peak drag ${drag.toFixed(3)} and lift ${lift.toFixed(3)}`,
    );
    draw('cylinder', {
      title: `Cylinder, Re 100: Strouhal number ${strouhal.toFixed(3)}`,
      x: { label: 'seconds', ticks: [1, 2, 3, 4, 5] },
      y: { label: 'velocity', ticks: [-1.5, -0.75, 0, 0.75, 1.5] },
      series: [{ name: 'cross-stream velocity, two diameters behind the centre', color: BLUE, line: signal }],
    });
  }

  progress('the dam break');
  const { simulated, published } = await damBreak();
  const frontAt = (/** @type {number} */ time) => {
    const next = simulated.findIndex(([reached]) => reached >= time);
    const [[start, from] = [0, 0], [end, to] = [0, 0]] = simulated.slice(next - 1);
    return from + ((to - from) * (time - start)) / (end - start);
  };
  const error = Math.max(...published.map(([time, front]) => Math.abs(frontAt(time) / front - 1)));
  console.log(`dam break: the front is within ${(100 * error).toFixed(0)}%`);
  drawDamBreak('dam-break', simulated, published);
});
