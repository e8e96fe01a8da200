import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { type AddressInfo, createServer as createListener, type Server, type Socket } from 'node:net';
import { type Duplex, duplexPair } from 'node:stream';
import { TLSSocket } from 'node:tls';
import { createHttpProxyServer } from '@anthropic-ai/sandbox-runtime/dist/sandbox/http-proxy.js';
import { secureContextFor } from '@anthropic-ai/sandbox-runtime/dist/sandbox/mitm-leaf.js';
import { stripBrackets } from '@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js';
import { rawDenied, respondDenied } from '@anthropic-ai/sandbox-runtime/dist/sandbox/request-filter.js';
import { isResolvedAddressDenied } from '@anthropic-ai/sandbox-runtime/dist/sandbox/resolved-address-guard.js';
import { createSocksProxyServer } from '@anthropic-ai/sandbox-runtime/dist/sandbox/socks-proxy.js';
import { peekForClientHello } from '@anthropic-ai/sandbox-runtime/dist/sandbox/tls-terminate-proxy.js';
import type { Query } from '../../config/confinement.js';
import type { Authority } from './authority.js';
import { accessTo, entryFor, type HostLists, type Refused, type Target, targetOf } from './hosts.js';
import { bodyOf, Queries } from './queries.js';
import { FOR_READING, headFault } from './reads.js';
import { routeFor } from './route.js';
import { relay, send, Upstream } from './upstream.js';

// The library serves the open hosts. It would tunnel unseen whatever is not TLS, so a host that is listed for reading
// never gets to it: there, every byte goes through Node's HTTP server, and only judged requests are sent on.

export interface ProxyOptions {
  lists: HostLists;
  queries: readonly Query[];
  authority: Authority;
  /** Records a refusal, and gives the words for the client. */
  refuse(refused: Refused): string;
  /** The system's, unless given. */
  resolve?: Parameters<typeof routeFor>[2];
}

export interface EgressProxy {
  httpPort: number;
  socksPort: number;
  close(): void;
}

/** Above our own limits, so that most requests over them get an answer that names the limit. */
const MAX_HEAD_BYTES = 64 * 1024;

function spelled(host: string, port: number): Target | undefined {
  return targetOf(host.includes(':') ? `[${host}]` : host, port);
}

export async function startProxy({ lists, authority, refuse, ...options }: ProxyOptions): Promise<EgressProxy> {
  const route = routeFor(lists, refuse, options.resolve);
  const queries = new Queries(options.queries, lists);
  const upstreams = { plain: new Upstream(route), secure: new Upstream(route, authority.trusted) };
  const tunnels = new WeakMap<Duplex, Target>();
  const sockets = new Set<Socket>();

  function isOpen(port: number, host: string): boolean {
    const target = spelled(host, port);
    const access = accessTo(target, lists);
    if (access === 'read')
      refuse({ target, reason: `${FOR_READING}, and SOCKS hides what is sent`, entry: target && entryFor(target) });
    else if (access !== 'open') refuse({ ...access, mayBeRead: false });
    return access === 'open';
  }
  const library = createHttpProxyServer({ ...route, filter: isOpen });
  const socks = createSocksProxyServer({ ...route, filter: isOpen });

  async function read(
    request: IncomingMessage,
    response: ServerResponse,
    target: Target,
    path: string,
    isTls: boolean,
  ) {
    const { method } = request;
    const deny = (reason: string): void => {
      request.resume();
      respondDenied(response, refuse({ target, method, reason, entry: entryFor(target) }));
    };
    const fault = headFault(request, target, path);
    if (fault) return deny(fault);
    const row = method === 'POST' ? queries.rowFor(target, path, request) : undefined;
    const body = row && (await bodyOf(request, row));
    if (method === 'POST' && !body)
      return deny(row ? `${FOR_READING}, and this is no ${row.name} of up to ${row.max_kb} KB` : FOR_READING);
    const answer = await send(isTls ? upstreams.secure : upstreams.plain, target, request, path, body);
    queries.noteAnswer(target, path, answer);
    relay(answer, response);
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { socket, method, url = '' } = request;
    const tunnel = tunnels.get(socket);
    if (tunnel) return read(request, response, tunnel, url, socket instanceof TLSSocket);
    const [, secure, address = '', path = ''] = /^http(s?):\/\/([^/?]*)(.*)$/is.exec(url) ?? [];
    const target = targetOf(address, secure ? 443 : 80);
    const access = accessTo(target, lists);
    const mayBeRead = method === 'GET' || method === 'HEAD';
    if (typeof access === 'object') respondDenied(response, refuse({ ...access, method, mayBeRead }));
    else if (access === 'open') library.emit('request', request, response);
    else if (target) await read(request, response, target, path.replace(/^\/?/, '/'), Boolean(secure));
  }

  const server = createServer({ maxHeaderSize: MAX_HEAD_BYTES, requestTimeout: 0 }, (request, response) =>
    serve(request, response).catch((error) => {
      if (response.headersSent) response.destroy();
      else if (isResolvedAddressDenied(error)) respondDenied(response, error.message);
      else response.writeHead(502, { 'content-type': 'text/plain' }).end(`devops got no answer: ${error.code}\n`);
    }),
  );

  async function enter(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    const outer = tunnels.get(socket);
    const target = targetOf(request.url ?? '', 0);
    const access = outer ? { target: outer, reason: FOR_READING, entry: entryFor(outer) } : accessTo(target, lists);
    if (typeof access === 'object') return void socket.end(rawDenied(refuse(access)));
    if (access === 'open' || !target) return void library.emit('connect', request, socket, head);
    socket.write('HTTP/1.1 200 Connection Established\r\n\r\n');
    const first = await peekForClientHello(socket, head);
    // A server takes over a real socket's handle, and would miss the bytes that we have looked at.
    const [near, far] = duplexPair();
    near.write(first.head);
    socket.pipe(near).pipe(socket);
    const secureContext = first.isTLS ? secureContextFor(authority.ca, stripBrackets(target.host)) : undefined;
    const inner = secureContext ? new TLSSocket(far, { isServer: true, secureContext }) : far;
    socket.on('close', () => inner.destroy());
    inner.on('close', () => socket.end());
    tunnels.set(inner, target);
    server.emit('connection', inner);
  }
  server.on('connect', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    enter(request, socket, head).catch(() => socket.destroy());
  });
  server.on('clientError', ({ code }: NodeJS.ErrnoException, socket) => {
    const target = tunnels.get(socket);
    const reason = code === 'HPE_HEADER_OVERFLOW' ? 'its address or headers are too long' : 'it is not sound HTTP';
    if (!code?.startsWith('HPE_') || !socket.writable) socket.destroy();
    else socket.end(rawDenied(refuse({ target, reason, entry: target && entryFor(target) })), () => socket.destroy());
  });

  const socksServer = createListener(socks.handleConnection);
  async function listen(listener: Server): Promise<number> {
    listener.on('connection', (socket) => {
      sockets.add(socket);
      socket.on('error', () => socket.destroy()).on('close', () => sockets.delete(socket));
    });
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    return (listener.address() as AddressInfo).port;
  }
  return {
    httpPort: await listen(server),
    socksPort: await listen(socksServer),
    close() {
      for (const listener of [server, socksServer]) listener.close();
      for (const each of [...sockets, ...Object.values(upstreams)]) each.destroy();
    },
  };
}
