import { once } from 'node:events';
import { Agent, type ClientRequestArgs, type IncomingMessage, request, type ServerResponse } from 'node:http';
import { request as secureRequest } from 'node:https';
import { isIP, type LookupFunction, type Socket } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { connect, type SecureContext } from 'node:tls';
import {
  connectViaParentProxy,
  dialDirect,
  formatAuthority,
  proxyAuthHeader,
  type ResolvedParentProxy,
  selectParentProxyUrl,
  shouldBypassParentProxy,
  stripBrackets,
  stripHopByHop,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js';
import type { Target } from './hosts.js';

/** How this machine reaches other hosts. */
export interface Route {
  parentProxy?: ResolvedParentProxy;
  lookupFor(port: number): LookupFunction;
}

/** Kept connections, straight or through the company's proxy, which the library's own TLS leg would pass by. */
export class Upstream extends Agent {
  constructor(
    private readonly route: Route,
    /** Given for TLS. */
    readonly trusted?: () => SecureContext,
  ) {
    super({ keepAlive: true, timeout: 4000 });
  }

  parentFor(host: string): URL | undefined {
    const { parentProxy } = this.route;
    if (!parentProxy || shouldBypassParentProxy(parentProxy, host)) return undefined;
    return selectParentProxyUrl(parentProxy, { isHttps: Boolean(this.trusted) });
  }

  private async open(host: string, port: number): Promise<Socket> {
    const parent = this.parentFor(host);
    const socket = await (parent
      ? connectViaParentProxy(parent, host, port)
      : dialDirect(host, port, this.route.lookupFor(port)));
    socket.setNoDelay();
    if (!this.trusted) return socket;
    const servername = isIP(host) ? undefined : host;
    const secure = connect({ socket, host, servername, secureContext: this.trusted(), rejectUnauthorized: true });
    await once(secure, 'secureConnect');
    return secure;
  }

  override createConnection(
    { host, port }: ClientRequestArgs,
    done: (error: Error | null, socket: Duplex) => void,
  ): undefined {
    this.open(String(host), Number(port)).then((socket) => done(null, socket), done as (error: Error) => void);
  }
}

/** Sends one judged request on, with `body` in place of its own. A redirect goes back to the client, unfollowed. */
export function send(
  agent: Upstream,
  target: Target,
  { method, headers }: IncomingMessage,
  path: string,
  body?: Buffer,
): Promise<IncomingMessage> {
  const host = stripBrackets(target.host);
  const { expect: _e, 'content-length': _l, 'content-encoding': _c, ...kept } = stripHopByHop(headers);
  const sent = { ...kept, host: formatAuthority(host, target.port, agent.trusted ? 443 : 80) };
  // Company proxies allow no tunnel to port 80, so plain HTTP is handed to them as it is.
  const parent = agent.trusted ? undefined : agent.parentFor(host);
  const password = parent && proxyAuthHeader(parent);
  const outgoing = parent
    ? (parent.protocol === 'https:' ? secureRequest : request)(parent.origin, {
        method,
        path: `http://${sent.host}${path}`,
        headers: password ? { ...sent, 'proxy-authorization': password } : sent,
      })
    : request({ agent, host, port: target.port, method, path, headers: sent });
  return new Promise((resolve, reject) => outgoing.on('response', resolve).on('error', reject).end(body));
}

export function relay(answer: IncomingMessage, response: ServerResponse): void {
  response.writeHead(answer.statusCode ?? 502, stripHopByHop(answer.headers));
  pipeline(answer, response, () => undefined);
}
