// No sibling files or folders import each other in a circle, even for types. tests/modules.rs checks the same in Rust.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { test } from 'node:test';
import ts from 'typescript-api';
import { root } from '../../tools/lib/run.mjs';

/** Each circle among `sources`, which maps paths to their text. An import counts between the siblings that hold its ends. */
function circlesIn(sources) {
  const edges = new Map();
  for (const [file, text] of Object.entries(sources)) {
    for (const { fileName } of ts.preProcessFile(text).importedFiles.filter(({ fileName }) => fileName[0] === '.')) {
      const ends = [file, posix.join(file, '..', fileName)].map((path) => path.replace(/\.\w+$/, '').split('/'));
      const depth = ends[0].findIndex((part, index) => part !== ends[1][index]);
      const [from, to] = ends.map((parts) => parts.slice(0, depth + 1).join('/'));
      if (depth >= 0) edges.set(from, (edges.get(from) ?? new Set()).add(to));
    }
  }
  const [circles, done] = [[], new Set()];
  const visit = (node, way) => {
    if (way.includes(node)) circles.push([...way.slice(way.indexOf(node)), node].join(' → '));
    else if (!done.has(node)) for (const next of edges.get(node) ?? []) visit(next, [...way, node]);
    done.add(node);
  };
  for (const node of edges.keys()) visit(node, []);
  return circles;
}

test('it finds circles among files and among folders', () => {
  const files = { 'a.ts': "import type { B } from './b.js';", 'b.ts': "export * from './c.js';" };
  assert.deepEqual(circlesIn(files), []);
  assert.deepEqual(circlesIn({ ...files, 'c.ts': "await import('./a.js');" }), ['a → b → c → a']);
  const folders = { 'x/one.ts': "import '../y/one.js';", 'y/two.ts': "import '../x/two.js';" };
  assert.deepEqual(circlesIn(folders), ['x → y → x']);
});

test('the sources have none', () => {
  const files = ['www', 'tools'].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((file) => `${folder}/${file.replaceAll(sep, '/')}`),
  );
  const sources = files.filter((file) => /\.(ts|mjs)$/.test(file));
  assert.ok(sources.length > 100);
  assert.deepEqual(
    circlesIn(Object.fromEntries(sources.map((file) => [file, readFileSync(join(root, file), 'utf8')]))),
    [],
  );
});
