// Installs the package outside the checkout, as its users do.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { after } from 'node:test';
import { pathToFileURL } from 'node:url';
import { root } from '../../tools/lib/run.mjs';

const NOT_SOURCES = ['.git', 'dist', 'node_modules', 'target'];
/** The crate's dependencies are compiled there already. */
export const SHARED_TARGET = { CARGO_TARGET_DIR: resolve(root, process.env.CARGO_TARGET_DIR ?? 'target') };

/** What a program prints. It gets none of the settings that `npm test` and the test runner put in the environment. */
export function runIn(cwd, program, args, variables = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local)|NODE_TEST)/.test(name),
  );
  const env = { ...Object.fromEntries(inherited), ...variables };
  try {
    return execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

/** A folder that lasts until the file's tests end. Call it at the top of the file. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'plash-')));
  after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function copySources(folder, extra = []) {
  for (const name of [...readdirSync(root).filter((each) => !NOT_SOURCES.includes(each)), ...extra]) {
    cpSync(join(root, name), join(folder, name), { recursive: true });
  }
}

/** Packs a copy of what is built, by the package's own scripts but for the build itself. */
export function pack(scratch) {
  const copy = join(scratch, 'packed');
  copySources(copy, ['dist']);
  writeFileSync(join(copy, 'tools/build.mjs'), '');
  const [{ filename, files }] = Object.values(JSON.parse(runIn(copy, 'npm', ['pack', '--json'])));
  return { tarball: join(copy, filename), files: files.map(({ path }) => path), copy };
}

/** The address of a new repository that holds the sources as they are. */
export function gitAddress(scratch) {
  const repository = join(scratch, 'repository');
  copySources(repository);
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'Test']]) runIn(repository, 'git', args);
  return `git+${pathToFileURL(repository)}`;
}

/** What the tests in browsers install: the tarball, or with `PLASH_FROM=git` a git address, which builds for minutes. */
export const packageSource = (scratch) =>
  process.env.PLASH_FROM === 'git' ? gitAddress(scratch) : pack(scratch).tarball;

/** A new project with the files of some folders of tests/fixtures, the packages that those lock, and Plash from `source`. */
export function installInto(scratch, source, { fixtures = ['consumer'], variables } = {}) {
  const project = join(scratch, `project-${fixtures.at(-1)}`);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
  for (const name of fixtures) cpSync(join(root, 'tests/fixtures', name), project, { recursive: true });
  const flags = [
    '--no-audit',
    '--no-fund',
    '--prefer-offline',
    ...(source.startsWith('git') ? ['--allow-git=root'] : []),
  ];
  runIn(project, 'npm', ['install', ...flags, source], { ...SHARED_TARGET, ...variables });
  return project;
}
