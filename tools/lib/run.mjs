// Running other programs, with a progress line for each long step.
import { spawn, spawnSync } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { delimiter, join, resolve as resolvePath } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const cargoTarget = resolvePath(root, process.env.CARGO_TARGET_DIR ?? 'target');

/** A failure that the user can act on. It is shown without a stack. */
export class Refusal extends Error {}

/** Progress goes to stderr, which leaves stdout to results such as `npm pack --json`.
 * @param {string} text */
export function progress(text) {
  console.error(`plash: ${text}`);
}

/** @param {string} name
 * @returns {string | undefined} */
export function findOnPath(name) {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const candidates = folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending)));
  return candidates.find((candidate) => {
    try {
      accessSync(candidate, constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

/** Runs a program in the project's root and says whether it succeeded.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options] */
export function attempt(program, args, options = {}) {
  return spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2], ...options }).status === 0;
}

/** @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options] */
export function run(program, args, options = {}) {
  if (!attempt(program, args, options)) throw new Refusal(`\`${[program, ...args].join(' ')}\` failed.`);
}

/** As `run`, but other work may go on meanwhile.
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [variables]
 * @returns {Promise<void>} */
export function runBeside(program, args, variables) {
  return new Promise((resolve, reject) => {
    const fail = () => reject(new Refusal(`\`${[program, ...args].join(' ')}\` failed.`));
    const shell = process.platform === 'win32' && program === 'npm';
    const child = spawn(program, args, {
      cwd: root,
      stdio: ['ignore', 2, 2],
      shell,
      env: { ...process.env, ...variables },
    });
    child.on('error', fail).on('exit', (status) => (status === 0 ? resolve() : fail()));
  });
}

/** Runs the program of an installed npm package.
 * @param {string} script its path under node_modules
 * @param {string[]} args */
export function runPackage(script, args) {
  run(process.execPath, [join('node_modules', script), ...args]);
}

/** What a program prints, or undefined if it fails.
 * @param {string} program
 * @param {string[]} args */
export function output(program, args) {
  const result = spawnSync(program, args, { cwd: root, encoding: 'utf8', maxBuffer: Infinity });
  return result.status === 0 ? result.stdout.trim() : undefined;
}

/** @param {() => Promise<void> | void} command */
export async function main(command) {
  try {
    await command();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    progress(error.message);
    process.exit(1);
  }
}
