// What each way of using Plash downloads, and the most that it may be, in gzipped kilobytes.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { root } from './run.mjs';

const MAIN = ['index.js', 'core.js', 'element.js'];
const features = readdirSync(join(root, 'dist')).filter((file) => file.startsWith('element-'));
const gauge = features.filter((file) => file.includes('gauge'));
/** For a tag under `import 'plash'`, for the engine's own entry, and for its one-file script. */
const ENGINE_LIMITS = {
  ink: [176, 165, 197],
  liquid: [280, 263, 295],
  liquid3d: [170, 158, 189],
  ripples: [125, 120, 150],
  water: [140, 140, 162],
  water3d: [122, 120, 144],
  textbook: [102, 100, 124],
};

/** @type {Record<string, { files: string[], limit: number }>} */
export const DOWNLOADS = {
  ...Object.fromEntries(
    Object.entries(ENGINE_LIMITS).flatMap(([engine, [tag, entry, script]]) => [
      [
        `plash, for ${engine}`,
        { files: [...MAIN, `plash-${engine}.wasm`, ...(engine === 'liquid' ? gauge : [])], limit: tag },
      ],
      [`plash/${engine}`, { files: [`${engine}.js`, 'element.js'], limit: entry }],
      [`plash-${engine}.js`, { files: [`plash-${engine}.js`], limit: script }],
    ]),
  ),
  'all the features': { files: features, limit: 36 },
  'plash.js': { files: ['plash.js'], limit: 490 },
  'plash/inline': { files: ['inline.js'], limit: 407 },
  'plash/react, beside plash': { files: ['react.js'], limit: 2 },
  'plash.wasm': { files: ['plash.wasm'], limit: 424 },
  'worker.js': { files: ['worker.js'], limit: 8 },
};

/** @param {string[]} files of dist/ */
export const kilobytesOf = (files) =>
  files.reduce((sum, file) => sum + gzipSync(readFileSync(join(root, 'dist', file)), { level: 9 }).length, 0) / 1000;
