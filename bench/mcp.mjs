// A small call through the proxy, beside a direct connection to the same server. Usage: node bench/mcp.mjs [ROUNDS]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { PACKAGE, verdict, workplace } from './rig.mjs';

const ROUNDS = Number(process.argv[2] ?? 2000);
const SERVER = `require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = method === 'tools/call'
    ? { content: [{ type: 'text', text: 'Order ' + params.arguments.order + ' was sent on Monday.' }] }
    : { tools: [{ name: 'get_order', description: 'Gets an order.', inputSchema: { type: 'object' } }] };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
})`;

const { cwd, env } = workplace().run();
function connect(expected, ...command) {
  const child = spawn(process.execPath, command, { cwd, env, stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const times = [];
  // On a busy machine this says more than the clock. It is the main thread's, and only Linux tells it.
  const processorMs = () =>
    process.platform === 'linux'
      ? Number.parseInt(readFileSync(`/proc/${child.pid}/schedstat`, 'utf8'), 10) / 1e6
      : NaN;
  const used = {};
  const call = async (id) => {
    const request = {
      jsonrpc: '2.0',
      id,
      method: 'tools/call',
      params: { name: 'get_order', arguments: { order: id } },
    };
    if (id === 0) used.before = processorMs();
    const start = performance.now();
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const { value } = await lines.next();
    if (id >= 0) times.push(performance.now() - start);
    if (id === ROUNDS - 1) used.after = processorMs();
    if (!expected.test(value)) throw new Error(`a wrong answer: ${value}`);
  };
  return { child, call, used, at: (share) => times.toSorted((a, b) => a - b)[Math.floor(times.length * share)] };
}

const cases = {
  direct: connect(/"Order/, '-e', SERVER),
  proxy: connect(
    /<external-content .*Order/,
    join(PACKAGE, 'bin/devops'),
    'mcp',
    '--name',
    'shop',
    '--',
    process.execPath,
    '-e',
    SERVER,
  ),
};
for (let round = -Math.ceil(ROUNDS / 10); round < ROUNDS; round++) {
  for (const { call } of round % 2 ? Object.values(cases) : Object.values(cases).reverse()) await call(round);
}
await Promise.all(Object.values(cases).map(({ child }) => once(child.stdin.end() && child, 'close')));

const row = ({ at, used }) => ({
  'median ms': Number(at(0.5).toFixed(2)),
  'p95 ms': Number(at(0.95).toFixed(2)),
  'processor ms a call': Number(((used.after - used.before) / ROUNDS).toFixed(2)),
});
console.log(`${ROUNDS} rounds, Node ${process.version}, ${cpus().length} cores, load ${loadavg()[0].toFixed(1)}`);
console.table({ direct: row(cases.direct), proxy: row(cases.proxy) });
const added = cases.proxy.at(0.5) - cases.direct.at(0.5);
verdict('milliseconds added at the median', added, added <= 2, 'at most 2');
