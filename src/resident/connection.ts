import type { Socket } from 'node:net';
import { sameMac } from '../crypto/mac.js';
import { DEADLINE_MS } from '../hooks/deadline.js';
import { Problem } from '../text/problem.js';
import { answer } from './answer.js';
import type { Endpoint } from './endpoint.js';
import { MAX_REQUEST_BYTES, NUDGE, type Request, readRequest, writeReply } from './wire.js';

const MAX_GREETING_BYTES = 128;
/** A hook waits longer than this and one turn, so that nothing is decided here for a hook that has gone cold. */
const MAX_WAIT_MS = 2000;

export interface Resident {
  secrets: Pick<Endpoint, 'hello' | 'proof'>;
  /** Whether it should still answer. Only a hook counts as activity. */
  isCurrent(isForHook: boolean): boolean;
  retire(): void;
}

/** SIGURG, because every process but our hook ignores it. */
function interrupt(pid: number): void {
  try {
    if (pid > 0) process.kill(pid, 'SIGURG');
  } catch {
    // It has gone by itself.
  }
}

/** Serves one hook. A connection that closes without a reply sends the hook down the cold path. */
export function serveConnection(socket: Socket, resident: Resident): void {
  let received: Buffer = Buffer.alloc(0);
  let greetedAt: number | undefined;
  let timer = setTimeout(() => socket.destroy(), MAX_WAIT_MS);

  function greet(): void {
    const [, hello = '', pid] = /^(\w+) (\d+)\n$/.exec(received.toString('latin1')) ?? [];
    // Whoever only asks after the resident names process 0.
    if (!sameMac(resident.secrets.hello, hello) || !resident.isCurrent(pid !== '0')) return void socket.destroy();
    socket.write(`${resident.secrets.proof}\n`);
    received = Buffer.alloc(0);
    greetedAt = performance.now();
    clearTimeout(timer);
    timer = setTimeout(() => {
      interrupt(Number(pid));
      socket.destroy();
    }, DEADLINE_MS);
  }

  async function reply(request: Request, since: number): Promise<void> {
    try {
      const answered = await answer(request, since);
      if (answered) socket.end(writeReply(answered));
      else socket.destroy();
    } catch (error) {
      socket.destroy();
      // Work that was cut off may have left a lock held or a cache half built.
      if (error instanceof Problem) resident.retire();
    }
  }

  socket
    .on('error', () => socket.destroy())
    .on('close', () => clearTimeout(timer))
    .on('data', (chunk: Buffer) => {
      received = Buffer.concat([received, chunk]);
      if (socket.writableEnded || received.length > (greetedAt ? MAX_REQUEST_BYTES : MAX_GREETING_BYTES)) {
        socket.destroy();
      } else if (greetedAt === undefined) {
        if (received.includes('\n')) greet();
      } else {
        const request = readRequest(received);
        if (!request) socket.write(NUDGE);
        else if (performance.now() - greetedAt > MAX_WAIT_MS) socket.destroy();
        else void reply(request, greetedAt);
      }
    });
}
