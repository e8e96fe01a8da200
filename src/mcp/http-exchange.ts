import { type IncomingMessage, request as plain, type RequestOptions } from 'node:http';
import { request as secure } from 'node:https';
import { createParser } from 'eventsource-parser';
import { label } from '../text/display.js';
import { Problem } from '../text/problem.js';
import { MAX_MESSAGE_BYTES, MESSAGE_LIMIT } from './limits.js';
import type { RemoteServer } from './server.js';

const MAX_REDIRECTS = 3;

/** Where a stream of events has got to, for taking it up again. */
export interface Position {
  lastId?: string;
  retryMs: number;
}

/** Not `fetch`, which gives up on a stream after five quiet minutes. Headers never follow a redirect to another origin. */
export async function exchange(url: URL, options: RequestOptions, body?: string, hops = 0): Promise<IncomingMessage> {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    (url.protocol === 'https:' ? secure : plain)(url, options, resolve).on('error', reject).end(body);
  });
  const { statusCode, headers } = response;
  const next = (statusCode === 307 || statusCode === 308) && URL.parse(headers.location ?? '', url.href);
  if (!next || next.origin !== url.origin || hops === MAX_REDIRECTS) return response;
  response.destroy();
  return exchange(next, options, body, hops + 1);
}

export function isEventStream({ headers }: IncomingMessage): boolean {
  return /^text\/event-stream/i.test(headers['content-type'] ?? '');
}

/** The text of each message in a response: its events, or else its whole body. */
export async function* textsOf(response: IncomingMessage, position: Position): AsyncGenerator<string> {
  const ready: string[] = [];
  let [body, size] = ['', 0];
  const parser = createParser({
    onRetry: (retryMs) => Object.assign(position, { retryMs }),
    onComment: (comment) => {
      size -= comment.length;
    },
    onEvent({ id, event = 'message', data }) {
      size = 0;
      position.lastId = id ?? position.lastId;
      if (event === 'message' && data.trim()) ready.push(data);
    },
  });
  for await (const chunk of response.setEncoding('utf8')) {
    size += Buffer.byteLength(chunk);
    if (size > MAX_MESSAGE_BYTES)
      throw new Problem(`the server sent a message of over ${MESSAGE_LIMIT}`, 'ask it for less');
    if (isEventStream(response)) parser.feed(chunk);
    else body += chunk;
    yield* ready.splice(0);
  }
  if (body.trim()) yield body.trim();
}

function keyAdvice({ headers, variables = [] }: RemoteServer): string {
  if (variables.length > 0)
    return `put a valid key in ${variables.map(label).join(' or ')}, in the server's entry in your client`;
  const names = Object.keys(headers).map(label);
  return names.length > 0
    ? `check the key in the header ${names.join(' or ')}`
    : 'give it a valid key with --bearer-env or --header-env';
}

/** It quotes nothing of the response, since a model may read it. */
export function problemWith(status: number, server: RemoteServer): Problem {
  const fixes: [boolean, string][] = [
    [status < 300, 'try again, and check that --url names its MCP endpoint'],
    [status < 400, 'give --url the address that it redirects to'],
    [
      status === 401 || status === 403,
      `${keyAdvice(server)}. The proxy cannot log in with OAuth: connect to such a server directly, where hooks alone cover it`,
    ],
    [status === 404 || status === 405, 'check --url. The proxy speaks Streamable HTTP, not the older SSE transport'],
  ];
  return new Problem(
    `the server gave no answer, with HTTP status ${status}`,
    fixes.find(([applies]) => applies)?.[1] ?? 'try again later',
  );
}
