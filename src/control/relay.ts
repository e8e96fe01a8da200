import { once } from 'node:events';
import type { Server } from 'node:http';
import { createAdaptorServer } from '@hono/node-server';
import { getConnInfo } from '@hono/node-server/conninfo';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { RateLimiterMemory, type RateLimiterRes } from 'rate-limiter-flexible';
import type { GenericSchema } from 'valibot';
import { sha256Hex } from '../crypto/digest.js';
import { sameMac } from '../crypto/mac.js';
import { codeOf } from '../platform/read.js';
import type { SignedCommand } from '../state/commands.js';
import { isDeeperThan, type JsonObject, parseObject } from '../text/json.js';
import type { Mailbox, Posted } from './mailbox.js';
import { ACK, COMMAND, MAX_BODY_DEPTH, MAX_COMMAND_BYTES, MAX_REPORT_BYTES, misfit, NAME, REPORT } from './wire.js';

const MAX_CONNECTIONS = 4096;
const REQUEST_MS = 30_000;

export interface RelayOptions {
  host: string;
  port: number;
  /** Requests a minute from one workstation. */
  rate: number;
  onError(error: Error): void;
}

function refuse(status: ContentfulStatusCode, message: string): never {
  throw new HTTPException(status, { message });
}

/** Whose budget a request with the token draws on. A request that names nobody draws on its address's. */
function askerOf({ req }: Context, mailbox: Mailbox): string {
  const [, , route, name] = req.path.split('/');
  if (route === 'commands' && name === undefined && req.method === 'POST') return 'sender';
  const persona = route === 'reports' ? name : name ? mailbox.find(name)?.command.persona_id : req.query('persona_id');
  return persona && NAME.test(persona) ? `${name ? req.method : 'poll'} ${persona}` : 'other';
}

/**
 * Each workstation's polls are counted apart from all else, so that no flood keeps a stop out. The address still counts:
 * anyone with the token can name any persona.
 */
function admit(mailbox: Mailbox, rate: number): MiddlewareHandler {
  const limiter = new RateLimiterMemory({ points: rate, duration: 60 });
  return async (c, next) => {
    const [, given = ''] = /^Bearer +(\S+)$/i.exec(c.req.header('authorization') ?? '') ?? [];
    const isKnown = sameMac(sha256Hex(mailbox.token), sha256Hex(given));
    const group = isKnown ? askerOf(c, mailbox) : 'stranger';
    await limiter.consume(`${group} ${getConnInfo(c).remote.address}`).catch(({ msBeforeNext }: RateLimiterRes) => {
      c.header('retry-after', String(Math.ceil(msBeforeNext / 1000)));
      refuse(429, `more than ${rate} requests in a minute`);
    });
    if (isKnown) return next();
    c.header('www-authenticate', 'Bearer');
    refuse(401, 'the bearer token is missing or wrong');
  };
}

function upTo(maxSize: number): MiddlewareHandler {
  return bodyLimit({ maxSize, onError: () => refuse(413, `the body is larger than ${maxSize} bytes`) });
}

async function bodyOf(c: Context, schema: GenericSchema, maxSize: number): Promise<JsonObject> {
  const body = parseObject(await c.req.text()) ?? refuse(400, 'the body is not a JSON object');
  if (isDeeperThan(body, MAX_BODY_DEPTH)) refuse(400, `the body is nested more than ${MAX_BODY_DEPTH} levels deep`);
  // Written out again, a number such as 1e20 grows, and replies must stay within what a workstation reads.
  if (Buffer.byteLength(JSON.stringify(body)) > maxSize) refuse(413, `the body is larger than ${maxSize} bytes`);
  const fault = misfit(schema, body);
  return fault ? refuse(400, fault) : body;
}

function routes(mailbox: Mailbox, { rate, onError }: RelayOptions): Hono {
  const posted = (id: string): Posted => mailbox.find(id) ?? refuse(404, 'there is no such command');
  return new Hono()
    .use(admit(mailbox, rate))
    .get('/workstation/commands', (c) => c.json({ commands: mailbox.waiting(c.req.query('persona_id')) }))
    .post('/workstation/commands', upTo(MAX_COMMAND_BYTES), async (c) => {
      const command = (await bodyOf(c, COMMAND, MAX_COMMAND_BYTES)) as unknown as SignedCommand;
      if (mailbox.find(command.id)) refuse(409, 'a command has this id already');
      return mailbox.post(command) ? c.json({ id: command.id }, 201) : refuse(507, 'too many commands are waiting');
    })
    .get('/workstation/commands/:id', (c) => {
      const { command, ack = null } = posted(c.req.param('id'));
      return c.json({ command, ack });
    })
    .post('/workstation/commands/:id/ack', upTo(MAX_COMMAND_BYTES), async (c) => {
      const ack = await bodyOf(c, ACK, MAX_COMMAND_BYTES);
      mailbox.acknowledge(posted(c.req.param('id')), ack);
      return c.json({});
    })
    .get('/workstation/reports/:persona', (c) => c.json({ report: mailbox.report(c.req.param('persona')) ?? null }))
    .post('/workstation/reports/:persona', upTo(MAX_REPORT_BYTES), async (c) => {
      const persona = c.req.param('persona');
      if (!NAME.test(persona)) refuse(400, 'that is not a persona');
      const report = await bodyOf(c, REPORT, MAX_REPORT_BYTES);
      return mailbox.saveReport(persona, report) ? c.json({}) : refuse(507, 'too many workstations report here');
    })
    .notFound(() => refuse(404, 'there is no such route'))
    .onError((error, c) => {
      if (error instanceof HTTPException) return c.json({ error: error.message }, error.status);
      if (codeOf(error) === 'ECONNRESET') return c.json({ error: 'the body was cut off' }, 400);
      onError(error);
      return c.json({ error: 'the relay failed' }, 500);
    });
}

/** The relay checks no signature: it holds no key, and nobody relies on it to. */
export async function startRelay(mailbox: Mailbox, options: RelayOptions): Promise<Server> {
  const server = createAdaptorServer({
    fetch: routes(mailbox, options).fetch,
    serverOptions: { requestTimeout: REQUEST_MS, headersTimeout: REQUEST_MS, connectionsCheckingInterval: 1000 },
  }) as Server;
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(options.port, options.host), 'listening');
  return server;
}
