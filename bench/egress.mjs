// How much longer `npm install` of 200 made-up packages takes through the proxy of `devops run`. Needs openssl.
// Usage: node bench/egress.mjs [ROUNDS]. Exits 1 if the medians are further apart than the limit.
import { execFile, fork } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { parse } from 'yaml';
import { certify, sites } from '../test/real-agents/confined/sites.mjs';
import { verdict } from './rig.mjs';

const PACKAGES = 200;
const LIMIT = 1.3;
const root = join(import.meta.dirname, '..');

/** In a process of its own, as a registry is. */
async function registry(folder) {
  const source = () => `// ${randomBytes(20_000).toString('hex')}\n`;
  const server = createServer(
    certify(folder, ',DNS:localhost'),
    sites(folder, () => {}, source),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  process.on('disconnect', () => process.exit()).send(`localhost:${server.address().port}`);
}

/** The package exports no proxy, so it is built from the source. */
async function loadProxy() {
  const outfile = join(root, 'node_modules/.cache/egress.mjs');
  const contents = "export * from './proxy.ts'; export * from './authority.ts';";
  const stdin = { contents, resolveDir: join(root, 'src/confine/egress') };
  await build({ stdin, outfile, bundle: true, format: 'esm', platform: 'node', packages: 'external' });
  return import(outfile);
}

async function install(folder, address, variables) {
  const cwd = mkdtempSync(join(folder, 'project-'));
  const dependencies = Object.fromEntries(Array.from({ length: PACKAGES }, (_, at) => [`made-up-${at}`, '1.0.0']));
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ dependencies }));
  mkdirSync(join(cwd, 'home'));
  const env = {
    PATH: process.env.PATH,
    HOME: join(cwd, 'home'),
    npm_config_globalconfig: join(cwd, 'none'),
    ...variables,
  };
  const start = performance.now();
  await promisify(execFile)(
    'npm',
    ['install', '--no-update-notifier', '--fetch-retries=0', `--registry=https://${address}`],
    { cwd, env },
  );
  const seconds = (performance.now() - start) / 1000;
  const installed = readdirSync(join(cwd, 'node_modules')).filter((name) => name.startsWith('made-up'));
  if (installed.length !== PACKAGES) throw new Error(`${installed.length} packages were installed`);
  return seconds;
}

async function compare(folder, address, rounds) {
  const { makeAuthority, startProxy } = await loadProxy();
  const { queries } = parse(readFileSync(join(root, 'governance/confinement.yml'), 'utf8'));
  const company = join(folder, 'company.pem');
  const lists = { open: [], read: [address], registries: [address], denied: [] };
  const refused = [];
  const direct = () => install(folder, address, { NODE_EXTRA_CA_CERTS: company });
  // A new proxy each time, so that the cost of a run's first connection counts.
  async function proxied() {
    const authority = makeAuthority({ git: [company] });
    const proxy = await startProxy({ lists, queries, authority, refuse: (one) => `${refused.push(one)}` });
    const variables = { ...authority.variables, HTTPS_PROXY: `http://127.0.0.1:${proxy.httpPort}` };
    return install(folder, address, variables).finally(() => Promise.all([proxy.close(), authority.dispose()]));
  }
  await direct();
  const times = [];
  for (let round = 0; round < rounds; round++) times.push({ direct: await direct(), proxied: await proxied() });
  if (refused.length > 0) throw new Error(`the proxy refused ${JSON.stringify(refused[0])}`);
  const median = (key) => times.map((each) => each[key]).sort((a, b) => a - b)[Math.floor(rounds / 2)];
  const ratio = median('proxied') / median('direct');
  console.table(times);
  verdict(`${PACKAGES} packages, times as long through the proxy`, ratio, ratio <= LIMIT, `at most ${LIMIT}`);
}

if (process.send) await registry(process.argv[2]);
else {
  const folder = mkdtempSync(join(tmpdir(), 'devops-bench-'));
  const server = fork(import.meta.filename, [folder]);
  try {
    const [address] = await once(server, 'message');
    await compare(folder, address, Number(process.argv[2] ?? 5));
  } finally {
    server.kill();
    rmSync(folder, { recursive: true, force: true });
  }
}
