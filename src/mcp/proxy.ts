import type { Writable } from 'node:stream';
import { failureReason } from '../guard/messages.js';
import { noteFailure } from '../state/failures.js';
import { userFolder } from '../state/store.js';
import { visibleLine } from '../text/display.js';
import { explainError, Problem } from '../text/problem.js';
import { Catalog } from './catalog.js';
import { Client } from './client.js';
import { type Admission, type Admitted, type Asked, Gate } from './gate.js';
import { Inbound } from './inbound.js';
import { MAX_WAITING } from './limits.js';
import { isGated, Outbound } from './outbound.js';
import type { Place } from './place.js';
import { isOurQuestion, Questions } from './questions.js';
import { Replies, type Reply } from './replies.js';
import type { Server } from './server.js';
import { Sessions } from './sessions.js';
import { Upstream } from './upstream.js';
import { CODES, cancelledBy, errorFor, idKey, type Line, lineOf, type Message, readLine, refusalOf } from './wire.js';

const TOOLS_CHANGED = 'notifications/tools/list_changed';

export interface ProxyOptions {
  server: Server;
  place: Place;
  timeoutSeconds?: number;
  /** Settles once the client can take more. */
  toClient(line: string): Promise<void>;
  log: Writable;
}

/** One client and one server. Every line is read here, and none is passed on but as it was read. */
export class McpProxy {
  readonly upstream: Upstream;
  readonly replies: Replies;
  private readonly client = new Client();
  private readonly catalog: Catalog;
  private readonly questions: Questions<Asked>;
  private readonly inbound: Inbound;
  private readonly outbound: Outbound;
  /** The server's requests that the client has yet to answer. */
  private readonly askedByServer = new Set<string>();

  constructor(private readonly options: ProxyOptions) {
    const { server, place, timeoutSeconds, toClient, log } = options;
    const { client } = this;
    const tell = (line: string): void => void log.write(`${line}\n`);
    const sessions = new Sessions(server.name, place, client);
    this.catalog = new Catalog(server, place, client, tell);
    this.questions = new Questions(toClient);
    this.replies = new Replies(toClient);
    const gate = new Gate(server, place.cwd, client, sessions, this.questions);
    this.inbound = new Inbound({ server: server.name, place, client, catalog: this.catalog, sessions, gate, tell });
    this.upstream = new Upstream(server, { timeoutSeconds, log, isWaiting: () => this.askedByServer.size > 0 });
    this.outbound = new Outbound(this.upstream, this.catalog, gate);
  }

  /** Relays until the server is lost, and gives the cause. */
  run(): Promise<Problem> {
    return this.upstream.run((line) => this.fromServer(line));
  }

  /** Has the client list the tools again, if a person has accepted any. Newer clients keep no such list. */
  announceAccepted(): void {
    if (this.catalog.release() && !this.client.isModern)
      void this.options.toClient(JSON.stringify({ jsonrpc: '2.0', method: TOOLS_CHANGED }));
  }

  fromClient(text: string): void {
    const { messages, isBatch } = readLine(text);
    const replies = this.replies.open(messages, isBatch);
    const steps = messages.map((message, at) => this.route(message, replies[at]));
    const send = (passing: (Message | undefined)[]): void => {
      const line = { messages: passing.filter((message) => message !== undefined), isBatch };
      this.upstream.send(line, this.catalog.find(String(line.messages[0]?.body.name))?.definition.inputSchema);
    };
    // Only a call that waits for a list or for the person lets later lines overtake it.
    if (steps.some((step) => step instanceof Promise)) void Promise.all(steps).then(send);
    else send(steps as (Message | undefined)[]);
  }

  /** Gives what goes on to the server. */
  private route(message: Message, reply: Reply | undefined): Message | undefined | Promise<Message | undefined> {
    const { method, id, flaw, value } = message;
    if (reply && (flaw || reply.refusal)) {
      const code = flaw === 'is not JSON' ? CODES.parse : CODES.request;
      return void reply.send(errorFor(message, code, `devops refused a message that ${flaw ?? reply.refusal}.`));
    }
    if (flaw) return undefined;
    if (method === undefined) {
      if (isOurQuestion(value.id)) return void this.questions.hear(message);
      this.askedByServer.delete(idKey(id ?? 'null'));
      return message;
    }
    if (!reply) {
      const cancelled = cancelledBy(message);
      if (cancelled !== undefined && this.replies.cancel(cancelled)) this.upstream.forget(cancelled);
      // A server might run a call that has no id, and we could not say no to it.
      return isGated(message) ? undefined : message;
    }
    this.client.learn(message);
    if (!isGated(message)) return this.expect(message, reply);
    const settle = (admission: Admission): Message | undefined =>
      typeof admission === 'string' || reply.isDone()
        ? void reply.send(String(admission))
        : this.expect(admission.message, reply, admission);
    const fail = (error: unknown): undefined => {
      noteFailure(userFolder, explainError(error));
      reply.send(refusalOf(message, failureReason(error)));
    };
    try {
      const admission = this.outbound.admit(message, reply.cancelled);
      return admission instanceof Promise ? admission.then(settle, fail) : settle(admission);
    } catch (error) {
      return fail(error);
    }
  }

  private expect(asked: Message, reply: Reply, admitted?: Admitted): Message {
    this.upstream.expect(asked, async (answer) => {
      if (answer instanceof Problem)
        return reply.send(errorFor(asked, CODES.internal, `devops: ${visibleLine(explainError(answer))}`));
      const failed = (error: unknown): string =>
        refusalOf(asked, `devops withheld the answer: ${visibleLine(explainError(error))}`);
      return reply.send(await this.inbound.guard(answer, asked, admitted).catch(failed));
    });
    return asked;
  }

  private async fromServer({ messages, isBatch }: Line): Promise<void> {
    const texts: string[] = [];
    for (const message of messages) {
      const { method, id } = message;
      if (method === TOOLS_CHANGED) this.catalog.isStale = true;
      if (method !== undefined && id !== undefined) this.askedByServer.add(idKey(id));
      this.askedByServer.delete(idKey(cancelledBy(message) ?? 'null'));
      if (this.askedByServer.size > MAX_WAITING)
        throw new Problem(`the server has over ${MAX_WAITING} questions open`, 'tell its makers');
      try {
        texts.push(await this.inbound.guard(message));
      } catch (error) {
        this.options.log.write(`devops: dropped a message from the server: ${visibleLine(explainError(error))}\n`);
        if (method !== undefined && id !== undefined)
          this.fromClient(errorFor(message, CODES.internal, 'devops could not check this request.'));
      }
    }
    if (texts.length > 0) await this.options.toClient(lineOf(texts, isBatch));
  }
}
