// Frames of ink to time. They take `createSimulation`, so that they run in Node and in a page alike.

export const PLAIN = { shading: 0, bloom: 0 };
const COLORS = ['#ff1f6b', '#00d9ff', '#ffa914'];
const FRAME = 1 / 60;

/** @type {import('../www/core/index.js').Simulation | undefined} */
let current;

/** @param {typeof import('../www/core/index.js').createSimulation} createSimulation
 * @param {object} options
 * @param {number[]} size */
async function start(createSimulation, options, [width, height]) {
  current?.destroy();
  const settings = { resolution: height / 4, background: '#000000', ...options };
  current = await createSimulation({ engine: 'ink', width, height, seed: 1, options: settings });
  return current;
}

/** Three splats of radius 0.05 that circle at one height a second, in a picture full of moving colour.
 * @param {typeof import('../www/core/index.js').createSimulation} createSimulation */
export async function fullFrame(createSimulation, options = {}, size = [1024, 576]) {
  // The fade is slow enough to leave every pixel coloured to the end of the run.
  const simulation = await start(createSimulation, { densityFade: 0.1, ...options }, size);
  for (let blot = 0; blot < 40; blot++) {
    const [vx, vy] = [Math.cos(blot * 2.4), Math.sin(blot * 2.4)];
    simulation.inject({ x: ((blot % 8) + 0.5) / 8, y: (Math.floor(blot / 8) + 0.5) / 5, radius: 0.25, vx, vy });
  }
  const splat = { x: 0, y: 0, vx: 0, vy: 0, radius: 0.05, color: '' };
  let time = 0;
  const frame = () => {
    time += FRAME;
    for (let index = 0; index < 3; index++) {
      const angle = time / 0.3 + index * 2.1;
      splat.x = 0.25 + 0.25 * index + (0.3 * Math.cos(angle) * 9) / 16;
      splat.y = 0.5 + 0.3 * Math.sin(angle);
      splat.vx = -Math.sin(angle);
      splat.vy = Math.cos(angle);
      splat.color = COLORS[index];
      simulation.inject(splat);
    }
    simulation.step(FRAME);
    return simulation.render();
  };
  for (let warming = 0; warming < 60; warming++) frame();
  return frame;
}

/** A splat of radius 0.03 that goes to and fro over a tenth of the height, on a picture that fades as `trail` does.
 * @param {typeof import('../www/core/index.js').createSimulation} createSimulation */
export async function smallStroke(createSimulation) {
  const simulation = await start(createSimulation, { densityFade: 2.2, velocityFade: 2.5 }, [1024, 576]);
  let time = 0;
  const frame = () => {
    time += FRAME;
    simulation.inject({
      x: 0.5,
      y: 0.5 + 0.05 * Math.sin(time * 6),
      vx: 0,
      vy: 0.3 * Math.cos(time * 6),
      radius: 0.03,
    });
    simulation.step(FRAME);
    return simulation.render();
  };
  for (let warming = 0; warming < 60; warming++) frame();
  return frame;
}
