// Gets what a build needs: the npm packages, and a Rust toolchain with the wasm target.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { attempt, findOnPath, output, progress, Refusal, root, runBeside } from './run.mjs';

export const WASM_TARGET = 'wasm32-unknown-unknown';
const CONDA_RUST = '1.96.0';
/** The minor version that Cargo.toml asks for. */
const OLDEST_RUST = Number(/^rust-version = "1\.(\d+)/m.exec(readFileSync(join(root, 'Cargo.toml'), 'utf8'))?.[1]);

export async function ensurePackages() {
  /** @param {string} path */
  const readJson = (path) => (existsSync(join(root, path)) ? JSON.parse(readFileSync(join(root, path), 'utf8')) : {});
  const locked = readJson('package-lock.json').packages;
  const isCurrent = (/** @type {string} */ name) =>
    readJson(`node_modules/${name}/package.json`).version === locked[`node_modules/${name}`].version;
  if (Object.keys(readJson('package.json').devDependencies).every(isCurrent)) return;
  progress('installing the npm packages');
  // Without scripts, or npm would run `prepare` and so come back here.
  await runBeside('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']).catch(() => {
    throw new Refusal('could not install the npm packages. Check that npm can reach its registry.');
  });
}

function rustIsReady() {
  const minor = Number(output('rustc', ['--version'])?.match(/^rustc 1\.(\d+)/)?.[1]);
  const libraries = output('rustc', ['--print', 'target-libdir', '--target', WASM_TARGET]);
  return minor >= OLDEST_RUST && libraries !== undefined && existsSync(libraries);
}

/** Leaves a toolchain that can build wasm first on this process's PATH. */
export function ensureRust() {
  if (rustIsReady()) return;
  const cache = process.env.PLASH_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'plash');
  const prefix = join(cache, `rust-${CONDA_RUST}`);
  const isInstalled = () => existsSync(join(prefix, 'lib/rustlib', WASM_TARGET));
  if (!isInstalled() && findOnPath('micromamba')) {
    progress(`installing Rust ${CONDA_RUST} with its wasm target into ${prefix}`);
    const packages = [`rust=${CONDA_RUST}`, `rust-std-${WASM_TARGET}=${CONDA_RUST}`];
    attempt('micromamba', ['create', '--quiet', '--yes', '--prefix', prefix, '--channel', 'conda-forge', ...packages]);
  }
  if (isInstalled()) {
    process.env.PATH = join(prefix, 'bin') + delimiter + process.env.PATH;
  } else if (findOnPath('rustup')) {
    progress(`adding Rust's ${WASM_TARGET} target`);
    // rustup waits for ever on a closed network.
    attempt('rustup', ['target', 'add', WASM_TARGET], { timeout: 180_000 });
  }
  if (!rustIsReady()) {
    throw new Refusal(
      `Rust 1.${OLDEST_RUST} or later with the ${WASM_TARGET} target is needed. Install Rust from https://rustup.rs, ` +
        `then run \`rustup update\` and \`rustup target add ${WASM_TARGET}\`. Or put micromamba on PATH.`,
    );
  }
}
