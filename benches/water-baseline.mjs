// The simple rule in typed-array JavaScript, to set beside the wasm. It does the same work on the same rain.
import { RAIN, rainField } from './water-workloads.mjs';

const [FREE_FALL, SLIDING, FLASH] = [3, 4, 8];
const SPREAD = Math.floor(0.05 * 2 ** 31);

/** Returns the work of one tick. */
export function javascriptRain() {
  const { width, height, particles } = RAIN;
  const stride = width + 2;
  const taken = new Uint8Array(stride * (height + 2)).fill(1);
  const places = new Int32Array(particles);
  const states = new Uint8Array(particles);
  const field = rainField();
  let count = 0;
  let seed = 1;
  for (let y = height - 1; y >= 0; y--) {
    const first = count;
    taken.set(field.subarray(y * width, (y + 1) * width), (y + 1) * stride + 1);
    for (let x = 0; x < width; x++) {
      if (!field[y * width + x]) continue;
      seed = (Math.imul(seed, 0x2c9277b5) + 0xac564b05) | 0;
      const other = first + ((seed >>> 8) % (count + 1 - first));
      places[count++] = places[other];
      places[other] = (y + 1) * stride + x + 1;
    }
  }

  function tick() {
    const lastRow = height * stride;
    let chance = seed;
    for (let index = 0; index < particles; index++) {
      chance = (Math.imul(chance, 0x2c9277b5) + 0xac564b05) | 0;
      const from = places[index];
      const side = (chance >> 31) | 1;
      const falling = states[index] & FREE_FALL;
      let to = from + stride;
      let state = falling < FREE_FALL ? falling + 1 : FREE_FALL;
      if (taken[to] !== 0) {
        to = taken[from + side] === 0 ? from + side : taken[from - side] === 0 ? from - side : from;
        state = (to === from ? 0 : SLIDING) | (falling === FREE_FALL ? FLASH : 0);
      } else if ((chance & 0x7fffffff) < SPREAD && state === FREE_FALL && taken[to + side] === 0) {
        to += side;
        state |= FLASH;
      }
      if (to > lastRow && taken[to - lastRow + stride] === 0) to += stride - lastRow;
      taken[from] = 0;
      taken[to] = 1;
      places[index] = to;
      states[index] = state;
    }
    seed = chance;
  }
  return tick;
}
