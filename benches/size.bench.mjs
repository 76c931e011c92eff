import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { row } from './table.mjs';

/** @param {string} file */
const kilobytes = (file) =>
  gzipSync(readFileSync(new URL(`../dist/${file}`, import.meta.url)), { level: 9 }).length / 1000;

const parts = ['index.js', 'core.js', 'plash.wasm'];
for (const file of [...parts, 'plash.js']) row(`dist/${file}, gzipped`, `${kilobytes(file).toFixed(1)} KB`);
const total = parts.reduce((sum, file) => sum + kilobytes(file), 0);
row('dist/index.js with all that it loads, gzipped', `${total.toFixed(1)} KB`, '100 KB', total <= 100);
