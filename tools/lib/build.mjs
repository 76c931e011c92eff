// The build, from a fresh clone to dist/.
import { copyFileSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describeFormat } from './describe.mjs';
import { Refusal, root, runBeside } from './run.mjs';
import { ensurePackages, ensureRust } from './setup.mjs';
import { buildWasm, ENGINES } from './wasm.mjs';

/** Builds the wasm of all the engines and of those that are named, and writes www/generated.
 * @param {string[]} engines */
async function buildCore(engines) {
  ensureRust();
  for (const folder of ['dist', 'www/generated']) mkdirSync(join(root, folder), { recursive: true });
  const tools = Promise.all([
    ensurePackages(),
    runBeside('cargo', ['build', '--locked', '--quiet', '--package', 'plash-bindgen', '--package', 'plash-describe']),
  ]);
  const [whole = '', ...alone] = await buildWasm([undefined, ...engines], tools);
  describeFormat();
  // This imports npm packages, which exist only now.
  const bundler = await import('./bundle.mjs');
  await bundler.writeGeneratedModules(whole);
  return { bundler, whole, alone };
}

/** The one-file script and the pages, which need nothing else of the package. */
export async function buildSite() {
  const { bundler } = await buildCore([]);
  await bundler.bundleScript();
  await (await import('./pages/site.mjs')).buildPages();
}

/** An engine's one-file script, which the playground hands out. Call it after `buildSite`.
 * @param {string} engine */
export async function buildEngineScript(engine) {
  const [folder = ''] = await buildWasm([engine]);
  await (await import('./bundle.mjs')).bundleScript(engine, folder);
  (await import('./pages/playground.mjs')).writeTextOf(`plash-${engine}.js`);
}

export async function buildAll() {
  rmSync(join(root, 'dist'), { recursive: true, force: true });
  const { bundler, whole, alone } = await buildCore(ENGINES);
  copyFileSync(join(whole, 'final.wasm'), join(root, 'dist/plash.wasm'));
  const bindingsIn = (/** @type {string} */ folder) => readFileSync(join(folder, 'plash_bg.js'));
  const folders = ENGINES.map((engine, index) => /** @type {[string, string]} */ ([engine, alone[index]]));
  for (const [engine, folder] of folders) {
    // One worker script serves them all.
    if (!bindingsIn(folder).equals(bindingsIn(whole))) {
      throw new Refusal(`the bindings of ${engine} alone differ from those of the whole.`);
    }
    copyFileSync(join(folder, 'final.wasm'), join(root, `dist/plash-${engine}.wasm`));
  }
  await bundler.bundlePackage(folders);
  const { assembleSite, buildPages } = await import('./pages/site.mjs');
  await buildPages();
  for (const engine of ENGINES) (await import('./pages/playground.mjs')).writeTextOf(`plash-${engine}.js`);
  assembleSite();
}
