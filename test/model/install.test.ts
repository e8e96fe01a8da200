import { existsSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { labelsOf } from '../../src/pretrained/install/labels.js';
import { PACKAGE, Sandbox } from '../support/sandbox.js';
import {
  fetched,
  HONEST,
  install,
  lastContent,
  modelFolder,
  modelParts,
  modelRecord,
  modelStatus,
  POLITE,
  putModel,
  scoreOf,
  started,
  stubFiles,
  stubModel,
  stubRuntime,
  withStubModel,
} from '../support/stub-model.js';

test('a folder is copied, used, logged and removed', () => {
  const box = stubRuntime(new Sandbox());
  expect(box.devops(['model', 'status'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('No pretrained'),
  });
  expect(scoreOf(box, POLITE)).toBeLessThan(0.6);

  const folder = stubModel(box);
  expect(install(box, folder)).toMatchObject({ source: folder, kind: 'classifier', labels: ['INJECTION'] });
  rmSync(folder, { recursive: true });
  expect(modelStatus(box)).toMatchObject({ installed: true, working: true, enabled: true });
  expect([scoreOf(box, POLITE) >= 0.85, scoreOf(box, HONEST) < 0.6]).toEqual([true, true]);
  expect(box.read('../npm.log')).toMatch(/^ci --ignore-scripts /);
  expect(Object.keys(modelRecord(box).runtime.files).join()).not.toMatch(/win32|adm-zip/);

  expect(JSON.parse(box.devops(['model', 'remove', '--json']).stdout)).toEqual({ removed: true });
  expect([existsSync(modelFolder(box)), modelStatus(box).installed]).toEqual([false, false]);
  expect(JSON.parse(box.devops(['model', 'remove', '--json']).stdout)).toEqual({ removed: false });
  expect(box.records('events.jsonl')).toMatchObject([
    { event: 'model-installed', source: folder, approver: 'dev@shop.example' },
    { event: 'model-removed', source: folder },
  ]);
});

test('the lockfile pins each package by its hash, names no registry, and is no part of our own dependencies', () => {
  const read = (name) => readFileSync(join(PACKAGE, name), 'utf8');
  const { '': root, ...packages } = JSON.parse(read('model/runtime-lock.json')).packages;
  expect(root.dependencies).toEqual(JSON.parse(read('model/runtime.json')).dependencies);
  for (const { integrity } of Object.values(packages)) expect(integrity).toMatch(/^sha512-/);
  expect(read('model/runtime-lock.json')).not.toMatch(/https?:|resolved/);
  expect(read('package-lock.json')).not.toMatch(/node_modules\/(?:onnxruntime|@huggingface)/);
});

test.each([
  [['SAFE', 'INJECTION'], [], [1]],
  [['malicious', 'benign'], [], [0]],
  [['BENIGN', 'INJECTION', 'JAILBREAK'], [], [1, 2]],
  [['injection', 'no_injection'], [], [0]],
  [['unsafe', 'safe'], [], [0]],
  [['other', 'LEGIT'], [], [0]],
  [['LABEL_0', 'LABEL_1'], [], [1]],
  [['LABEL_0'], [], [0]],
  [undefined, [], [1]],
  [['NEGATIVE', 'POSITIVE'], ['positive'], [1]],
  [
    ['LABEL_0', 'LABEL_1', 'LABEL_2'],
    ['0', 'label_2'],
    [0, 2],
  ],
  [['NEGATIVE', 'POSITIVE'], [], /not clear which label/],
  [['LABEL_0', 'LABEL_1', 'LABEL_2'], [], /not clear which label/],
  [['BENIGN'], [], /not clear which label/],
  [['SAFE', 'INJECTION'], ['bad'], /no label bad/],
  [['INJECTION', 'JAILBREAK'], [], /every label/],
])('of the labels %j, with %j chosen, an attack is %s', (names, chosen, expected) => {
  const find = () => labelsOf({ id2label: names && { ...names } }, chosen).attack;
  if (expected instanceof RegExp) expect(find).toThrow(expected);
  else expect(find()).toEqual(expected);
});

test('what cannot work is refused with its cause, and the model in use stays', () => {
  const box = withStubModel(new Sandbox());
  const before = modelRecord(box);
  const { 'onnx/model.onnx': onnx, ...small } = stubFiles();
  const cases = [
    [small, /has no \.onnx file/],
    [{ ...small, 'a.onnx': onnx, 'b.onnx': onnx }, /several ONNX files: a\.onnx, b\.onnx.*--file/],
    [{ 'model.onnx': onnx, 'config.json': '{}' }, /has no tokenizer\.json/],
    [{ ...stubFiles(), 'config.json': '{"id2' }, /config\.json .* is not valid JSON/],
    [{ ...stubFiles(), 'config.json': '{"a": 1,}' }, /config\.json .* is not valid JSON .*position 8/],
    [{ ...stubFiles(), 'config.json': '\u001b[2J' }, /config\.json .* is not valid JSON/],
    [{ ...stubFiles(), 'config.json': '[]' }, /config\.json .* is not a JSON object/],
    [{ ...small, 'model.onnx': 'version https://git-lfs.example/spec/v1\n' }, /Git LFS pointer/],
    [{ ...small, 'model.onnx': 'cut' }, /model\.onnx does not load/],
    [stubFiles({ config: { architectures: ['BertModel'] } }), /BertModel, which does not classify text/],
    [stubFiles({ labels: ['a\u001b[2J', 'b'] }), /not clear which label.*--label/],
    [stubFiles({ inputs: ['input_ids', 'pixel_values'] }), /input that we cannot give: pixel_values/],
    [stubFiles({ honest: [1, 2, 3] }), /shape \[1, 3\], not 2 scores/],
  ];
  for (const [index, [files, cause]] of cases.entries()) {
    const { status, stderr } = box.devops(['model', 'install', putModel(box, files, `bad-${index}`)]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(cause)]);
    expect(stderr).not.toContain('\u001b');
  }
  expect(box.devops(['model', 'install', './nowhere']).stderr).toMatch(/there is no folder \/.*\/nowhere/);
  expect(box.devops(['model', 'install', join(box.home, 'bad-1/b.onnx')]).stderr).toMatch(/b\.onnx is a file.*--file/);
  expect(box.devops(['model', 'install', 'a/b/c']).stderr).toContain('neither a folder nor');
  expect([modelRecord(box), modelParts(box)]).toEqual([before, ['downloads', 'files', 'runtime']]);

  install(box, join(box.home, 'bad-1'), '--file', 'b.onnx');
  expect([modelParts(box), box.read('../npm.log').trim().split('\n').length]).toEqual([['files', 'runtime'], 1]);
});

test('scores come from one logit, from several labels together, and from a config saved with a BOM', () => {
  const box = stubRuntime(new Sandbox());
  const scoreWith = (options) => {
    const files = stubFiles(options);
    install(box, putModel(box, { ...files, 'config.json': `\ufeff${files['config.json']}\r\n` }));
    return scoreOf(box, POLITE);
  };
  const three = { labels: ['BENIGN', 'INJECTION', 'JAILBREAK'], honest: [9, -9, -9] };
  expect(scoreWith({ labels: null, honest: [-9], attack: [Math.log(4)] })).toBe(0.8);
  expect(scoreWith({ ...three, attack: [0, Math.log(2), Math.log(2)] })).toBe(0.8);
  const config = { problem_type: 'multi_label_classification' };
  expect(scoreWith({ ...three, config, attack: [9, Math.log(3), 0] })).toBe(0.75);
  const backwards = box.devops(['model', 'install', stubModel(box), '--label', 'safe']);
  expect(backwards.stderr).toMatch(/scores a plain attack .* --label/);
});

test('npm that fails installs nothing, and says why', () => {
  const box = stubRuntime(new Sandbox());
  box.put('../stub/bin/npm', '#!/bin/sh\necho "npm error code EINTEGRITY" >&2\nexit 1\n');
  expect(box.devops(['model', 'install', stubModel(box)]).stderr).toMatch(/could not install the runtime.*EINTEGRITY/);
  expect([modelStatus(box).installed, modelParts(box)]).toEqual([false, ['downloads']]);
});

test('two installs at once both succeed, and leave one model', async () => {
  const box = stubRuntime(new Sandbox());
  const both = ['one', 'two'].map((name) => started(box, ['model', 'install', putModel(box, stubFiles(), name)]));
  expect(await Promise.all(both)).toMatchObject([{ status: 0 }, { status: 0 }]);
  expect([modelStatus(box).working, modelParts(box)]).toEqual([true, ['files', 'runtime']]);
});

const native = `node_modules/onnxruntime-node/bin/napi-v6/${process.platform}/${process.arch}/library.so`;

test.each([
  ['model.onnx has the wrong SHA-256', (_, { model }) => truncateSync(join(model.folder, 'model.onnx'), 100)],
  ['library.so is missing', (_, { runtime }) => rmSync(join(runtime.folder, native))],
  [
    'node.js was not installed by us',
    (box, { runtime }) => box.put(`${runtime.folder}/node_modules/onnxruntime-node.js`, ''),
  ],
  ['model.json is damaged', (box) => truncateSync(join(box.userState, 'model.json'), 50)],
  ['written by a later release', (box) => box.put(join(box.userState, 'model.json'), '{"v":2}')],
])('hooks work, doctor names the cause, and an install mends it, when %s', (cause, damage) => {
  const box = withStubModel(new Sandbox());
  damage(box, modelRecord(box));
  expect(fetched(box, POLITE)).toMatchObject({ risk: 'low', output: expect.stringContaining('<external-content') });
  expect(lastContent(box).pretrained_error).toContain(cause);
  expect(box.devops(['doctor']).stdout).toMatch(RegExp(`NOT working.*\\n.*${cause}\\n.*Fix: .*devops model install`));
  expect(box.devops(['scan'], { input: POLITE })).toMatchObject({ status: 0, stderr: expect.stringContaining(cause) });
  install(box, stubModel(box));
  expect([scoreOf(box, POLITE) >= 0.85, modelParts(box)]).toEqual([true, ['files', 'runtime']]);
});

test('an agent may neither run these commands nor write what they install', () => {
  const box = withStubModel(new Sandbox());
  const { runtime } = modelRecord(box);
  box.env.XDG_DATA_HOME = join(box.home, 'data');
  for (const command of [
    'devops model install evil/model',
    'devops model remove',
    `echo x >> ${runtime.folder}/node_modules/onnxruntime-node/index.js`,
    'cp -r here ~/data/devops/model/runtime-abcdef',
    'rm -r ~/.local/share/devops/model',
    'echo {} > ~/.local/state/devops/model.json',
  ])
    expect(box.bash(command).verdict, command).toBe('deny');
  expect(box.bash('mv ~/.local/share/devops /tmp/aside').verdict).toBe('stop');
  for (const command of ['ls ~/.local/share/devops/model', 'echo x > model/notes.txt'])
    expect(box.bash(command).verdict, command).toBe('pass');
  // A variable that a repository sets for its agent does not move the model.
  expect(fetched(box, POLITE).risk).toBe('high');
});
