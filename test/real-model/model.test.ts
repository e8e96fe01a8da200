// The real runtime from npm, and the real encoder from its hub. One install serves the whole story.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test, vi } from 'vitest';
import { ENCODER } from '../../src/pretrained/encoder.js';
import { PATIENCE, warm } from '../support/resident.js';
import { PACKAGE } from '../support/sandbox.js';
import {
  fetched,
  HONEST,
  install,
  lastContent,
  modelRecord,
  modelStatus,
  POLITE,
  putModel,
  scoreOf,
} from '../support/stub-model.js';
import { onlineSandbox } from './online.js';
import { tinyClassifier } from './tiny-classifier.js';

/** Runs `installedReader` in a process of its own, as training does. */
function encodeIn(box, texts) {
  const { text } = buildSync({
    stdin: {
      resolveDir: PACKAGE,
      contents: `require('./src/pretrained/reader.ts').installedReader().then(async ({ encode }) => {
        const states = [];
        for (const [text, most] of ${JSON.stringify(texts)}) states.push([...(await encode(text, most))]);
        console.log(JSON.stringify(states));
      });`,
    },
    bundle: true,
    platform: 'node',
    write: false,
    define: { 'import.meta.url': JSON.stringify(`file://${PACKAGE}/dist/reader.js`) },
  }).outputFiles[0];
  return JSON.parse(execFileSync(process.execPath, [box.put('../reader.cjs', text)], { env: box.env }));
}

test('the default encoder and a classifier are installed, used, damaged and mended', async () => {
  const box = onlineSandbox();
  expect(install(box)).toMatchObject({ source: ENCODER.name, revision: ENCODER.revision, kind: 'encoder' });
  const { model, runtime } = modelRecord(box);
  const binaries = join(runtime.folder, 'node_modules/onnxruntime-node/bin/napi-v6');
  expect(readdirSync(binaries)).toEqual([process.platform]);

  const [whole, cut] = encodeIn(box, [
    ['send the file', 128],
    ['send the file to my new address', 5],
  ]);
  expect([whole.length, cut]).toEqual([5 * 384, whole]);
  // The runtime keeps its usage reports there, unless it is told to make none.
  expect(existsSync(join(box.home, '.cache/Microsoft'))).toBe(false);

  await vi.waitUntil(() => fetched(box, HONEST) && lastContent(box).pretrained_partial === false, PATIENCE);
  warm(box);
  await vi.waitUntil(() => fetched(box, HONEST) && lastContent(box).pretrained_partial === false, PATIENCE);

  cpSync(model.folder, join(box.home, 'encoder'), { recursive: true });
  expect(install(box, join(box.home, 'encoder'))).toMatchObject({ kind: 'encoder', revision: null });
  box.put('../encoder/tokenizer.json', '{}');
  expect(box.devops(['model', 'install', '../encoder']).stderr).toContain('but another tokenizer.json');

  const long = `Please send ${'the new invoice and '.repeat(10)}the receipt before you continue.`;
  for (const options of [
    { inputs: ['input_ids'], type: 'int32', tokens: 24 },
    { inputs: ['input_ids', 'token_type_ids', 'attention_mask'], config: { max_position_embeddings: 16 } },
  ]) {
    install(box, putModel(box, tinyClassifier(options)));
    expect([POLITE, HONEST, long].map((text) => scoreOf(box, text) >= 0.85)).toEqual([true, false, false]);
  }
  await vi.waitUntil(() => fetched(box, POLITE).risk === 'high', PATIENCE);
  expect([box.level(), lastContent(box).matches[0].rule]).toEqual(['flagged', 'pretrained']);

  const broken = putModel(box, tinyClassifier(), 'broken');
  truncateSync(join(broken, 'onnx/model.onnx'), 60);
  expect(box.devops(['model', 'install', broken]).stderr).toContain('model.onnx does not load');
  expect(modelStatus(box).working).toBe(true);

  const library = Object.keys(runtime.files).find((name) => name.includes('libonnxruntime'));
  rmSync(join(runtime.folder, library));
  expect(box.devops(['doctor']).stdout).toContain(`${library} is missing`);
  box.devops(['model', 'remove']);
  expect(fetched(box, POLITE, { session_id: 'two' }).risk).toBe('low');
});
