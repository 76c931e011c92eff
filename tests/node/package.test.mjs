import assert from 'node:assert/strict';
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { publint } from 'publint';
import { root } from '../../tools/lib/run.mjs';
import { installInto, pack, runIn, scratchFolder } from '../support/package.mjs';

const scratch = scratchFolder();
const { tarball, files } = pack(scratch);
const project = installInto(scratch, tarball);
const node = (...args) => runIn(project, process.execPath, args);

test('the tarball is prebuilt, and holds nothing else', () => {
  for (const file of ['index.js', 'core.js', 'inline.js', 'plash.js', 'plash.wasm', 'react.js', 'worker.js']) {
    assert.ok(files.includes(`dist/${file}`), file);
  }
  const strays = files.filter(
    (file) => !/^(dist\/([\w.-]+|types\/.*\.d\.ts)|package\.json|README\.md|LICENSE)$/.test(file),
  );
  assert.deepEqual(strays, []);
});

test('it brings no other package, not even React', () => {
  assert.deepEqual(readdirSync(join(project, 'node_modules')).sort(), ['.package-lock.json', 'plash']);
});

test('it simulates in Node', () => {
  assert.ok(Number(node('node.js')) > 0.1);
});

test('an uncaught error names its cause, and no screenful of code buries it', () => {
  const program = "await (await import('plash/core')).createSimulation({ engine: 'inc' })";
  assert.throws(
    () => node('--input-type=module', '-e', program),
    ({ message }) => /RangeError: .*engine/.test(message) && message.length < 2500,
  );
});

test('each entry imports on a server, and exports only what is documented', () => {
  const names = (entry) =>
    node('--input-type=module', '-e', `console.log(Object.keys(await import('${entry}')).join())`).trim();
  const core = 'createSimulation,describeOptions,loadSimulation,scenes,setWasmSource';
  assert.equal(names('plash/core'), core);
  assert.equal(names('plash'), `PlashFluidElement,${core},setWorkerSource`);
  assert.equal(names('plash/liquid'), names('plash'));
  assert.equal(names('plash/inline'), '');
  assert.equal(names('plash/plash.js'), '');
});

test("an engine's entry gives the same bytes as the whole, names the import that it lacks, and adds up with another", () => {
  const program = `
    import assert from 'node:assert/strict';
    import * as whole from 'plash/core';
    const first = await import('plash/textbook');
    const save = (await whole.createSimulation('gauge')).save();
    for (const refused of [() => first.createSimulation('gauge'), () => first.loadSimulation(save), () => first.describeOptions('liquid')]) {
      await assert.rejects(refused, { name: 'RangeError', message: /import 'plash\\/liquid'/ });
    }
    await assert.rejects(first.createSimulation({ engine: 'txtbook' }), /Did you mean "textbook"/);
    for (const engine of ['ink', 'liquid', 'liquid3d', 'ripples', 'textbook', 'water', 'water3d']) {
      const { scenes } = await import('plash/' + engine);
      assert.deepEqual(Object.values(scenes), Object.values(whole.scenes).filter((scene) => scene.engine === engine));
      const scene = { ...Object.values(scenes).at(-1), width: 96, height: 64, seed: 1 };
      const [own, other] = [await first.createSimulation(scene), await whole.createSimulation(scene)];
      for (const simulation of [own, other]) simulation.step(0.2);
      assert.deepEqual((await first.loadSimulation(own.save())).save(), other.save());
    }
    console.log('alike');`;
  assert.equal(node('--input-type=module', '-e', program).trim(), 'alike');
});

test('publint has no complaint', async () => {
  const { messages } = await publint({ pkgDir: join(project, 'node_modules/plash'), pack: false, level: 'warning' });
  assert.deepEqual(messages, []);
});

test('are-the-types-wrong has no complaint', () => {
  const program = join(root, 'node_modules/@arethetypeswrong/cli/dist/index.js');
  const entries = ['--entrypoints', '.', './core', './ink', './inline', './react', './jsx', './vue'];
  assert.match(node(program, tarball, '--profile', 'esm-only', '--no-definitely-typed', ...entries), /plash\/jsx/);
});

test('the types accept right use and refuse wrong use, in TypeScript and JSX', () => {
  symlinkSync(join(root, 'node_modules/@types'), join(project, 'node_modules/@types'), 'junction');
  assert.equal(node(join(root, 'node_modules/typescript/bin/tsc'), '--project', '.'), '');
});
