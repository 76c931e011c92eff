// Pages whose display and processor are the test's own.
import assert from 'node:assert/strict';
import { besideTheFluid, open } from './suite.mjs';

/** On the fluid's thread, time passes only in drawing, at `shared.nanoseconds` a pixel, and in stepping, at
 * `shared.milliseconds` for a 60th of a second. */
const slowFluid = besideTheFluid(() => {
  told.worked = 0;
  performance.now = () => told.worked;
  const { prototype } = self.CanvasRenderingContext2D ?? OffscreenCanvasRenderingContext2D;
  const { putImageData } = prototype;
  prototype.putImageData = function (image, ...rest) {
    told.worked += (image.width * image.height * (shared.nanoseconds ?? 0)) / 1e6;
    putImageData.call(this, image, ...rest);
  };
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...values) => {
    const { exports } = await instantiate(...values);
    const step = (...numbers) => {
      told.worked += numbers.at(-1) * 60 * (shared.milliseconds ?? 0);
      return exports.core_begin_step(...numbers);
    };
    return Object.setPrototypeOf({ exports: { ...exports, core_begin_step: step } }, WebAssembly.Instance.prototype);
  };
});

/** `display(hertz, seconds, each)` runs timers and animation frames. `machine.longest` is the most work that one frame
 * gave, and `machine.wakes` counts the callbacks of both. */
function fakeDisplay() {
  const [callbacks, timers] = [new Map(), new Map()];
  const machine = { now: 1000, busy: 0, longest: 0, wakes: 0 };
  const { setTimeout: setRealTimer, clearTimeout: clearRealTimer } = window;
  let [id, worked] = [0, 0];
  window.requestAnimationFrame = (callback) => callbacks.set(++id, callback) && id;
  window.cancelAnimationFrame = (each) => callbacks.delete(each);
  // The longest are the driver's own.
  window.setTimeout = (callback, wait) =>
    wait > 0 && wait < 10_000
      ? timers.set(-++id, [performance.now() + wait, callback]) && -id
      : setRealTimer(callback, wait);
  window.clearTimeout = (each) => timers.delete(each) || clearRealTimer(each);
  performance.now = () => machine.now + (window.Worker ? 0 : told.worked - worked);
  window.machine = machine;
  window.display = async (hertz, seconds, each) => {
    const [frames, period] = [Math.max(1, Math.round(hertz * seconds)), 1000 / hertz];
    for (let frame = 1; frame <= frames; frame++) {
      machine.now += period * Math.max(1, Math.ceil(machine.busy / period));
      worked = told.worked ?? 0;
      for (const [key, [due, callback]] of timers) {
        if (due <= machine.now && timers.delete(key) && ++machine.wakes) callback();
      }
      each?.(frame / frames);
      await answered();
      const due = [...callbacks.values()];
      callbacks.clear();
      machine.wakes += due.length;
      for (const callback of due) callback(machine.now);
      await answered();
      machine.busy = (told.worked ?? 0) - worked;
      machine.longest = Math.max(machine.longest, machine.busy);
      // Lets a resize happen.
      if (shared.nanoseconds && due.length) await new Promise((resolve) => setTimeout(resolve));
    }
  };
}

export async function openWithClock(t, body, options) {
  const page = await open(t, body, {
    before: `() => [${slowFluid}, ${fakeDisplay}].forEach((run) => run())`,
    ...options,
  });
  await page.evaluate(() => waitFrames(3));
  return page;
}

export const near = (value, wanted, share) =>
  assert.ok(Math.abs(value / wanted - 1) <= share, `${value} is not near ${wanted}`);
