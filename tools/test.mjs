// npm test, or `npm test -- lint rust node browser` for some of its parts.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { constants, setPriority } from 'node:os';
import { join } from 'node:path';
import { buildAll } from './lib/build.mjs';
import { ensureChromium } from './lib/chromium.mjs';
import { findOldFirefox, tryInstallingOldFirefox } from './lib/old-firefox.mjs';
import { cargoTarget, main, progress, Refusal, root, run, runPackage } from './lib/run.mjs';
import { WASM_TARGET } from './lib/setup.mjs';

/** @param {string} folder
 * @param {number} concurrency */
function runNodeTests(folder, concurrency) {
  const files = readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' });
  const tests = files.filter((file) => file.endsWith('.test.mjs')).map((file) => join(folder, file));
  const flags = ['--test', '--test-reporter=spec', `--test-concurrency=${concurrency}`];
  run(process.execPath, [...flags, ...tests.sort()], { stdio: 'inherit' });
}

/** @type {Record<string, () => void | Promise<void>>} */
const PARTS = {
  async lint() {
    run('cargo', ['fmt', '--all', '--check']);
    run('cargo', ['clippy', '--locked', '--quiet', '--workspace', '--all-targets', '--', '-D', 'warnings']);
    run('cargo', ['clippy', '--locked', '--quiet', '--target', WASM_TARGET, '--', '-D', 'warnings']);
    runPackage('@biomejs/biome/bin/biome', ['ci', '--error-on-warnings']);
    runPackage('typescript/bin/tsc', ['--project', 'tsconfig.json']);
    runPackage('typescript/bin/tsc', ['--project', 'tools/tsconfig.json']);
    // It imports npm packages, which exist only now.
    const faults = (await import('./lib/floor.mjs')).usesAboveFloor();
    if (faults.length) {
      const advice = 'Do without these, or say in a "// floor: …" comment on the line before how the code copes:';
      throw new Refusal([advice, ...faults].join('\n  '));
    }
  },
  rust: () => run('cargo', ['test', '--locked', '--quiet'], { stdio: 'inherit' }),
  node: () => runNodeTests('tests/node', 2),
  async browser() {
    await ensureChromium();
    tryInstallingOldFirefox();
    runNodeTests('tests/browser', 2);
    if (!findOldFirefox()) progress('skipped the tests in Firefox 115, which needs micromamba, GTK 3 and dbus-glib');
  },
};

/** Starts some parts in another process, which gets only the processor time that this one leaves. The function that it
 * gives waits for them, and prints what they said.
 * @param {string[]} names */
function runInSpareTime(names) {
  const path = join(cargoTarget, 'test.log');
  const log = openSync(path, 'w');
  const env = { ...process.env, PLASH_IS_BUILT: '1' };
  const child = spawn(process.execPath, [join(root, 'tools/test.mjs'), ...names], { env, stdio: ['ignore', log, log] });
  const ended = once(child, 'exit');
  closeSync(log);
  if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_LOW);
  return async () => {
    const [status] = await ended;
    await new Promise((written) => process.stdout.write(readFileSync(path), written));
    if (status !== 0) throw new Refusal(`one of the parts ${names.join(', ')} failed, as is told above.`);
  };
}

/** @param {string[]} names */
async function runParts(names) {
  for (const name of names) {
    progress(`checking: ${name}`);
    const start = performance.now();
    await PARTS[name]?.();
    progress(`${name} passed in ${Math.round((performance.now() - start) / 1000)} s`);
  }
}

await main(async () => {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
  const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown) throw new Refusal(`there is no part "${unknown}". The parts are ${Object.keys(PARTS).join(', ')}.`);
  const isBuilt = Boolean(process.env.PLASH_IS_BUILT);
  delete process.env.PLASH_IS_BUILT;
  if (!isBuilt) await buildAll();
  const others = names.filter((name) => !['lint', 'browser'].includes(name));
  if (!others.length || !names.includes('browser')) return runParts(names);
  await runParts(names.filter((name) => name === 'lint'));
  // The tests in browsers spend much of their time waiting.
  const finishOthers = runInSpareTime(others);
  await runParts(['browser']).finally(finishOthers);
});
