import { spawn } from 'node:child_process';
import type { Writable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { codeOf } from '../platform/read.js';
import { label, visible } from '../text/display.js';
import { Problem } from '../text/problem.js';
import { MAX_MESSAGE_BYTES, MESSAGE_LIMIT } from './limits.js';
import { linesOf, TOO_LONG } from './lines.js';
import type { Link } from './link.js';
import type { LocalServer } from './server.js';
import { lineOf } from './wire.js';

const GRACE_MS = 1000;
const SEE_LOG = "see the server's own messages in your client's log, then reconnect";
/** Its input ends when we do, even by SIGKILL. */
const WATCHDOG = 'read -r _; kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1"';

function signalGroup(pid: number | undefined, signal: NodeJS.Signals): void {
  try {
    if (pid !== undefined) process.kill(-pid, signal);
  } catch {
    // All of it has gone already.
  }
}

/** Starts a server in a process group of its own, so that whatever it starts ends with it. `log` gets its stderr. */
export function startServer(
  { command, args, env, cwd, name = command }: LocalServer & { name?: string },
  log?: Writable,
): Link {
  const server = `the server ${label(name)}`;
  const child = spawn(command, args, { cwd, env: { ...process.env, ...env }, detached: true });
  const { pid, stdin, stdout, stderr } = child;
  const watchdog =
    pid === undefined
      ? undefined
      : spawn('/bin/sh', ['-c', WATCHDOG, 'devops-mcp-watchdog', String(pid)], {
          cwd: '/',
          detached: true,
          stdio: ['pipe', 'ignore', 'ignore'],
        });
  const ended = new Promise<Problem>((resolve) => {
    child.on('error', (error) =>
      resolve(
        new Problem(
          `the server ${label(command)} could not be started (${codeOf(error)})`,
          'name it by its full path, since some clients shorten PATH',
        ),
      ),
    );
    child.on('exit', (status, signal) => {
      // What it started may hold its output open.
      signalGroup(pid, 'SIGKILL');
      watchdog?.kill('SIGKILL');
      void setTimeout(GRACE_MS, undefined, { ref: false }).then(() => stdout.push(null));
      resolve(new Problem(`${server} ${signal ? `was ended by ${signal}` : `exited with status ${status}`}`, SEE_LOG));
    });
  });
  const endedSoon = (): Promise<Problem | undefined> =>
    Promise.race([ended, setTimeout(GRACE_MS, undefined, { ref: false })]);
  // A broken pipe shows as the end of the server.
  for (const emitter of [stdin, stdout, watchdog]) emitter?.on('error', () => undefined);
  stderr.setEncoding('utf8').on('data', (text: string) => {
    // A log that nobody reads must neither stall the server nor fill our memory.
    if (log && log.writableLength < MAX_MESSAGE_BYTES) log.write(visible(text.replaceAll('\r\n', '\n')));
  });

  async function* received(): AsyncGenerator<string> {
    for await (const line of linesOf(stdout)) {
      if (line === TOO_LONG) throw new Problem(`${server} sent a line of over ${MESSAGE_LIMIT}`, 'ask it for less');
      yield line;
    }
    throw (await endedSoon()) ?? new Problem(`${server} closed its output`, SEE_LOG);
  }

  return {
    received: received(),
    send({ messages, isBatch }) {
      if (stdin.writableLength > 2 * MAX_MESSAGE_BYTES)
        stdout.destroy(new Problem(`${server} has stopped reading its input`, SEE_LOG));
      else
        stdin.write(
          `${lineOf(
            messages.map(({ text }) => text),
            isBatch,
          )}\n`,
        );
    },
    async close() {
      stdin.end();
      for (const signal of ['SIGTERM', 'SIGKILL'] as const) if (!(await endedSoon())) signalGroup(pid, signal);
      await endedSoon();
      stderr.destroy();
    },
  };
}
