// npm run format
import { main, run, runPackage } from './lib/run.mjs';
import { ensurePackages, ensureRust } from './lib/setup.mjs';

await main(() => {
  ensurePackages();
  ensureRust();
  run('cargo', ['fmt', '--all']);
  runPackage('@biomejs/biome/bin/biome', ['check', '--write']);
});
