// Builds the wasm of all the engines, and of each alone.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { cargoTarget, output, progress, root, runBeside } from './run.mjs';
import { WASM_TARGET } from './setup.mjs';

/** The crate's features. */
export const ENGINES = ['ink', 'textbook', 'water', 'water3d', 'liquid', 'ripples', 'liquid3d'];
/** With PLASH_PROFILE=1 the wasm keeps its function names and skips wasm-opt, and each engine's file has them all. */
const isProfiling = Boolean(process.env.PLASH_PROFILE);

// Kernels stay functions of their own, so that V8 gives each all the registers. Neighbours by name compress best.
// The lowest memory is the far end of the stack.
const OPTIMISATIONS = [
  ...'-Oz -Oz -ocimfs 0 --reorder-functions-by-name --low-memory-unused'.split(' '),
  ...['debug', 'producers', 'target-features'].map((section) => `--strip-${section}`),
];

/** @param {string} [engine] */
async function compile(engine) {
  progress(`compiling ${engine ?? 'the Rust core'} to wasm`);
  const features = engine ? ['--no-default-features', '--features', engine] : [];
  const library = ['--lib', '--crate-type', 'cdylib', ...features, '--target', WASM_TARGET];
  // The place of each possible panic would be 5 KB of the download, and no page shows it: a native run of the same
  // calls does. The flag that leaves them out is not stable yet, so the variable allows it for this one crate.
  const flags = ['--', '-Zlocation-detail=none'];
  // The few that come from other crates should not name the builder's home folder.
  const remap = `--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), '.cargo')}=cargo`;
  const config = ['--config', `target.${WASM_TARGET}.rustflags=${JSON.stringify([remap])}`];
  const command = ['rustc', '--locked', '--quiet', '--release', ...library, ...config, ...flags];
  await runBeside('cargo', command, { RUSTC_BOOTSTRAP: 'plash' });
  return join(cargoTarget, WASM_TARGET, 'release/plash.wasm');
}

/** Of everything that the wasm is made from. Cargo keeps only the last of them, so they are kept by this. */
function fingerprint() {
  const binaryen = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8')).packages['node_modules/binaryen'];
  const hash = createHash('sha256').update(`${isProfiling} ${binaryen.version} ${output('rustc', ['--version'])}`);
  const sources = readdirSync(join(root, 'src'), { recursive: true, encoding: 'utf8' }).map((file) =>
    join('src', file),
  );
  const tools = [
    'Cargo.toml',
    'Cargo.lock',
    '.cargo/config.toml',
    'tools/lib/wasm.mjs',
    'tools/bindgen/Cargo.toml',
    'tools/bindgen/src/main.rs',
  ];
  for (const file of [...sources.sort(), ...tools].filter((file) => statSync(join(root, file)).isFile())) {
    hash.update(file).update(readFileSync(join(root, file)));
  }
  return hash.digest('hex').slice(0, 16);
}

/** @param {string} folder where wasm-bindgen wrote */
async function finish(folder) {
  const wasm = join(folder, 'plash_bg.wasm');
  const optimiser = 'node_modules/binaryen/bin/wasm-opt';
  if (!isProfiling) await runBeside(process.execPath, [optimiser, ...OPTIMISATIONS, wasm, '-o', wasm]);
  // Zopfli takes seconds, and packs it 5% smaller than zlib does.
  const { zlibAsync } = await import('@gfx/zopfli');
  writeFileSync(join(folder, 'deflated'), await zlibAsync(readFileSync(wasm), { numiterations: 5 }));
  // Only now, so that a build that is interrupted is not taken for a finished one.
  renameSync(wasm, join(folder, 'final.wasm'));
}

/** Gives a folder for each, with `final.wasm`, its `deflated` copy and its bindings.
 * @param {(string | undefined)[]} engines where undefined stands for them all
 * @param {Promise<unknown>} [tools] resolves when wasm-bindgen and the npm packages are there */
export async function buildWasm(engines, tools) {
  const caches = join(cargoTarget, isProfiling ? 'bound-for-profile' : 'bound');
  const cache = join(caches, fingerprint());
  if (!existsSync(cache)) rmSync(caches, { recursive: true, force: true });
  mkdirSync(cache, { recursive: true });
  const folderOf = (/** @type {string | undefined} */ engine) => join(cache, (!isProfiling && engine) || 'all');
  let finishing;
  for (const engine of isProfiling ? [undefined] : engines) {
    if (existsSync(join(folderOf(engine), 'final.wasm'))) continue;
    // One is compiled while the one before it is optimised.
    const [compiled] = await Promise.all([compile(engine), tools, finishing]);
    await runBeside(join(cargoTarget, 'debug/plash-bindgen'), [compiled, folderOf(engine)]);
    finishing = finish(folderOf(engine));
  }
  await Promise.all([finishing, tools]);
  return engines.map(folderOf);
}
