// The whole build, from a fresh clone to dist/.
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './run.mjs';
import { ensurePackages, ensureRust } from './setup.mjs';

export async function buildAll() {
  ensurePackages();
  ensureRust();
  rmSync(join(root, 'dist'), { recursive: true, force: true });
  for (const folder of ['dist', 'www/generated']) mkdirSync(join(root, folder), { recursive: true });
  // These import npm packages, which exist only now.
  await (await import('./wasm.mjs')).buildWasm();
  await (await import('./bundle.mjs')).bundlePackage();
  // Each page of the site that needs building has a module there, with a `buildPage`.
  for (const file of readdirSync(join(root, 'tools/pages')).filter((name) => name.endsWith('.mjs'))) {
    await (await import(`../pages/${file}`)).buildPage();
  }
}
