import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, statSync, utimesSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PATIENCE } from '../support/resident.js';
import { Sandbox } from '../support/sandbox.js';
import {
  modelFolder,
  modelParts,
  modelRecord,
  modelStatus,
  started,
  stubFiles,
  stubRuntime,
  withStubModel,
} from '../support/stub-model.js';
import { inTerminal } from '../support/terminal.js';

const COMMIT = 'c0ffee'.padEnd(40, '0');
const NAME = 'shop/guard';
const ONNX = 'onnx/model.onnx';
const hash = (kind, text) => createHash(kind).update(text).digest('hex');

async function listen(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** As on the real hub, the large file lies on another origin. `hub.send` can replace how that is sent. */
async function hubFor(box, files = stubFiles()) {
  const hub = { asked: [], stored: [], send: undefined };
  const store = await listen(({ headers }, response) => {
    hub.stored.push(headers);
    const from = Number(/\d+/.exec(headers.range ?? '0')[0]);
    if (hub.send) hub.send(response, files[ONNX]);
    else response.writeHead(from ? 206 : 200).end(files[ONNX].slice(from));
  });
  const tree = Object.entries(files).map(([path, text]) => ({
    type: 'file',
    path,
    size: text.length,
    oid: hash('sha1', `blob ${text.length}\0${text}`),
    lfs: path === ONNX ? { oid: hash('sha256', text) } : undefined,
  }));
  const address = await listen(({ url, headers }, response) => {
    hub.asked.push({ url, token: headers.authorization });
    const [, file] = url.split(`/resolve/${COMMIT}/`);
    if (/^\/mirror\/api\/models\/shop\/guard\/revision\/(?:main|refs%2Fpr%2F1)$/.test(url))
      response.end(JSON.stringify({ sha: COMMIT }));
    else if (url.includes(`/tree/${COMMIT}`)) response.end(JSON.stringify(tree));
    else if (file === ONNX) response.writeHead(302, { location: `${store}/blob` }).end();
    else if (file) response.end(files[file]);
    else if (url.includes('/Xenova/')) response.end('{}'.padEnd(650));
    else response.writeHead(404).end();
  });
  box.env.HF_ENDPOINT = `${address}/mirror/`;
  return hub;
}

const installing = (box, name = NAME, env = {}) => started(box, ['model', 'install', name], env);
const breakOff = (response, text) =>
  response.writeHead(200, { 'content-length': text.length }).write(text.slice(0, 1000), () => response.socket.end());
const partSizes = (box) => {
  const folder = join(modelFolder(box), 'downloads');
  return readdirSync(folder).map((name) => statSync(join(folder, name)).size);
};

test('a name is pinned to its commit and digests, and the token goes to the hub alone', async () => {
  const box = stubRuntime(new Sandbox());
  const hub = await hubFor(box);
  const HF_TOKEN = `hf_${randomBytes(17).toString('hex')}`;
  expect(await installing(box, `${NAME}@refs/pr/1`, { HF_TOKEN })).toMatchObject({ status: 0, stderr: '' });
  expect(modelStatus(box)).toMatchObject({
    working: true,
    source: NAME,
    revision: COMMIT,
    files: { 'model.onnx': hash('sha256', stubFiles()[ONNX]) },
  });
  expect(new Set(hub.asked.map(({ token }) => token))).toEqual(new Set([`Bearer ${HF_TOKEN}`]));
  expect(hub.stored.map(({ authorization }) => authorization)).toEqual([undefined]);
  expect(JSON.stringify([modelRecord(box), box.records('events.jsonl')])).not.toContain(HF_TOKEN);
});

test('a download that breaks off leaves the model in use, and resumes', async () => {
  const box = withStubModel(new Sandbox());
  const [hub, before] = [await hubFor(box), modelRecord(box)];
  hub.send = breakOff;
  expect((await installing(box)).stderr).toMatch(/broke off.*again to resume/);
  expect([modelRecord(box), modelStatus(box).working]).toEqual([before, true]);
  hub.send = undefined;
  expect((await installing(box)).status).toBe(0);
  expect([hub.stored.at(-1).range, modelParts(box)]).toEqual(['bytes=1000-', ['files', 'runtime']]);
});

test('after a kill, a part that is wrong is fetched again from the start', async () => {
  const box = stubRuntime(new Sandbox());
  const hub = await hubFor(box);
  hub.send = (response) => response.write('x'.repeat(500));
  const first = installing(box);
  await vi.waitFor(() => expect(partSizes(box)).toEqual([500]), PATIENCE);
  first.child.kill('SIGKILL');
  await first;
  // Its lock would lapse by itself in ten seconds.
  utimesSync(`${modelFolder(box)}.lock`, 1, 1);
  hub.send = undefined;
  expect((await installing(box)).status).toBe(0);
  expect(hub.stored.map(({ range }) => range)).toEqual([undefined, 'bytes=500-', undefined]);
  expect(modelParts(box)).toEqual(['files', 'runtime']);
});

test('a server that ignores ranges is read from the start, with progress on a terminal', async () => {
  const box = stubRuntime(new Sandbox());
  const hub = await hubFor(box);
  hub.send = breakOff;
  await installing(box);
  let finish: () => void;
  hub.send = (response, text) => {
    let sent = 0;
    const drip = setInterval(() => response.write(text[sent++]), 50);
    finish = () => {
      clearInterval(drip);
      response.end(text.slice(sent));
    };
  };
  const terminal = inTerminal(box, ['devops', 'model', 'install', NAME]);
  await terminal.until(`downloading ${ONNX}: 0.0 of 0.0 MB`);
  finish();
  expect([await terminal.status(), hub.stored.length]).toEqual([0, 2]);
});

test('wrong bytes, a wrong name and a wrong address each install nothing', async () => {
  const box = stubRuntime(new Sandbox());
  const hub = await hubFor(box);
  const refusal = async (...args) => (await installing(box, ...args)).stderr;
  for (const change of [(text) => text.replace(' ', '\n'), (text) => text.repeat(3)]) {
    hub.send = (response, text) => response.end(change(text));
    expect(await refusal()).toContain(`${ONNX} came with the wrong digest`);
  }
  expect((await started(box, ['model', 'install'])).stderr).toContain('config.json came with the wrong digest');
  expect(await refusal('shop/gaurd')).toMatch(/404 for shop\/gaurd@main.*HF_TOKEN/);
  expect(await refusal(NAME, { HF_ENDPOINT: 'hub.example' })).toContain('HF_ENDPOINT is not');
  const plain = { HF_ENDPOINT: 'http://hub.example', HF_TOKEN: randomBytes(8).toString('hex') };
  expect(await refusal(NAME, plain)).toContain('would be sent unencrypted');
  box.put(`${NAME}/config.json`, '{}');
  expect(await refusal()).toContain('both a folder here and a name on the hub');
  expect([modelStatus(box).installed, partSizes(box)]).toEqual([false, []]);
});
