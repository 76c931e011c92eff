// The package and the crate, built from their sources outside the checkout.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { test } from 'node:test';
import { root } from '../../tools/lib/run.mjs';
import { ensureRust } from '../../tools/lib/setup.mjs';
import { gitAddress, installInto, pack, runIn, SHARED_TARGET, scratchFolder } from '../support/package.mjs';

const scratch = scratchFolder();
const { tarball, files, copy } = pack(scratch);

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)).replaceAll(sep, '/'))
    .sort();

// So whatever the tests in browsers show of the tarball holds for a git URL too.
test('installed from a git URL, it builds itself into the very files of the tarball', () => {
  const project = installInto(scratch, gitAddress(scratch));
  assert.ok(Number(runIn(project, process.execPath, ['node.js'])) > 0.1);

  const installed = join(project, 'node_modules/plash');
  assert.deepEqual(filesIn(installed), [...files].sort());
  const differs = (file) => !readFileSync(join(installed, file)).equals(readFileSync(join(root, file)));
  assert.deepEqual(files.filter(differs), []);
});

test('the tarball installs without a warning, and packing leaves package.json and its lock as they were', () => {
  const folder = join(scratch, 'quiet');
  mkdirSync(folder);
  const manifestIn = (place, name = 'package.json') => readFileSync(join(place, name), 'utf8');
  for (const name of ['package.json', 'package-lock.json']) {
    assert.equal(manifestIn(copy, name), manifestIn(root, name));
    // Nor is one changed and then put back, which an interrupted pack would leave half done.
    assert.ok(statSync(join(copy, name)).mtimeMs <= statSync(join(copy, 'tools/build.mjs')).mtimeMs, name);
  }

  const logs = join(folder, 'logs');
  const project = installInto(folder, tarball, { variables: { npm_config_logs_dir: logs } });
  const log = readdirSync(logs).flatMap((file) => readFileSync(join(logs, file), 'utf8').split('\n'));
  assert.ok(log.length > 10);
  assert.deepEqual(
    log.filter((line) => /^\d+ warn .*(plash|script)/.test(line)),
    [],
  );
  assert.equal(JSON.parse(manifestIn(join(project, 'node_modules/plash'))).scripts.prepare, undefined);
});

test('the example compiles as another crate, which depends on this one', () => {
  ensureRust();
  const crate = join(scratch, 'crate');
  mkdirSync(join(crate, 'src'), { recursive: true });
  cpSync(join(root, 'examples/png.rs'), join(crate, 'src/main.rs'));
  cpSync(join(root, 'Cargo.lock'), join(crate, 'Cargo.lock'));
  const manifest = ['[package]', 'name = "plash-user"', 'edition = "2024"', '[profile.dev]', 'debug = false'];
  const dependencies = ['[dependencies]', `plash = { path = ${JSON.stringify(root)} }`, 'png = "0.18"'];
  writeFileSync(join(crate, 'Cargo.toml'), [...manifest, ...dependencies].join('\n'));
  assert.doesNotThrow(() => runIn(crate, 'cargo', ['check', '--quiet'], SHARED_TARGET));
});

test('the example writes a PNG', () => {
  ensureRust();
  const path = join(scratch, 'ink.png');
  // `cargo test` has built it with that profile.
  runIn(root, 'cargo', ['run', '--locked', '--quiet', '--profile', 'test', '--example', 'png', '--', path]);
  const file = readFileSync(path);
  assert.deepEqual([file.toString('latin1', 1, 4), file.readUInt32BE(16), file.readUInt32BE(20)], ['PNG', 640, 360]);
  assert.ok(file.length > 30_000, `${file.length} bytes is what a blank picture compresses to`);
});
