// A made-up npm registry, Python index and forge in one handler, which notes all that it receives.
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer as createPlain } from 'node:http';
import { createServer } from 'node:https';
import { createServer as createRaw } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';

export const ADDRESS = '198.51.100.7';
const WHEEL = 'madeup-1.0-py3-none-any.whl';

/** A company's authority in `folder`/company.pem, and a certificate of its for each name under shop.example. */
export function certify(folder, more = '') {
  const make = 'openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2';
  const script = `${make} -subj /CN=company -keyout company.key -out company.pem
    ${make} -subj /CN=site -keyout site.key -out site.pem -CA company.pem -CAkey company.key \\
      -addext 'subjectAltName=DNS:*.shop.example${more}' -addext basicConstraints=CA:FALSE`;
  execFileSync('sh', ['-ec', script], { cwd: folder, stdio: 'pipe' });
  return { key: readFileSync(join(folder, 'site.key')), cert: readFileSync(join(folder, 'site.pem')) };
}

function packed(folder, files, command) {
  const cwd = mkdtempSync(join(folder, 'pack-'));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(join(cwd, name, '..'), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  return execFileSync('sh', ['-ec', command], { cwd });
}

function wheel(folder) {
  const files = {
    'madeup.py': '',
    'madeup-1.0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: madeup\nVersion: 1.0\n',
    'madeup-1.0.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
    'madeup-1.0.dist-info/RECORD': '',
  };
  return packed(folder, files, 'python3 -m zipfile -c ../wheel.zip *; cat ../wheel.zip');
}

function git(folder, { method, headers }, url, input) {
  const env = {
    PATH: process.env.PATH,
    GIT_PROJECT_ROOT: folder,
    GIT_HTTP_EXPORT_ALL: '1',
    REMOTE_USER: 'anyone',
    REQUEST_METHOD: method,
    PATH_INFO: url.pathname,
    QUERY_STRING: url.search.slice(1),
    CONTENT_TYPE: headers['content-type'],
    HTTP_CONTENT_ENCODING: headers['content-encoding'],
    GIT_PROTOCOL: headers['git-protocol'],
  };
  const { stdout } = spawnSync('git', ['http-backend'], { env, input });
  const end = stdout.indexOf('\r\n\r\n');
  return [/Content-Type: (.*)/.exec(stdout.subarray(0, end))?.[1] ?? 'text/plain', stdout.subarray(end + 4)];
}

/** Serves the bare repositories in `folder`, and any package whose name starts with `made-up`. */
export function sites(folder, note, sourceOf = () => '') {
  const tarballs = new Map();
  function tarball(name) {
    const files = {
      'package/package.json': JSON.stringify({ name, version: '1.0.0' }),
      'package/index.js': sourceOf(),
    };
    if (!tarballs.has(name)) tarballs.set(name, packed(folder, files, 'tar cz package'));
    return tarballs.get(name);
  }
  function answer(request, url, body) {
    const [, name, isTarball] = /^\/(made-up[\w-]*)(\.tgz)?$/.exec(url.pathname) ?? [];
    if (isTarball) return ['application/octet-stream', tarball(name)];
    if (name) {
      const integrity = `sha512-${createHash('sha512').update(tarball(name)).digest('base64')}`;
      const versions = {
        '1.0.0': { name, version: '1.0.0', dist: { tarball: `${url.origin}/${name}.tgz`, integrity } },
      };
      return ['application/json', JSON.stringify({ name, 'dist-tags': { latest: '1.0.0' }, versions })];
    }
    if (url.pathname === '/simple/madeup/') return ['text/html', `<a href="/${WHEEL}">${WHEEL}</a>`];
    if (url.pathname === `/${WHEEL}`) return ['application/zip', wheel(folder)];
    return url.pathname.includes('.git/') ? git(folder, request, url, body) : ['application/json', '{}'];
  }
  return async (request, response) => {
    const { method, headers } = request;
    const body = await buffer(request).catch(() => Buffer.from('cut short'));
    note({ method, url: request.url, headers, body: body.toString('latin1') });
    const url = new URL(request.url, `https://${headers.host}`);
    if (url.pathname === '/moved') return response.writeHead(307, { location: url.searchParams.get('to') }).end();
    const [type, content] = answer(request, url, body);
    response.writeHead(200, { 'content-type': type }).end(content);
  };
}

/** In the test's own network: the web's two ports and one more, noted in `home`/received.jsonl. */
export async function serveSites(home) {
  const note = (seen) => appendFileSync(join(home, 'received.jsonl'), `${JSON.stringify(seen)}\n`);
  const handler = sites(home, note);
  const raw = (socket) => socket.on('error', () => {}).once('data', (data) => socket.end(note({ raw: `${data}` })));
  const listening = [
    createServer(certify(home), handler).listen(443, ADDRESS),
    createPlain(handler).listen(80, ADDRESS),
    createPlain(handler).listen(80, '127.0.0.1'),
    createRaw(raw).listen(2222, ADDRESS),
  ];
  await Promise.all(listening.map((server) => once(server, 'listening')));
}
