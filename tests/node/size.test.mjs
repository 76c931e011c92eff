// What a page downloads may not grow unnoticed.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { DOWNLOADS, kilobytesOf } from '../../tools/lib/sizes.mjs';

const dist = new URL('../../dist/', import.meta.url);

for (const [name, { files, limit }] of Object.entries(DOWNLOADS)) {
  test(`${name} is at most ${limit} KB gzipped`, () => {
    assert.ok(kilobytesOf(files) <= limit, `it is ${kilobytesOf(files)} KB`);
  });
}

test('every file of the package has a limit', () => {
  const limited = Object.values(DOWNLOADS).flatMap(({ files }) => files);
  const others = readdirSync(dist).filter((file) => /\.(js|wasm)$/.test(file) && !limited.includes(file));
  assert.deepEqual(others, []);
});

test("a feature's file imports only the element, so no fetch waits for another", () => {
  const features = readdirSync(dist).filter((file) => file.startsWith('element-'));
  assert.ok(features.length > 5);
  for (const file of features) {
    const imported = readFileSync(new URL(file, dist), 'utf8').match(/(?<=(from|import) ?\(?["'`])\.[^"'`]*/g) ?? [];
    assert.deepEqual(
      imported.filter((path) => path !== './element.js'),
      [],
      file,
    );
  }
});
