import { once } from 'node:events';
import { createServer, type Server, type Socket } from 'node:net';
import { ignore, LOOPBACKS } from './port-link.js';

/** Takes both addresses of `localhost` or neither: with one, we would get the visitors of whoever holds the other. */
async function listenOnLoopback(port: number, accept: (socket: Socket) => void): Promise<Server[] | undefined> {
  const servers: Server[] = [];
  for (const { address, family } of LOOPBACKS) {
    const server = createServer({ allowHalfOpen: true, noDelay: true }, accept).on('error', ignore);
    try {
      await once(server.listen(port, address), 'listening');
      servers.push(server);
    } catch (error) {
      const isMissing = family === 6 && /^EA(?:DDRNOTAVAIL|FNOSUPPORT)$/.test(Object(error).code);
      if (isMissing) continue;
      for (const each of servers) each.close();
      return undefined;
    }
  }
  return servers;
}

/** Listens on a changing set of ports. */
export class Listeners {
  private readonly open = new Map<number, Server[]>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly accept: (port: number, socket: Socket) => void) {}

  has(port: number): boolean {
    return this.open.has(port);
  }

  /** Runs `step` while no port is half opened. */
  inTurn<Result>(step: () => Result | Promise<Result>): Promise<Result> {
    const result = this.queue.then(step);
    this.queue = result;
    return result;
  }

  /** Gives the ports that something else holds. */
  keep(ports: readonly number[]): Promise<number[]> {
    return this.inTurn(async () => {
      for (const [port, servers] of this.open) {
        if (ports.includes(port)) continue;
        for (const server of servers) server.close();
        this.open.delete(port);
      }
      for (const port of ports.filter((each) => !this.has(each))) {
        const servers = await listenOnLoopback(port, (socket) => this.accept(port, socket));
        if (servers) this.open.set(port, servers);
      }
      return ports.filter((port) => !this.has(port));
    });
  }
}
