// What is public is supported for good, so all of it is listed in a snapshot, and documented.
// After a deliberate addition, run `UPDATE_SURFACE=1 npm test -- node` and commit tests/fixtures/surface.txt.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { mentions } from '../support/docs.mjs';
import { rustSurface } from '../support/rust-surface.mjs';
import { packageSurface } from '../support/surface.mjs';

const UPDATE = 'UPDATE_SURFACE=1 npm test -- node';
const file = new URL('../fixtures/surface.txt', import.meta.url);
const readSnapshot = () => readFileSync(file, 'utf8').split(/\r?\n/).filter(Boolean);
const distinct = (lines) => [...new Set(lines)].sort();
const assertNone = (lines, what) => assert.ok(lines.length === 0, [what, ...distinct(lines)].join('\n  '));

const [items, rustItems] = [await packageSurface(), rustSurface()];
const lines = [...items.map(({ line }) => line), ...rustItems.map(({ line }) => `rust ${line}`)];
// It only ever adds. A line goes by hand, as when a range has widened.
if (process.env.UPDATE_SURFACE) writeFileSync(file, `${distinct([...readSnapshot(), ...lines]).join('\n')}\n`);
const snapshot = readSnapshot();

test('nothing has left the public surface', () => {
  const gone = snapshot.filter((line) => !lines.includes(line));
  assertNone(gone, 'These lines of tests/fixtures/surface.txt no longer hold:');
});

test('nothing has joined it by accident', () => {
  const added = lines.filter((line) => !snapshot.includes(line));
  assertNone(added, `These are new. If they are meant to be public for good, run \`${UPDATE}\`:`);
});

test('the docs mention all of it', () => {
  const missing = items.filter(({ name, where }) => where && !where.some((page) => mentions(page, name)));
  assertNone(
    missing.map(({ line, where }) => `${line}, in ${where.length > 3 ? 'any page' : where.join(' or ')}`),
    'These need a mention, as code:',
  );
});

test('each public Rust type and function has a doc comment', () => {
  const bare = rustItems.filter(({ hasComment }) => hasComment === false).map(({ line }) => line);
  assertNone(bare, 'These have none:');
});
