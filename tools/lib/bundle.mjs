// Bundles the package's entries and writes their type declarations.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { build } from 'esbuild';
import { writeBindings } from './bindings.mjs';
import { writeManifest } from './manifest.mjs';
import { progress, root, runPackage } from './run.mjs';
import { ENGINES } from './wasm.mjs';

/** @type {import('esbuild').BuildOptions} */
export const SHARED = { absWorkingDir: root, bundle: true, minify: true, target: 'es2022', logLevel: 'warning' };
/** With the wasm inside, there is no file for a bundler to look for. */
const INLINED = { ...SHARED, define: { 'import.meta.url': '""' } };

/** Leaves an import to another file of the package.
 * @param {RegExp} filter
 * @param {string} path
 * @returns {import('esbuild').Plugin} */
const shared = (filter, path) => ({
  name: path,
  setup: (bundler) => bundler.onResolve({ filter }, () => ({ path, external: true })),
});
const sharedCore = shared(/\/core\/index\.js$/, './core.js');
const sharedElement = shared(/^\.\/install\.js$/, './element.js');

/** It is a file for `setWorkerSource`, and text inside the other entries. */
async function bundleWorker() {
  await build({ ...SHARED, entryPoints: ['www/core/threads/worker.ts'], outfile: 'dist/worker.js', format: 'iife' });
  return readFileSync(join(root, 'dist/worker.js'), 'utf8');
}

/** @type {Record<string, { engine: string }>} */
const scenes = Object.fromEntries(
  readdirSync(join(root, 'www/scenes'))
    .filter((file) => file.endsWith('.json'))
    .sort()
    .map((file) => [basename(file, '.json'), JSON.parse(readFileSync(join(root, 'www/scenes', file), 'utf8'))]),
);

/** Bundlers find a file only by an address that is spelt out like this.
 * @param {string[]} engines */
const addressesOf = (engines) =>
  `{ ${engines.map((engine) => `${engine}: () => new URL('./plash-${engine}.wasm', import.meta.url)`).join(', ')} }`;

/** The generated modules that differ from entry to entry.
 * @param {string} folder of the wasm
 * @param {string[]} engines
 * @returns {Record<string, string>} */
function contentOf(folder, engines) {
  const own = Object.entries(scenes).filter(([, { engine }]) => engines.includes(engine));
  return {
    scenes: `export const builtInScenes: Record<string, unknown> = ${JSON.stringify(Object.fromEntries(own))};\n`,
    'wasm-addresses': `export const wasmAddresses = ${addressesOf(engines)};\n`,
    // Deflated, since a server's gzip does far worse on the base64 of raw wasm.
    'wasm-base64': `export const deflatedWasm: string = '${readFileSync(join(folder, 'deflated'), 'base64')}';\n`,
  };
}

/** @param {string} folder of the wasm of all the engines */
export async function writeGeneratedModules(folder) {
  progress('bundling');
  await writeBindings(folder);
  const namesOf = (/** @type {string} */ engine) =>
    Object.keys(scenes).filter((name) => scenes[name]?.engine === engine);
  const names = JSON.stringify(Object.fromEntries(ENGINES.map((engine) => [engine, namesOf(engine)])));
  const types = Object.entries(scenes).map(([name, { engine }]) => `'${name}': Scenes['${engine}'];`);
  const worker = await bundleWorker();
  const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const stamp = createHash('sha256').update(version).update(worker).digest('hex').slice(0, 8);
  for (const [name, text] of Object.entries({
    ...contentOf(folder, ENGINES),
    'worker-script': `export const workerScript: string = ${JSON.stringify(worker)};\n`,
    'scene-names': `import type { Scenes } from './scene-types.js';
export interface BuiltInScenes { ${types.join(' ')} }
export const sceneEngines = ${names};
export const stamp: string = '${stamp}';\n`,
  })) {
    writeFileSync(join(root, `www/generated/${name}.ts`), text);
  }
  writeManifest();
}

/** Makes an entry hold one engine.
 * @param {string} engine
 * @param {string} folder of its wasm
 * @returns {import('esbuild').Plugin} */
function alone(engine, folder) {
  const content = contentOf(folder, [engine]);
  return {
    name: 'one engine',
    setup(bundler) {
      bundler.onLoad({ filter: /generated.(scenes|wasm-\w+)\.ts$/ }, ({ path }) => ({
        contents: content[basename(path, '.ts')],
        loader: 'ts',
      }));
      bundler.onResolve({ filter: /^\.\/index\.js$/ }, ({ importer }) =>
        basename(importer) === 'script.ts' ? { path: join(root, 'www/one-engine.ts') } : undefined,
      );
    },
  };
}

/** Bundles `plash.js`, or `plash-ENGINE.js`. Each is whole, since a page on disk can import nothing.
 * @param {string} [engine]
 * @param {string} [folder] of its wasm */
export function bundleScript(engine, folder = '') {
  const [outfile, plugins] = engine ? [`dist/plash-${engine}.js`, [alone(engine, folder)]] : ['dist/plash.js', []];
  return build({ ...INLINED, entryPoints: ['www/script.ts'], outfile, format: 'iife', plugins });
}

/** Node prints the whole line that an uncaught error comes from, so the lines are kept short. The addresses stand
 * apart, since Vite would miss one that a line's end had cut. */
function bundleCore() {
  /** @type {import('esbuild').Plugin} */
  const addressesApart = {
    name: 'addresses apart',
    setup: (bundler) =>
      bundler.onLoad({ filter: /wasm-addresses\.ts$/ }, () => ({
        contents: 'export const wasmAddresses = ADDRESSES;',
      })),
  };
  return build({
    ...SHARED,
    entryPoints: ['www/core/index.ts'],
    outfile: 'dist/core.js',
    format: 'esm',
    lineLimit: 500,
    banner: { js: `const ADDRESSES = ${addressesOf(ENGINES)};` },
    plugins: [addressesApart],
  });
}

/** Bundles `element.js`, which all the module entries share, and a file for each feature that it fetches.
 * Rolldown can keep all that those share in the element's own file, where esbuild would make many small ones. */
async function bundleElement() {
  const { build: split } = await import('rolldown');
  await split({
    cwd: root,
    input: { element: 'www/install.ts' },
    preserveEntrySignatures: 'allow-extension',
    transform: { target: 'es2022' },
    output: {
      dir: 'dist',
      minify: true,
      chunkFileNames: ({ facadeModuleId }) => `element-${basename(dirname(facadeModuleId ?? ''))}.js`,
    },
  });
}

/** @param {[engine: string, folder: string][]} engines each with the folder of its wasm */
export async function bundlePackage(engines) {
  await Promise.all([
    bundleElement(),
    bundleScript(),
    ...engines.flatMap(([engine, folder]) => [
      bundleScript(engine, folder),
      build({
        ...INLINED,
        entryPoints: ['www/one-engine.ts'],
        outfile: `dist/${engine}.js`,
        format: 'esm',
        plugins: [alone(engine, folder), sharedElement],
      }),
    ]),
    bundleCore(),
    build({
      ...SHARED,
      entryPoints: ['www/index.ts', 'www/inline.ts'],
      outdir: 'dist',
      format: 'esm',
      plugins: [sharedCore, sharedElement],
    }),
    build({
      ...SHARED,
      entryPoints: ['www/react/index.ts'],
      outfile: 'dist/react.js',
      format: 'esm',
      external: ['react'],
      plugins: [shared(/^\.\.\/index\.js$/, './index.js')],
    }),
  ]);
  runPackage('typescript/bin/tsc', ['--project', 'tsconfig.types.json']);
  // For whoever imports the file by its path.
  writeFileSync(join(root, 'dist/core.d.ts'), "export * from './types/core/index.js';\n");
}
