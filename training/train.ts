import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeModel } from '../src/detect/model.js';
import { packageRoot } from '../src/platform/places.js';
import { readCorpus } from './corpus.js';
import { fit } from './fit.js';

const { whole, heldOut, outputs } = fit(readCorpus(process.argv[2]));
const path = join(packageRoot(), 'model', 'detector.bin');
writeFileSync(path, encodeModel(whole()));

const warn = heldOut[0]?.lines[0] ?? 0;
console.log('Rows that the model alone puts at 0.6 or more, each set held out:');
for (const set of new Set(outputs.map(({ row }) => row.set))) {
  const own = outputs.filter(({ row }) => row.set === set);
  console.log(`  ${set}: ${own.filter(({ output }) => output >= warn).length} of ${own.length}`);
}
console.log(`Wrote ${path}`);
