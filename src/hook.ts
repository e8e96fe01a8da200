import { HOOKS, type Reply } from './agents/adapter.js';
import { DEADLINE_MS, pastDeadline } from './agents/deadline.js';
import { fail, handle } from './agents/handle.js';
import { MAX_EVENT_BYTES } from './agents/payload.js';

const [, , named, agent, scope] = process.argv;
const caller = {
  hook: HOOKS.find((name) => name === named) ?? 'pre-tool',
  agent: agent?.toLowerCase() || 'universal',
  scope,
};
const chunks: Buffer[] = [];
let size = 0;
const timer = setTimeout(() => finish(fail(caller, pastDeadline())), DEADLINE_MS);

function stopReading(): void {
  clearTimeout(timer);
  process.stdin.destroy();
}

function finish({ status, stdout, stderr }: Reply): void {
  stopReading();
  process.exitCode = status;
  if (stdout) process.stdout.write(stdout);
  if (stderr) process.stderr.write(stderr);
}

function answer(): void {
  stopReading();
  handle(caller, Buffer.concat(chunks)).then(finish);
}

process.stdin
  .on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_EVENT_BYTES) answer();
  })
  .on('end', answer)
  .on('error', (error) => finish(fail(caller, error)));
