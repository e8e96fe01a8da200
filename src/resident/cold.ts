import type { Reply } from '../agents/adapter.js';
import { MAX_EVENT_BYTES } from '../agents/payload.js';
import { DEADLINE_MS, pastDeadline } from '../hooks/deadline.js';
import { mayNeedModel, textsToJudge } from '../hooks/preread.js';
import { type Caller, callerOf, fail, respond } from '../hooks/respond.js';
import { within } from '../platform/time-limit.js';
import { consult } from '../pretrained/consult.js';
import { TOO_LATE } from '../pretrained/helper.js';
import { userFolder } from '../state/store.js';
import { launchForLater } from './launch.js';

export { respond };

/** For finding the texts, and again for loading the model and reading them. The longest deadline leaves room for both. */
const FIND_MS = 2000;
const MODEL_MS = 3000;

/** It loads the model for this one event. Otherwise a page could escape it by being too large for the resident. */
async function respondWithModel(caller: Caller, input: Buffer): Promise<Reply> {
  const texts = within<string[] | undefined>(
    FIND_MS,
    () => textsToJudge(caller, input),
    () => undefined,
  );
  return respond({ ...caller, judgements: texts ? await consult(texts, MODEL_MS) : { get: () => TOO_LATE } }, input);
}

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
    (mayNeedModel(caller) ? respondWithModel : respond)(caller, Buffer.concat(chunks)).then(finish);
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
