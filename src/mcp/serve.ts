import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import type { Problem } from '../text/problem.js';
import { MESSAGE_LIMIT } from './limits.js';
import { linesOf, TOO_LONG } from './lines.js';
import { McpProxy, type ProxyOptions } from './proxy.js';
import { CODES, errorFor } from './wire.js';

const ACCEPTANCE_POLL_MS = 2000;
/** For the answers that are still owed when the client has finished. */
const LAST_ANSWERS_MS = 2000;
const FLUSH_MS = 2000;

export interface Streams {
  input: Readable;
  output: Writable;
  /** Aborted when we are told to stop. */
  stopped: AbortSignal;
}

/** Serves one client until it, or the server, is gone. Gives the Problem if that was the server. Nothing is left running. */
export async function serve(
  options: Omit<ProxyOptions, 'toClient'>,
  { input, output, stopped }: Streams,
): Promise<Problem | undefined> {
  let drained: Promise<void> | undefined;
  const toClient = async (line: string): Promise<void> => {
    if (output.write(`${line}\n`)) return;
    drained ??= once(output, 'drain')
      .then(undefined, () => undefined)
      .then(() => (drained = undefined));
    await drained;
  };
  const proxy = new McpProxy({ ...options, toClient });
  const poll = setInterval(() => proxy.announceAccepted(), ACCEPTANCE_POLL_MS);

  const read = async (): Promise<undefined> => {
    for await (const line of linesOf(input)) {
      if (line === TOO_LONG)
        void toClient(errorFor({}, CODES.request, `devops refused a message of over ${MESSAGE_LIMIT}.`));
      else proxy.fromClient(line);
    }
    for (const giveUp = Date.now() + LAST_ANSWERS_MS; proxy.replies.count > 0 && Date.now() < giveUp; )
      await setTimeout(10);
  };
  const running = proxy.run();
  try {
    return await Promise.race([running, read(), once(stopped, 'abort').then(() => undefined)]);
  } finally {
    clearInterval(poll);
    await proxy.upstream.close();
    const flushed = running.then(() => new Promise((resolve) => output.write('', resolve)));
    await Promise.race([flushed, setTimeout(FLUSH_MS, undefined, { ref: false })]);
  }
}
