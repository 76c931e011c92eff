// Everything public is listed in a snapshot, and documented. So a name comes or goes only on purpose, and shows in review.
// After such a change, run `UPDATE_SURFACE=1 npm test -- node` and commit tests/fixtures/surface.txt.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { mentions, pages } from '../support/docs.mjs';
import { rustSurface } from '../support/rust-surface.mjs';
import { packageSurface } from '../support/surface.mjs';

const UPDATE = 'UPDATE_SURFACE=1 npm test -- node';
const file = new URL('../fixtures/surface.txt', import.meta.url);
const readSnapshot = () => readFileSync(file, 'utf8').split(/\r?\n/).filter(Boolean);
const distinct = (lines) => [...new Set(lines)].sort();
const assertNone = (lines, what) => assert.ok(lines.length === 0, [what, ...distinct(lines)].join('\n  '));

const [items, rustItems] = [await packageSurface(), rustSurface()];
const lines = [...items.map(({ line }) => line), ...rustItems.map(({ line }) => `rust ${line}`)];
if (process.env.UPDATE_SURFACE) writeFileSync(file, `${distinct(lines).join('\n')}\n`);
const snapshot = readSnapshot();

test('nothing has left the public surface', () => {
  const gone = snapshot.filter((line) => !lines.includes(line));
  assertNone(
    gone,
    `These no longer hold. If that is meant, put the upgrade step in CHANGELOG.md and run \`${UPDATE}\`:`,
  );
});

test('nothing has joined it by accident', () => {
  const added = lines.filter((line) => !snapshot.includes(line));
  assertNone(added, `These are new. If they are meant to be public, run \`${UPDATE}\`:`);
});

test('the docs mention all of it', () => {
  const missing = items.filter(({ name, where }) => where && !where.some((page) => mentions(page, name)));
  assertNone(
    missing.map(({ line, where }) => `${line}, in ${where.length > 3 ? 'any page' : where.join(' or ')}`),
    'These need a mention, as code:',
  );
});

test('the docs name no scene, entry or attribute that has gone', () => {
  const manual = Object.entries(pages)
    .flatMap(([page, text]) => (page === 'CHANGELOG.md' ? [] : text))
    .join('\n');
  const tags = manual
    .match(/<plash-fluid[^>]*/g)
    .join(' ')
    .replace(/'[^']*'|\{\{.*?\}\}/g, '""');
  const shown = [
    ...manual.match(/(?<=['`])plash\/[\w.-]+(?=['`])/g).map((name) => `entry: ${name}`),
    ...tags.match(/(?<=\sscene=")[\w-]+/g).map((name) => `built-in scene: ${name} `),
    ...tags
      .replace(/"[^"]*"/g, '')
      .match(/(?<=\s)[a-z-]+(?=[=\s]|$)/g)
      .map((name) => `element attribute: ${name}`),
  ].filter((line) => !/: (style|hidden|ref|id|class|aria-.*)$/.test(line));
  assertNone(
    shown.filter((line) => !lines.some((each) => each.startsWith(line))),
    'The docs show these, which do not exist:',
  );
});

test('each public Rust type and function has a doc comment', () => {
  const bare = rustItems.filter(({ hasComment }) => hasComment === false).map(({ line }) => line);
  assertNone(bare, 'These have none:');
});
