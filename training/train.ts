import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { encodeHead } from '../src/detect/head.js';
import { encodeModel } from '../src/detect/model.js';
import { packageRoot } from '../src/platform/places.js';
import { readCorpus } from './corpus.js';
import { fit } from './fit.js';
import { fitHead } from './fit-head.js';
import { cachedEncoder } from './state-cache.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    pretrained: { type: 'boolean' },
    examples: { type: 'string' },
    cache: { type: 'string' },
    out: { type: 'string', default: join(packageRoot(), 'model') },
  },
});

function write(name: string, bytes: Uint8Array): void {
  writeFileSync(join(values.out, name), bytes);
  console.log(`Wrote ${join(values.out, name)}`);
}

const rows = readCorpus(positionals[0], values.examples);
const encode = values.pretrained ? await cachedEncoder(values.cache) : undefined;
const builtIn = fit(rows);
const head = encode && (await fitHead(rows, builtIn, encode));
write('detector.bin', encodeModel(builtIn.whole()));
if (head) write('head.bin', encodeHead(head.whole));
else console.log('head.bin builds on it: train with --pretrained before you ship it');
