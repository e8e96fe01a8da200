import type { IncomingMessage } from 'node:http';
import { PassThrough } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { codeOf } from '../platform/read.js';
import { isObject, parseObject } from '../text/json.js';
import { Problem } from '../text/problem.js';
import { exchange, isEventStream, type Position, problemWith, textsOf } from './http-exchange.js';
import { routingHeaders } from './http-headers.js';
import type { Link, Undelivered } from './link.js';
import type { RemoteServer } from './server.js';
import { cancelledBy, idKey, isModern, type Line, lineOf, type Message, readLine } from './wire.js';

const RETRY_MS = 1000;
const LEAST_RETRY_MS = 100;
/** Tries in a row to take up a stream, without a new event. */
const MAX_RETRIES = 5;
const FAREWELL_MS = 1000;
const GREETING = /^(?:initialize|notifications\/initialized)$/;

type Take = (item: string | Undelivered) => unknown;

/** Streamable HTTP, with sessions and resumable streams for the versions that have them. */
export class HttpLink implements Link {
  readonly received = new PassThrough({ objectMode: true, highWaterMark: 1 });
  /** Each open exchange, with the request that it carries. */
  private readonly open = new Map<AbortController, Message | undefined>();
  private session: Record<string, string> = {};
  private greeting: Line[] = [];
  /** Whatever follows a greeting needs its session. */
  private greeted: Promise<unknown> = Promise.resolve();

  constructor(private readonly server: RemoteServer) {}

  send(line: Line, inputSchema?: unknown): void {
    const [first] = line.messages as [Message];
    const cancelled = cancelledBy(first);
    for (const [control, asked] of cancelled === undefined ? [] : this.open) {
      if (asked?.id === undefined || idKey(asked.id) !== idKey(cancelled ?? '')) continue;
      control.abort();
      // In these versions, closing the stream is the cancellation.
      if (isModern(asked)) return;
    }
    const control = new AbortController();
    this.open.set(control, line.isBatch ? undefined : first);
    const sent = this.greeted
      .then(() => this.post(line, routingHeaders(first, inputSchema), control.signal, this.deliver))
      .finally(() => this.open.delete(control));
    if (!GREETING.test(first.method ?? '')) return;
    this.greeting = first.method === 'initialize' ? [line] : [...this.greeting.slice(0, 1), line];
    this.greeted = sent;
  }

  async close(): Promise<void> {
    for (const control of this.open.keys()) control.abort();
    this.received.destroy();
    if (!this.session['mcp-session-id']) return;
    await this.request('DELETE', {}, AbortSignal.timeout(FAREWELL_MS)).then(
      (response) => response.destroy(),
      () => undefined,
    );
  }

  private readonly deliver: Take = (item) => new Promise((resolve) => this.received.write(item, resolve));

  private request(method: string, own: object, signal: AbortSignal, body?: string): Promise<IncomingMessage> {
    const accept = method === 'GET' ? 'text/event-stream' : 'application/json, text/event-stream';
    const headers = { 'user-agent': 'devops-guard', ...this.server.headers, ...this.session, accept, ...own };
    return exchange(this.server.url, { method, headers, signal }, body);
  }

  /** It never throws. */
  private async post(line: Line, routing: object, signal: AbortSignal, take: Take, mayRenew = true): Promise<void> {
    const { messages, isBatch } = line;
    const [{ method }] = messages as [Message];
    const ids = messages.flatMap((message) => (message.method === undefined ? [] : (message.id ?? [])));
    let unanswered = ids.length;
    try {
      if (method === 'initialize') this.session = {};
      const { session } = this;
      const body = lineOf(
        messages.map(({ text }) => text),
        isBatch,
      );
      const response = await this.request('POST', { ...routing, 'content-type': 'application/json' }, signal, body);
      const { statusCode: status = 0, headers } = response;
      if (status === 404 && session['mcp-session-id'] && mayRenew && !GREETING.test(method ?? '')) {
        response.destroy();
        if (session === this.session) this.greeted = this.renew();
        await this.greeted;
        return await this.post(line, routing, signal, take, false);
      }
      if (method === 'initialize' && headers['mcp-session-id'])
        session['mcp-session-id'] = String(headers['mcp-session-id']);
      if (method === 'notifications/initialized' && status < 300) this.listen();
      if (unanswered === 0 || status === 401 || status === 403) response.destroy();
      else
        for await (const text of this.follow(response, signal)) {
          const { id, error, result } = parseObject(text) ?? {};
          if (status >= 300 && !(isObject(error) && typeof error.code === 'number')) break;
          if (method === 'initialize' && isObject(result) && /^[\w.-]+$/.test(String(result.protocolVersion)))
            session['mcp-protocol-version'] = String(result.protocolVersion);
          // An error that names no request can only be about this one.
          const isOurs = error && (status >= 300 || id === null) && !isBatch;
          unanswered -= readLine(text).messages.filter((one) => one.method === undefined && !one.flaw).length;
          await take(isOurs ? `{"jsonrpc":"2.0","id":${ids[0]},"error":${JSON.stringify(error)}}` : text);
          if (unanswered <= 0 && isEventStream(response) && !response.complete) break;
        }
      if (unanswered > 0) throw problemWith(status, this.server);
    } catch (error) {
      const cause = `the connection to ${this.server.url.host} failed (${codeOf(error)})`;
      const problem = error instanceof Problem ? error : new Problem(cause, 'check --url, and that the server runs');
      if (!signal.aborted && unanswered > 0) await take({ ids, problem });
    }
  }

  /** The server has forgotten the session, and a client on stdio knows of none. So we greet it again in its place. */
  private async renew(): Promise<void> {
    const control = new AbortController();
    this.open.set(control, undefined);
    for (const line of this.greeting) await this.post(line, {}, control.signal, () => undefined);
    this.open.delete(control);
  }

  /** A response's messages, and those of the streams that take it up again where it broke off. */
  private async *follow(first: IncomingMessage, signal: AbortSignal, isStanding = false): AsyncGenerator<string> {
    const position: Position = { retryMs: RETRY_MS };
    let response: IncomingMessage | undefined = first;
    for (let tries = 0; tries < MAX_RETRIES; tries++) {
      const before = position.lastId;
      try {
        if (response) yield* textsOf(response, position);
      } catch (error) {
        if (error instanceof Problem || (position.lastId === undefined && !isStanding)) throw error;
      }
      if (position.lastId === undefined && !isStanding) return;
      if (position.lastId !== before || (isStanding && response)) tries = 0;
      await setTimeout(Math.max(position.retryMs, LEAST_RETRY_MS), undefined, { signal });
      const from = position.lastId === undefined ? {} : { 'last-event-id': position.lastId };
      response = await this.request('GET', from, signal).catch(() => undefined);
      if (response && !isEventStream(response)) return void response.destroy();
    }
  }

  /** The stream for what the server says unasked. It need not offer one. */
  private listen(): void {
    const control = new AbortController();
    this.open.set(control, undefined);
    const listening = async (): Promise<void> => {
      const response = await this.request('GET', {}, control.signal);
      if (!isEventStream(response)) return void response.destroy();
      for await (const text of this.follow(response, control.signal, true)) await this.deliver(text);
    };
    listening()
      .catch(() => undefined)
      .finally(() => this.open.delete(control));
  }
}
