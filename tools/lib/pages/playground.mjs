// Builds the playground and the embed page into dist/site/.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { SHARED } from '../bundle.mjs';
import { root } from '../run.mjs';

const site = join(root, 'dist/site');
const PACKAGE = /\/core\/index\.js$/;

/** The pages are classic scripts, so that they open from disk. They use plash.js through its global, as any page does.
 * @type {import('esbuild').Plugin} */
const globalPackage = {
  name: 'global package',
  setup(bundler) {
    bundler.onResolve({ filter: PACKAGE }, () => ({ path: 'Plash', namespace: 'global' }));
    bundler.onLoad({ filter: /./, namespace: 'global' }, () => ({ contents: 'module.exports = Plash' }));
  },
};

/** @type {import('esbuild').Plugin} */
const builtCore = {
  name: 'built core',
  setup: (bundler) => bundler.onResolve({ filter: PACKAGE }, () => ({ path: '../core.js', external: true })),
};

/** A page that was opened from disk cannot fetch a script's text or read a photo, but it can run a script that holds it.
 * @param {string} script */
export function writeTextOf(script) {
  const text = JSON.stringify(readFileSync(join(root, 'dist', script), 'utf8'));
  writeFileSync(join(site, `text-of-${script}`), `globalThis['${script}'] = ${text};\n`);
}

export async function buildPlayground() {
  const licence = readFileSync(join(root, 'node_modules/jsonc-parser/LICENSE.md'), 'utf8');
  const footer = {
    js: `/*! Includes idb-keyval, by Jake Archibald under the Apache License 2.0, and jsonc-parser.\n${licence.trim()}\n*/`,
  };
  const common = { ...SHARED, outdir: site, footer };
  const pages = { playground: 'www/playground/main.ts', embed: 'www/playground/embed.ts' };
  await Promise.all([
    build({ ...common, entryPoints: pages, format: 'iife', plugins: [globalPackage] }),
    build({ ...SHARED, outdir: site, entryPoints: ['www/site/theme.ts'], format: 'iife' }),
    build({ ...common, entryPoints: { playground: 'www/playground/styles/index.css' }, target: 'safari16.4' }),
    build({
      ...common,
      entryPoints: { formats: 'www/playground/formats/index.ts' },
      format: 'esm',
      plugins: [builtCore],
    }),
  ]);
  const photo = readFileSync(join(root, 'www/examples/photo.jpg'), 'base64');
  writeFileSync(join(site, 'photo.js'), `globalThis.plashPhoto = 'data:image/jpeg;base64,${photo}';\n`);
}
