import { closeSync, constants, mkdirSync, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { execaSync } from 'execa';
import { DOOR, ignore, type Link, linkOver, openPipe, splice, TO_HUB, TO_RELAY } from './port-link.js';
import { Listeners } from './port-listeners.js';

const MAX_COMMANDS = 128;
const RETRY_MS = 1000;
/** The user's own PATH may start with a folder that commands can write. */
const SYSTEM_PATH = '/usr/bin:/bin:/run/current-system/sw/bin';

function takenNotice(port: number): string {
  return (
    `devops: another program on this machine holds port ${port}, so the server here is reached by commands but not by ` +
    'a browser. Fix: stop that program, or use another port from `ports` in confinement.yml.\n'
  );
}

/**
 * Joins the servers that commands run on declared ports to the other commands and to this machine's loopback.
 * It never connects to anything, so whatever a command asks of it, no service of this machine can be reached.
 */
class Hub {
  private readonly serving = new Map<Link, number[]>();
  private readonly listeners = new Listeners((port, socket) => this.connect(port, socket));
  private taken: number[] = [];
  private readonly untold = new Set<number>();
  private readonly retry = setInterval(() => this.taken.length > 0 && this.listen(), RETRY_MS);

  constructor(
    private readonly declared: readonly number[],
    private readonly onTaken: (port: number) => void,
  ) {}

  /** A relay that has died, or a name that is none, is passed over. */
  admit(path: string): void {
    const fds: number[] = [];
    try {
      if (this.serving.size >= MAX_COMMANDS) return;
      for (const name of TO_HUB) fds.push(openPipe(`${path}.${name}`, constants.O_RDONLY));
      for (const name of TO_RELAY) fds.push(openPipe(`${path}.${name}`, constants.O_WRONLY));
      for (const name of [...TO_HUB, ...TO_RELAY]) rmSync(`${path}.${name}`);
    } catch {
      for (const fd of fds) closeSync(fd);
      return;
    }
    const link: Link = linkOver(
      fds.slice(0, 2).reverse(),
      fds.slice(2).reverse(),
      {
        connect: ([port = 0], stream) => this.connect(port, stream),
        serving: (ports, stream) => {
          stream.resume().end();
          if (!this.serving.has(link)) return;
          this.serving.set(
            link,
            this.declared.filter((port) => ports.includes(port)),
          );
          this.announce();
        },
      },
      () => this.serving.delete(link) && this.announce(),
    );
    this.serving.set(link, []);
    this.mirror(link, [...this.untold].map(takenNotice).join(''));
    this.untold.clear();
  }

  async close(): Promise<void> {
    clearInterval(this.retry);
    const links = [...this.serving.keys()];
    this.serving.clear();
    for (const link of links) link.close();
    await this.listeners.keep([]);
  }

  private served(): number[] {
    return [...new Set([...this.serving.values()].flat())];
  }

  private connect(port: number, visitor: Duplex): void {
    const [link] = [...this.serving].find(([, ports]) => ports.includes(port)) ?? [];
    if (link) splice(visitor, link.ask('connect', [port]));
    else visitor.destroy();
  }

  private mirror(link: Link, notice = ''): void {
    const others = this.served().filter((port) => !this.serving.get(link)?.includes(port));
    link.ask('mirror', others).resume().end(notice);
  }

  private announce(): void {
    for (const link of this.serving.keys()) this.mirror(link);
    void this.listen();
  }

  private async listen(): Promise<void> {
    const taken = await this.listeners.keep(this.served());
    for (const port of this.untold) if (!taken.includes(port)) this.untold.delete(port);
    for (const port of taken.filter((each) => !this.taken.includes(each))) {
      this.untold.add(port);
      this.onTaken(port);
    }
    this.taken = taken;
  }
}

/** Gives the way to stop. All of it lives in this process, so a kill leaves no port open. */
export function sharePorts(
  scratch: string,
  declared: readonly number[],
  onTaken: (port: number) => void,
): () => Promise<void> {
  if (declared.length === 0) return async () => undefined;
  const folder = join(scratch, 'ports');
  mkdirSync(folder);
  execaSync('mkfifo', [join(folder, DOOR)], { env: { PATH: SYSTEM_PATH } });
  // By its descriptor, since a command could put a link in the folder's place.
  const held = openSync(folder, constants.O_DIRECTORY | constants.O_NOFOLLOW);
  const pipes = `/proc/self/fd/${held}`;
  const hub = new Hub(declared, onTaken);
  const door = new Socket({ fd: openPipe(join(pipes, DOOR), constants.O_RDWR), readable: true, writable: false });
  door.on('error', ignore).on('data', (names) => {
    for (const name of String(names).match(/[0-9a-f]{16}/g) ?? []) hub.admit(join(pipes, name));
  });
  return () => {
    door.destroy();
    closeSync(held);
    return hub.close();
  };
}
