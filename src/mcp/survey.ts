import { packageVersion } from '../platform/places.js';
import { isObject, type JsonObject } from '../text/json.js';
import { Problem } from '../text/problem.js';
import { MAX_PAGES, MAX_TOOLS } from './limits.js';
import type { Address } from './server.js';
import { Upstream, type UpstreamOptions } from './upstream.js';
import { CODES, errorFor, META, type Message, messageFrom, resultFor } from './wire.js';

/** What a server tells a model before any call. All of it is other people's text. */
export interface Offer {
  instructions?: unknown;
  tools: unknown[];
}

function refused(what: string, { body }: Message): Problem {
  return new Problem(`the server refused to ${what} (error ${Number(body.code)})`, 'check how it is set up');
}

/** Every page of a server's tools. `params` go with each request. */
export async function listTools(upstream: Upstream, params: JsonObject): Promise<unknown[][]> {
  const pages: unknown[][] = [];
  let count = 0;
  let cursor: unknown;
  while (pages.length < MAX_PAGES && count <= MAX_TOOLS) {
    const answer = await upstream.ask('tools/list', { ...params, cursor });
    if (answer.value.error && answer.body.code === CODES.method) return pages;
    if (answer.value.error) throw refused('list its tools', answer);
    const page = [answer.body.tools ?? []].flat();
    pages.push(page);
    count += page.length;
    cursor = answer.body.nextCursor;
    if (!cursor && count <= MAX_TOOLS) return pages;
  }
  throw new Problem(`the server lists over ${MAX_TOOLS} tools or ${MAX_PAGES} pages`, 'switch some of its tools off');
}

async function greet(upstream: Upstream): Promise<{ greeting: JsonObject; params: JsonObject }> {
  const clientInfo = { name: 'devops', version: packageVersion() };
  const older = await upstream.ask('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });
  if (!older.value.error) {
    upstream.post(messageFrom('{"jsonrpc":"2.0","method":"notifications/initialized"}'));
    return { greeting: older.body, params: {} };
  }
  const _meta = {
    [`${META}protocolVersion`]: '2026-07-28',
    [`${META}clientInfo`]: clientInfo,
    [`${META}clientCapabilities`]: {},
  };
  const newer = await upstream.ask('server/discover', { _meta });
  if (newer.value.error) throw refused('be greeted', older);
  return { greeting: newer.body, params: { _meta } };
}

/** Starts or reaches a server of either era, asks what it offers, and leaves nothing running. It throws a Problem. */
export async function survey(address: Address, options?: UpstreamOptions): Promise<Offer> {
  const upstream = new Upstream(address, options);
  void upstream.run(({ messages }) => {
    for (const asked of messages.filter(({ method, id }) => method !== undefined && id !== undefined))
      upstream.post(
        messageFrom(asked.method === 'ping' ? resultFor(asked, {}) : errorFor(asked, CODES.method, 'Method not found')),
      );
  });
  try {
    const { greeting, params } = await greet(upstream);
    const hasTools = !isObject(greeting.capabilities) || greeting.capabilities.tools !== undefined;
    return { instructions: greeting.instructions, tools: hasTools ? (await listTools(upstream, params)).flat() : [] };
  } finally {
    await upstream.close();
  }
}
