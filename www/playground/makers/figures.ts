// The shapes that the gauge maker offers.
import type { Figure } from '../formats/contours.js';

export const FIGURES = {
  bottle: {
    width: 90,
    height: 200,
    path: 'M31 0h28v42c0 20 31 24 31 54v90q0 14-14 14H14Q0 200 0 186V96c0-30 31-34 31-54z',
  },
  glass: { width: 130, height: 200, path: 'M0 0h130l-15 188q-1 12-13 12H28q-12 0-13-12z' },
  drop: { width: 140, height: 190, path: 'M70 0c30 42 70 76 70 120a70 70 0 0 1-140 0C0 76 40 42 70 0z' },
  heart: {
    width: 200,
    height: 180,
    path: 'M100 180C50 140 0 104 0 54a52 54 0 0 1 100-21a52 54 0 0 1 100 21c0 50-50 86-100 126z',
  },
  flask: { width: 170, height: 200, path: 'M62 0h46v68l59 106q10 26-16 26H19q-26 0-16-26L62 68z' },
  circle: { width: 180, height: 180, path: 'M0 90a90 90 0 0 1 180 0a90 90 0 0 1-180 0z' },
  battery: {
    width: 110,
    height: 200,
    path: 'M36 0h38v16h20q16 0 16 16v152q0 16-16 16H16Q0 200 0 184V32q0-16 16-16h20z',
  },
} satisfies Record<string, Figure>;
