// Bundles wasm-bindgen's module as a function, into www/generated.
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { root } from './run.mjs';

/** The module holds one instance for good. Each call of the function has its own, so one that traps can be replaced.
 * @param {string} folder where wasm-bindgen wrote */
export async function writeBindings(folder) {
  const generated = join(root, 'www/generated');
  await build({
    absWorkingDir: folder,
    entryPoints: ['plash_bg.js'],
    outfile: join(generated, 'bindings.js'),
    bundle: true,
    format: 'iife',
    globalName: 'bindings',
    banner: { js: 'export function createBindings() {' },
    footer: { js: 'return bindings; }' },
  });
  copyFileSync(join(folder, 'plash.d.ts'), join(generated, 'wasm-types.d.ts'));
  const declaration =
    "export function createBindings(): typeof import('./wasm-types.js') & { __wbg_set_wasm(exports: object): void };\n";
  writeFileSync(join(generated, 'bindings.d.ts'), declaration);
}
