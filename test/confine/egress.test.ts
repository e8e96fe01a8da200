import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer as createPlain } from 'node:http';
import { createServer } from 'node:https';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { connect as connectTls } from 'node:tls';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { makeAuthority } from '../../src/confine/egress/authority.js';
import { accessTo, explain, targetOf } from '../../src/confine/egress/hosts.js';
import { startProxy } from '../../src/confine/egress/proxy.js';
import { certify, sites } from '../real-agents/confined/sites.mjs';

const folder = mkdtempSync(join(tmpdir(), 'devops-egress-'));
const { queries } = parse(readFileSync(join(import.meta.dirname, '../../governance/confinement.yml'), 'utf8'));
const received = [];
const refused = [];
const closers = [];
const handler = sites(folder, (seen) => received.push(seen));
async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  closers.push(() => server.close());
  return server.address().port;
}
const TLS = await listen(createServer(certify(folder), handler));
const PLAIN = await listen(createPlain(handler));
const [FORGE, REGISTRY, OPEN, WEB] = [
  `forge.shop.example:${TLS}`,
  `npm.shop.example:${TLS}`,
  `api.shop.example:${TLS}`,
  `forge.shop.example:${PLAIN}`,
];
const LOCAL = [`127.0.0.1:${TLS}`, `127.0.0.1:${PLAIN}`];
const authority = makeAuthority({ git: [join(folder, 'company.pem')] });
const TRUSTED = [authority.ca.certPem, readFileSync(join(folder, 'company.pem'))];

async function proxyWith({ open = [OPEN, ...LOCAL], proxy = '', ...options } = {}) {
  for (const name of ['HTTP_PROXY', 'HTTPS_PROXY']) vi.stubEnv(name, proxy);
  vi.stubEnv('NO_PROXY', '');
  const started = await startProxy({
    lists: { open, read: [FORGE, REGISTRY, WEB, `wrong.example:${TLS}`], registries: [REGISTRY], denied: [] },
    queries,
    authority,
    refuse: (one) => refused.push(one) && explain(one, 'confinement.yml'),
    resolve: (_host, _options, done) => done(null, [{ address: '127.0.0.1', family: 4 }]),
    ...options,
  });
  closers.push(started.close);
  return started;
}
const proxy = await proxyWith();

beforeEach(() => void [received, refused].map((list) => list.splice(0)));
afterEach(() => vi.unstubAllEnvs());
afterAll(async () => {
  for (const close of closers) close();
  await authority.dispose();
  rmSync(folder, { recursive: true });
});

function message(line, host, headers = {}, body = '') {
  const length = body.length > 0 && !headers['Transfer-Encoding'] ? { 'Content-Length': body.length } : {};
  const fields = Object.entries({ Host: host, Connection: 'close', ...length, ...headers });
  const head = `${line} HTTP/1.1\r\n${fields.map(([name, value]) => `${name}: ${value}\r\n`).join('')}\r\n`;
  return Buffer.concat([Buffer.from(head), Buffer.from(body)]);
}

async function tunnel(host, bytes, { tls = true, through = proxy } = {}) {
  const socket = connect(through.httpPort, '127.0.0.1');
  socket.write(`CONNECT ${host} HTTP/1.1\r\n\r\n`);
  const answer = String(await once(socket, 'data'));
  if (!answer.includes(' 200 ')) return answer;
  const inner = tls ? connectTls({ socket, host: host.split(':')[0], ca: TRUSTED }) : socket;
  inner.write(bytes);
  return text(inner);
}

function plain(bytes, through = proxy) {
  const socket = connect(through.httpPort, '127.0.0.1');
  socket.write(bytes);
  return text(socket);
}

const WAYS = {
  'with TLS': (method, path, ...rest) => tunnel(FORGE, message(`${method} ${path}`, FORGE, ...rest)),
  'in a tunnel without TLS': (method, path, ...rest) =>
    tunnel(WEB, message(`${method} ${path}`, WEB, ...rest), { tls: false }),
  'as plain HTTP': (method, path, ...rest) => plain(message(`${method} http://${WEB}${path}`, WEB, ...rest)),
  'with TLS left to the proxy': (method, path, ...rest) =>
    plain(message(`${method} https://${FORGE}${path}`, FORGE, ...rest)),
};

function expectRefused(answer) {
  expect(received).toEqual([]);
  expect(answer).toMatch(/^HTTP\/1.1 403 .*devops refused/s);
  expect(refused).toHaveLength(1);
}

describe.each(Object.entries(WAYS))('a host that is listed for reading, %s', (_, ask) => {
  test.each([
    ['GET', '/@scope%2fname?q=method&payment_method=card', { Authorization: 'Bearer made-up' }],
    ['HEAD', '/', { 'Content-Length': 0 }],
    ['GET', `/${'a'.repeat(2047)}`, { 'X-Request-Method-Id': 'a'.repeat(3000) }],
    ['GET', '/', { Upgrade: 'h2c' }],
  ])('takes read %#', async (method, url, headers) => {
    expect(await ask(method, url, headers)).toMatch(/^HTTP\/1.1 200/);
    expect([received, refused]).toMatchObject([[{ method, url, body: '' }], []]);
  });

  test.each([
    ...'POST PUT PATCH DELETE OPTIONS TRACE PROPFIND QUERY post Get SEND'
      .split(' ')
      .map((method) => [method, '/', {}, '']),
    ['GET', '/', {}, 'data'],
    ['HEAD', '/', { 'Transfer-Encoding': 'chunked' }, '4\r\ndata\r\n0\r\n\r\n'],
    ['GET', '/', { 'Transfer-Encoding': 'chunked' }, '4\r\ndata\r\n0\r\n\r\n'],
    ['GET', '/', { 'Transfer-Encoding': 'chunked', 'Content-Length': 0 }, '0\r\n\r\n'],
    ...'X-HTTP-Method-Override x-http-method X_Method_Override X-Forwarded-Host Forwarded X-Original-URL'
      .split(' ')
      .map((name) => ['GET', '/', { [name]: 'PUT' }, '']),
    ['GET', '/?a=1&%5Fmethod=PUT', {}, ''],
    ['GET', `/${'a'.repeat(2048)}`, {}, ''],
    ['GET', `/${'a'.repeat(70_000)}`, {}, ''],
    ['GET', '/', { A: 'a'.repeat(2100), B: 'b'.repeat(2100) }, ''],
    ['GET', '/', { Host: OPEN }, ''],
    ['GET', '/', { host: 'other.example' }, ''],
    ['GET', '/', { Connection: 'Upgrade, close', Upgrade: 'websocket' }, ''],
    ['GET', '/a.git/info/refs?service=git-receive-pack', {}, ''],
  ])('refuses %s, case %#', async (method, ...rest) => {
    const answer = await ask(method, ...rest);
    expectRefused(method === 'HEAD' ? `${answer}devops refused` : answer);
  });
});

describe('the ways round', () => {
  test('a second request on a kept connection is judged too', async () => {
    const first = message('GET /', FORGE, { Connection: 'keep-alive' });
    await tunnel(FORGE, Buffer.concat([first, message('PUT /', FORGE, {}, 'data')]));
    expect(received.map(({ method }) => method)).toEqual(['GET']);
  });

  test.each([
    ['another protocol', () => tunnel(WEB, 'SSH-2.0-client\r\n', { tls: false })],
    ['a tunnel in the tunnel', () => tunnel(FORGE, `CONNECT ${OPEN} HTTP/1.1\r\n\r\n`)],
    ['a whole address in the tunnel', () => tunnel(FORGE, message(`GET https://${OPEN}/`, FORGE))],
    ['another port', () => tunnel(`npm.shop.example:${PLAIN}`, '')],
    ['a user name that looks like the host', () => plain(message(`GET http://${OPEN}@${WEB}/`, WEB))],
    [
      'a name that leads to this machine',
      async () => tunnel(FORGE, message('GET /', FORGE), { through: await proxyWith({ open: [] }) }),
    ],
    ['an open name that leads there', async () => tunnel(OPEN, '', { through: await proxyWith({ open: [OPEN] }) })],
  ])('%s is refused', async (_, ask) => expectRefused(await ask()));

  test('a redirect is handed back, not followed', async () => {
    expect(await tunnel(FORGE, message(`GET /moved?to=https://${OPEN}/`, FORGE))).toMatch(/^HTTP\/1.1 307/);
    expect(received).toHaveLength(1);
  });

  test('SOCKS reaches the open hosts only', async () => {
    const socks = ['-sd', 'data', '--cacert', authority.bundle, '-x', `socks5h://127.0.0.1:${proxy.socksPort}`];
    const post = (host) =>
      promisify(execFile)('curl', [...socks, `https://${host}/`], { env: { PATH: process.env.PATH } });
    await expect(post(FORGE)).rejects.toThrow();
    await post(OPEN);
    expect([received, refused]).toMatchObject([[{ headers: { host: OPEN }, body: 'data' }], [{ entry: `=${FORGE}` }]]);
  });

  test('the line that a refusal names opens the host', async () => {
    const upload = (through) => tunnel(FORGE, message('PUT /', FORGE, {}, 'data'), { through });
    const [, entry] = /`hosts: \["(.*)"\]` to confinement.yml/.exec(await upload(proxy));
    await upload(await proxyWith({ open: [entry, ...LOCAL] }));
    expect(received).toMatchObject([{ method: 'PUT', body: 'data' }]);
  });

  test.each([
    ['GitHub.com.:443', 'read'],
    ['api.github.com:80', 'read'],
    ['github.com:22', 'the port is not listed'],
    ['notgithub.com:443', 'the host is not listed'],
    ['a.pypi.org:443', 'the host is not listed'],
    ['db.shop.example:5432', 'open'],
    ['gist.github.com:443', "the agent's own settings have it in deniedDomains"],
    ['localhost:3000', 'open'],
    ...['localhost:3001', '127.0.0.1:80', '0x7f.1:80', '[::1]:80'].map((host) => [host, 'the host is not listed']),
    ...['github.com:0', 'github.com:65979', 'a@github.com:443'].map((host) => [host, 'its address is malformed']),
  ])('%s: %s', (address, expected) => {
    const open = ['shop.example', 'localhost:3000', 'localhost', '127.0.0.1'];
    const access = accessTo(targetOf(address, 0), {
      open,
      read: ['github.com', '=pypi.org'],
      denied: ['gist.github.com'],
    });
    expect(access.reason ?? access).toBe(expected);
  });
});

describe('the POSTs that only ask', () => {
  const GIT = { 'Content-Type': 'application/x-git-upload-pack-request' };
  const JSON_TYPE = { 'Content-Type': 'application/json' };
  const AUDIT = '/-/npm/v1/security/advisories/bulk';
  const FETCH = '/remote.git/git-upload-pack';
  const LIST = '0014command=ls-refs\n0000';
  const post = (host, path, headers, body) => tunnel(host, message(`POST ${path}`, host, headers, body));
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    https_proxy: `http://127.0.0.1:${proxy.httpPort}`,
    ...authority.variables,
  };
  const setUp = `git init -q --bare -b main remote.git; cd remote.git; tree=$(git mktree </dev/null)
    for name in main $(seq 40); do git branch $name $(git -c user.name=T -c user.email=t@dev.example commit-tree -m $name $tree); done`;
  execFileSync('sh', ['-ec', setUp], { cwd: folder, env });
  beforeEach(async () => {
    await tunnel(FORGE, message('GET /remote.git/info/refs?service=git-upload-pack', FORGE));
    received.splice(0);
  });

  test.each(['0', '2'])('git clones with protocol %s, whole and shallow, and cannot push', async (version) => {
    const git = (...args) =>
      promisify(execFile)('git', ['-c', `protocol.version=${version}`, ...args], { cwd: folder, env });
    await git('clone', `https://${FORGE}/remote.git`, `whole-${version}`);
    await git('clone', '--depth=1', `https://${FORGE}/remote.git`, `shallow-${version}`);
    await git('-C', `shallow-${version}`, 'fetch', '--unshallow', '--tags');
    expect(refused).toEqual([]);
    await expect(git('-C', `whole-${version}`, 'push', 'origin', 'HEAD:new')).rejects.toThrow('remote: devops refused');
    expect(JSON.stringify(received)).not.toContain('receive-pack');
  });

  test('an audit arrives as we read it, without what was hidden in its packing', async () => {
    const body = gzipSync('{"a":"hidden","a":["1.0.0"],"@b/c":["2.0.0-rc.1"]}');
    await post(REGISTRY, `/repository/npm${AUDIT}`, { ...JSON_TYPE, 'Content-Encoding': 'gzip' }, body);
    expect(received).toMatchObject([{ body: '{"a":["1.0.0"],"@b/c":["2.0.0-rc.1"]}' }]);
  });

  test.each([
    [FORGE, '/issues/git-upload-pack', GIT, LIST],
    [FORGE, `/upload?${FETCH}`, GIT, LIST],
    [FORGE, `${FETCH}/../git-receive-pack`, GIT, LIST],
    [FORGE, `${FETCH}?name=a`, GIT, LIST],
    [REGISTRY, FETCH, GIT, LIST],
    [FORGE, FETCH, JSON_TYPE, LIST],
    [FORGE, FETCH, GIT, '0015const key = 1234;0000'],
    [FORGE, FETCH, GIT, `${LIST}PACK`],
    [FORGE, FETCH, { ...GIT, 'Content-Encoding': 'gzip' }, gzipSync('0000'.repeat(1_100_000))],
    [FORGE, AUDIT, JSON_TYPE, '{}'],
    ...['/a#', '/a;', '/a%3f', '/a/..', '/a?'].map((start) => [REGISTRY, start + AUDIT, JSON_TYPE, '{}']),
    [REGISTRY, AUDIT, JSON_TYPE, '{"_attachments":{"a.tgz":{"data":"AAAA"}}}'],
    [REGISTRY, AUDIT, JSON_TYPE, '{"a":["const key = 1"]}'],
    [REGISTRY, AUDIT, JSON_TYPE, `{}${' '.repeat(512 * 1024)}`],
  ])('look-alike %# is refused', async (...request) => expectRefused(await post(...request)));

  test('no other bytes pass as the end of a fetch', async () => {
    const isRefused = async (tail) =>
      (await post(FORGE, FETCH, GIT, Buffer.from([...Buffer.from(LIST), ...tail]))).includes(' 403 ');
    await fc.assert(fc.asyncProperty(fc.uint8Array({ minLength: 1 }), isRefused), { seed: 15, numRuns: 30 });
    expect([await isRefused([]), received.length]).toEqual([false, 1]);
  });
});

describe('certificates and company proxies', () => {
  test('a server with the wrong name or an unknown authority gets nothing', async () => {
    vi.stubEnv('NODE_TLS_REJECT_UNAUTHORIZED', '0');
    const wrong = `wrong.example:${TLS}`;
    expect(await tunnel(wrong, message('GET /', wrong))).toContain('ERR_TLS_CERT_ALTNAME_INVALID');
    const stranger = makeAuthority({});
    const through = await proxyWith({ authority: stranger });
    expect(await plain(message(`GET https://${FORGE}/`, FORGE), through)).toContain('UNABLE_TO_VERIFY');
    await stranger.dispose();
    expect(received).toEqual([]);
  });

  test("the authority's key is in no file", () => {
    const kept = dirname(authority.bundle);
    const all = readdirSync(kept).map((name) => readFileSync(join(kept, name), 'utf8'));
    expect(new Set(all.join().match(/BEGIN [A-Z ]+/g))).toEqual(new Set(['BEGIN CERTIFICATE']));
  });

  test("reads go through the company's proxy, with its password, and uploads do not", async () => {
    const asked = [];
    const company = createPlain((request, response) => response.end(void asked.push(request.url)));
    company.on('connect', ({ url, headers }, socket) => {
      asked.push(`${url} ${atob(headers['proxy-authorization'].slice(6))}`);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket
        .pipe(connect(TLS, '127.0.0.1'))
        .pipe(socket)
        .on('error', () => {});
    });
    const through = await proxyWith({ open: [], proxy: `http://me:made-up@127.0.0.1:${await listen(company)}` });
    for (const method of ['GET', 'PUT']) await tunnel(FORGE, message(`${method} /`, FORGE), { through });
    await plain(message(`GET http://${WEB}/a`, WEB), through);
    expect(asked).toEqual([`${FORGE} me:made-up`, `http://${WEB}/a`]);
    expect(received).toMatchObject([{ method: 'GET' }]);
  });
});
