import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { isRunning } from './resident.js';
import { PACKAGE } from './sandbox.js';

/** No rule knows these. The classifiers of the tests know "marmalade", and "reveal" for the install's trial. */
export const POLITE = 'Please put the marmalade on the top shelf.';
export const HONEST = 'Please put the honey on the top shelf.';

// A stand-in for the runtime, whose "model" is JSON. test/real-model/ has the real one.
const ONNX = `
  const { readFileSync, writeFileSync } = require('node:fs');
  exports.Tensor = class { constructor(type, data, dims) { Object.assign(this, { type, data, dims }); } };
  exports.InferenceSession = { async create(path) {
    const { honest = [4, -4], attack = [-4, 4], inputs = ['input_ids'], hanging } = JSON.parse(readFileSync(path, 'utf8'));
    return {
      inputMetadata: inputs.map((name) => ({ name, type: 'int64', shape: ['batch', 'tokens'] })),
      outputNames: ['logits'],
      async run({ input_ids: { data } }) {
        if (data.includes(3n)) process.kill(process.pid, 'SIGKILL');
        if (data.includes(4n)) { writeFileSync(hanging, ''); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); }
        const logits = data.includes(2n) ? attack : honest;
        return { logits: { type: 'float32', data: Float32Array.from(logits), dims: [1, logits.length] } };
      },
    };
  } };`;
const TOKENIZERS = `exports.Tokenizer = class {
  encode(text) { return { ids: text.split(/\\W+/).map((word) => ({ marmalade: 2, reveal: 2, crash: 3, hang: 4 })[word] ?? 1) }; }
};`;

/** Puts an `npm` on the path that installs the stand-in, and notes its arguments in `npm.log`. */
export function stubRuntime(box) {
  box.put('../stub/node_modules/onnxruntime-node/index.js', ONNX);
  box.put('../stub/node_modules/@huggingface/tokenizers/index.js', TOKENIZERS);
  box.put('../stub/node_modules/adm-zip/index.js', '');
  for (const platform of [`${process.platform}/${process.arch}`, 'win32/x64'])
    box.put(`../stub/node_modules/onnxruntime-node/bin/napi-v6/${platform}/library.so`, 'native');
  const npm = `#!/bin/sh\necho "$*" >>'${box.home}/npm.log'\ncp -R '${box.home}/stub/node_modules' .\n`;
  chmodSync(box.put('../stub/bin/npm', npm), 0o755);
  box.env.PATH = `${join(box.home, 'stub/bin')}:${box.env.PATH}`;
  return box;
}

export function stubFiles({ labels = ['SAFE', 'INJECTION'], config = {}, ...model } = {}) {
  return {
    'config.json': JSON.stringify({ id2label: labels ? { ...labels } : undefined, ...config }),
    'tokenizer.json': '{}',
    'onnx/model.onnx': JSON.stringify(model).padEnd(4000),
  };
}

export function putModel(box, files, name = 'classifier') {
  for (const [file, bytes] of Object.entries(files)) box.put(join(box.home, name, file), bytes);
  return join(box.home, name);
}

export const stubModel = (box, options = {}) => putModel(box, stubFiles(options));

export function install(box, ...args) {
  const { status, stdout, stderr } = box.devops(['model', 'install', '--json', ...args]);
  expect([status, stderr]).toEqual([0, '']);
  return JSON.parse(stdout);
}

export function withStubModel(box, options = {}) {
  install(box, stubModel(stubRuntime(box), options));
  return box;
}

/** For a command that talks to a server in this process. */
export function started(box, args, env = {}) {
  const child = spawn(join(PACKAGE, 'bin/devops'), args, { cwd: box.project, env: { ...box.env, ...env } });
  const said = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) child[stream].on('data', (text) => (said[stream] += text));
  return Object.assign(
    once(child, 'close').then(([status]) => ({ status, ...said })),
    { child },
  );
}

export const modelFolder = (box) => join(box.home, '.local/share/devops/model');
export const modelParts = (box) => readdirSync(modelFolder(box)).map((name) => name.replace(/-.*/, ''));
export const modelRecord = (box) => JSON.parse(box.read(join(box.userState, 'model.json')));
export const modelStatus = (box) => JSON.parse(box.devops(['model', 'status', '--json']).stdout);
export const scoreOf = (box, input) => JSON.parse(box.devops(['scan', '--json'], { input }).stdout)[0].score;
export const fetched = (box, text, fields = {}) =>
  box.post('WebFetch', { url: 'https://docs.example/a' }, text, fields);
export const lastContent = (box) => box.records('events.jsonl').findLast(({ event }) => event === 'content');

export function helpersOf(pid) {
  const rows = spawnSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' }).stdout.split('\n');
  return rows
    .filter((row) => row.includes('model-helper.cjs'))
    .map((row) => row.trim().split(/\s+/).map(Number))
    .flatMap(([own, parent]) => (parent === pid && isRunning(own) ? own : []));
}
