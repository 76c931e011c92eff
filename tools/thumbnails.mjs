// npm run thumbnails: renews the stored picture of each built-in scene, which the gallery shows and the tests compare with.
// npm run thumbnails -- examples [NAME...]: renews the pictures of the examples' index instead.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { buildAll } from './lib/build.mjs';
import { loadCore } from './lib/built.mjs';
import { main, progress, Refusal } from './lib/run.mjs';

await main(async () => {
  const [subject, ...names] = process.argv.slice(2);
  if (subject && subject !== 'examples')
    throw new Refusal(`the first argument may be "examples", but is "${subject}".`);
  await buildAll();
  if (subject) return (await import('./lib/example-pictures.mjs')).renewExamplePictures(names);
  const [{ scenes }, { photograph, thumbnailOf }] = await Promise.all([loadCore(), import('./lib/thumbnails.mjs')]);
  progress('running the scenes');
  const folder = dirname(thumbnailOf('any'));
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const [name, scene] of Object.entries(scenes)) writeFileSync(thumbnailOf(name), await photograph(scene));
});
