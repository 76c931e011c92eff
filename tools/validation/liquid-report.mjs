// Runs the experiments of `liquid` in full, and prints the figures of docs/validation.md.
import { floatingBox, floatingSquare, stack } from './bodies.mjs';
import { CONTAINERS, gauge } from './gauges.mjs';
import * as liquid from './liquid.mjs';
import * as machines from './machines.mjs';
import { film, heap, lavaLamp, risingBubble, shakenLayers } from './materials.mjs';
import { drawDamBreak } from './plot.mjs';

const RESOLUTION = 90;

/** @param {number} share */
const percent = (share) => `${(100 * share).toFixed(1)}%`;
/** @param {string} text */
const report = (text) => console.log(`liquid, ${text}`);

async function reportWater() {
  for (const tank of liquid.TANKS) {
    const { period, theory, kept } = await liquid.sloshing({ ...tank, resolution: RESOLUTION });
    const size = `${tank.aspect.toFixed(2)} wide and ${tank.depth.toFixed(2)} deep`;
    report(`sloshing, ${size}: the period is ${percent(period / theory - 1)} off, and ${percent(kept)} is kept`);
  }
  report(`joined vessels: ${(await liquid.joinedVessels(RESOLUTION)).cells.toFixed(3)} cells apart`);
  const { first, left, lostAfter } = await liquid.siphon(RESOLUTION);
  report(
    `siphon: from ${first.toFixed(2)} to ${left.toFixed(2)} bores above the inlet, then loses ${percent(lostAfter)}`,
  );
  report(`upturned glass: ${percent(await liquid.upturnedGlass(RESOLUTION, 60))} of its air after a minute`);
  const [prompt, delayed] = [await liquid.damBreak(RESOLUTION), await liquid.damBreak(RESOLUTION, liquid.GATE_DELAY)];
  report(`dam break: within ${percent(prompt.error)}, and ${percent(delayed.error)} with the gate's delay`);
  drawDamBreak('dam-break-liquid', prompt.simulated, prompt.published);
  for (const slot of [0.06, 0.1, 0.14]) {
    report(
      `orifice of ${(slot * RESOLUTION).toFixed(1)} cells: ${(await liquid.orifice(RESOLUTION, slot)).toFixed(3)}`,
    );
  }
  const { drawn, kept, beyond } = await liquid.stirring(RESOLUTION, 60);
  report(`a minute's stirring: ${percent(kept)} is kept, ${percent(drawn)} is drawn, and ${beyond} passes the wall`);
  report(`at two sizes: the velocities differ by ${await liquid.twoSizes(RESOLUTION, 5)}`);
  const { seconds, unevenness } = await liquid.splash(RESOLUTION);
  report(`a splash: asleep after ${seconds.toFixed(1)} s, and even within ${unevenness.toFixed(2)} cells`);
}

async function reportBodies() {
  for (const density of [0.05, 0.1, 0.3, 0.5, 0.7, 0.9, 20]) {
    const { under, rise, asleep } = await floatingBox(RESOLUTION, density);
    report(
      `a box of density ${density}: ${under.toFixed(3)} under, ${percent(rise)} of the rise, ${asleep ? 'asleep' : 'awake'}`,
    );
  }
  for (const density of [0.15, 0.5])
    report(`a square of density ${density}: ${(await floatingSquare(RESOLUTION, density)).toFixed(1)}°`);
  const { cells, sleepsAfter } = await stack(RESOLUTION);
  report(`a stack of five: moves ${cells.toFixed(2)} cells, and then sleeps in ${sleepsAfter.toFixed(1)} s`);
}

async function reportMaterials() {
  report(`Hysing's bubble: ${percent(await risingBubble(RESOLUTION))} off at most`);
  for (const { name, own, kept } of await shakenLayers(RESOLUTION)) {
    report(`shaken layers, ${name}: ${percent(own)} in its own, and ${percent(kept)} of its area`);
  }
  report(`a viscous film: ${percent(await film(RESOLUTION))} of Nusselt's speed`);
  const { degrees, cells } = await heap(RESOLUTION);
  report(`a heap of sand: ${degrees.toFixed(1)}°, and moves ${cells.toFixed(2)} cells in a minute`);
  const { least, most, kept } = await lavaLamp(3600);
  report(`the lava lamp after an hour: ${percent(least)} to ${percent(most)} is up, and ${percent(kept)} is drawn`);
}

async function reportLevels() {
  for (const name of /** @type {(keyof typeof CONTAINERS)[]} */ (Object.keys(CONTAINERS))) {
    for (const floats of [false, true]) {
      const { opening, error, seconds } = await gauge(name, {
        floats,
        changes: 200,
        levels: [0.62, 0.15, 0.88, 1, 0, 0.33],
      });
      report(
        `a ${name}${floats ? ' with a float' : ''}: ${percent(Math.max(opening, error))} off its level, and asleep in ${seconds.toFixed(1)} s`,
      );
    }
  }
}

export async function reportMachines() {
  for (const density of [0.5, 8]) {
    for (const kind of /** @type {const} */ (['hinge', 'rope'])) {
      const { period, kept } = await machines.pendulum(RESOLUTION, { kind, density, degrees: 10 });
      report(
        `a pendulum of density ${density} on a ${kind}: the period is ${percent(period - 1)} off, and ${percent(kept)} is kept`,
      );
    }
    const { period } = await machines.spring(RESOLUTION, { stiffness: 2 * density, density });
    report(`a box of density ${density} on a spring: the period is ${percent(period - 1)} off`);
  }
  report(
    `a light paddle under a stream: ${(await machines.paddle(RESOLUTION, 60)).cells.toFixed(3)} cells off its pin`,
  );
  for (const load of [1, 100])
    report(
      `a chain with a load of ${load}: moves ${(await machines.hangingChain(RESOLUTION, load, 60)).toFixed(3)} cells`,
    );
  report(`a flap: ${percent(await machines.flap(RESOLUTION, 60))} gets through in a minute`);
  const { pressure, volume } = await machines.layers(RESOLUTION);
  report(`three layers: pressures are ${percent(pressure)} off, and sensors' volumes ${percent(volume)}`);
  for (const [name, lift] of Object.entries(await machines.sunken(RESOLUTION)))
    report(`a sunken ${name}: lifted by ${percent(lift)} of what it displaces`);
}

export async function reportLiquid() {
  for (const part of [reportWater, reportBodies, reportLevels, reportMaterials]) await part();
}
