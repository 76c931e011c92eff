// npm run bench, or `npm run bench -- ink water` for some of the files benches/*.bench.mjs.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { basename, join } from 'node:path';
import { buildAll } from './lib/build.mjs';
import { main, Refusal, root, run } from './lib/run.mjs';

await main(async () => {
  const files = readdirSync(join(root, 'benches')).filter((file) => file.endsWith('.bench.mjs'));
  const known = files.map((file) => basename(file, '.bench.mjs')).sort();
  const names = process.argv.length > 2 ? process.argv.slice(2) : known;
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new Refusal(`there is no benchmark "${unknown}". There are ${known.join(', ')}.`);
  await buildAll();
  console.log(
    `${cpus()[0]?.model}, Node ${process.version}. Y is the yardstick's time; each speed is the best of three.\n`,
  );
  console.log(`| ${'workload'.padEnd(64)} | ${'measured'.padEnd(34)} | ${'target'.padEnd(16)} |`);
  console.log(`|${'-'.repeat(66)}|${'-'.repeat(36)}|${'-'.repeat(18)}|`);
  // A process for each, so that one's memory is not counted as another's.
  for (const name of names) run(process.execPath, ['--expose-gc', `benches/${name}.bench.mjs`], { stdio: 'inherit' });
});
