import { closeSync, constants, fstatSync, openSync } from 'node:fs';
import * as http2 from 'node:http2';
import { Socket } from 'node:net';
import { Duplex } from 'node:stream';

// Each command has a network of its own and no Unix sockets, but named pipes cross the sandbox. Two pairs of them join a
// command's relay to the run's hub, with one HTTP/2 session each way, which carries any number of connections.

/** The pipe at which a relay gives its name to the hub. */
export const DOOR = 'door';
export const LOOPBACKS = [
  { address: '127.0.0.1', family: 4 },
  { address: '::1', family: 6 },
];
export const TO_HUB = ['asks', 'answers'];
export const TO_RELAY = ['answered', 'asked'];

/** `connect` opens one port, `serving` lists a command's own servers, and `mirror` those of all the others. */
type Verb = 'connect' | 'serving' | 'mirror';
type Handlers = Partial<Record<Verb, (ports: number[], stream: Duplex) => void>>;

export interface Link {
  ask(verb: Verb, ports: readonly number[]): Duplex;
  close(): void;
}

export const ignore = (): void => undefined;

export function portsIn(text: unknown): number[] {
  return String(text).match(/\d+/g)?.map(Number) ?? [];
}

/** Commands can write the folder, so whatever is not a pipe is refused, and nothing waits. */
export function openPipe(path: string, access: number): number {
  const fd = openSync(path, access | constants.O_NONBLOCK | constants.O_NOFOLLOW);
  if (fstatSync(fd).isFIFO()) return fd;
  closeSync(fd);
  throw new Error(`${path} is not a pipe`);
}

/** The first of `reads` and of `writes` carry our own requests, and the second the other side's. */
export function linkOver(reads: number[], writes: number[], handlers: Handlers, onClose: () => void): Link {
  const readers = reads.map((fd) => new Socket({ fd, readable: true, writable: false }));
  const writers = writes.map((fd) => new Socket({ fd, readable: false, writable: true }));
  const [ours, theirs] = readers.map((readable, index) =>
    Duplex.from({ readable, writable: writers[index] as Socket }).on('error', ignore),
  );
  const client = http2.connect('http://link', { createConnection: () => ours as Duplex });
  const sessions: http2.Http2Session[] = [client];
  let isOpen = true;
  const close = (): void => {
    if (!isOpen) return;
    isOpen = false;
    for (const each of [...sessions, ...readers, ...writers]) each.destroy();
    onClose();
  };
  const server = http2.createServer({ settings: { maxConcurrentStreams: 1024 } });
  server.on('session', (session) => sessions.push(session.on('close', close)));
  server.on('stream', (stream, { verb, ports }) => {
    stream.on('error', ignore);
    if (stream.destroyed || stream.closed) return;
    stream.respond();
    const handle = Object.hasOwn(handlers, String(verb)) ? handlers[verb as Verb] : undefined;
    if (handle) handle(portsIn(ports), stream);
    else stream.destroy();
  });
  server.emit('connection', theirs);
  for (const each of [client, ...readers, ...writers]) each.on('error', close).on('close', close);
  // A session that meets the end of its pipe shuts down writing, and Node.js crashes if `close` then writes to it.
  for (const reader of readers) reader.prependListener('end', close);
  return {
    close,
    ask: (verb, ports) =>
      (client.closed || client.destroyed
        ? new Duplex().destroy()
        : client.request({ ':method': 'POST', verb, ports: ports.join(' ') })
      ).on('error', ignore),
  };
}

/** Either side may finish sending and still receive. One that breaks off takes the other with it. */
export function splice(one: Duplex, other: Duplex): void {
  const join = (from: Duplex, to: Duplex): void => {
    from.on('error', ignore).pipe(to);
    from.on('close', () => (from.readableEnded ? to.resume().end(() => to.destroy()) : to.destroy()));
  };
  join(one, other);
  join(other, one);
}
