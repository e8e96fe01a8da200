import type { Reply } from '../agents/adapter.js';
import { MAX_EVENT_BYTES } from '../agents/payload.js';
import { DEADLINE_MS, pastDeadline } from '../hooks/deadline.js';
import { callerOf, fail, respond } from '../hooks/respond.js';
import { userFolder } from '../state/store.js';
import { launchForLater } from './launch.js';

export { respond };

/** The cold path: one event, in a process of its own. */
export function answerStdin([hook, agent, scope]: readonly string[]): void {
  const caller = callerOf(hook, agent, scope, process.env.DEVOPS_SCAN);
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
    if (caller.hook !== 'session-end') launchForLater(userFolder());
  }

  function answer(): void {
    stopReading();
    respond(caller, Buffer.concat(chunks)).then(finish);
  }

  process.stdin
    .on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_EVENT_BYTES) answer();
    })
    .on('end', answer)
    .on('error', (error) => finish(fail(caller, error)));
}
