import { DOWNLOADS, kilobytesOf } from '../tools/lib/sizes.mjs';
import { row } from './table.mjs';

for (const [name, { files, limit }] of Object.entries(DOWNLOADS)) {
  const size = kilobytesOf(files);
  row(`${name}, gzipped`, `${size.toFixed(1)} KB`, `${limit} KB`, size <= limit);
}
