// Each built-in scene still looks as its stored picture does. A change that is meant then shows in review.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { scenes } from '../../dist/core.js';
import { photograph, thumbnailOf } from '../../tools/lib/thumbnails.mjs';

for (const [name, scene] of Object.entries(scenes)) {
  test(`${name} looks as its stored picture does`, async () => {
    const advice = `Run \`npm run thumbnails\`, look at www/thumbnails/${name}.jpg, and commit it if it is right.`;
    assert.ok(readFileSync(thumbnailOf(name)).equals(await photograph(scene)), advice);
  });
}
