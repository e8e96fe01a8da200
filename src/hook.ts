import { HOOKS, type Reply } from './agents/adapter.js';
import { DEADLINE_MS, pastDeadline } from './agents/deadline.js';
import { fail, handle } from './agents/handle.js';
import { MAX_EVENT_BYTES } from './agents/payload.js';

const hook = HOOKS.find((name) => name === process.argv[2]) ?? 'pre-tool';
const agent = process.argv[3]?.toLowerCase() || 'universal';
const chunks: Buffer[] = [];
let size = 0;
const timer = setTimeout(() => finish(fail(hook, agent, pastDeadline())), DEADLINE_MS);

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
  handle(hook, agent, Buffer.concat(chunks)).then(finish);
}

process.stdin
  .on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_EVENT_BYTES) answer();
  })
  .on('end', answer)
  .on('error', (error) => finish(fail(hook, agent, error)));
