import type { Writable } from 'node:stream';
import { randomHex } from '../crypto/digest.js';
import { visibleLine } from '../text/display.js';
import { Problem } from '../text/problem.js';
import { redactedStart } from '../text/secrets.js';
import { HttpLink } from './http.js';
import { edited, type Node, nodeAt } from './json-tree.js';
import { LONG_WAIT_SECONDS, MAX_JUNK_LINES, SHORT_WAIT_SECONDS } from './limits.js';
import type { Link } from './link.js';
import type { Address } from './server.js';
import { startServer } from './stdio.js';
import { cancellation, idKey, type Line, type Message, messageFrom, metaOf, readLine, request } from './wire.js';

const QUICK = /^(?:initialize|server\/discover|ping)$|\/list$/;
/** These stay open for as long as there may be news. */
const ENDLESS = /^(?:subscriptions\/listen|events\/stream|tasks\/result)$/;
const SHOWN_JUNK_LINES = 20;
const SHOWN_JUNK_CHARS = 200;

export interface UpstreamOptions {
  /** For every request, in place of the two usual limits. */
  timeoutSeconds?: number;
  /** For the server's stderr, and our remarks on its junk. */
  log?: Writable;
  /** Whether the server is waiting for an answer itself, and so is not late. */
  isWaiting?(): boolean;
}

type OnAnswer = (answer: Message | Problem) => unknown;

interface Waiting {
  asked: Message;
  onAnswer: OnAnswer;
  timer?: NodeJS.Timeout;
}

/** A server, and the requests that it has yet to answer. Each gets exactly one answer, or a Problem. */
export class Upstream {
  private readonly link: Link;
  private readonly waiting = new Map<string, Waiting>();
  private junk = { inRow: 0, shown: 0 };
  private lost: Problem | undefined;

  constructor(
    address: Address,
    private readonly options: UpstreamOptions = {},
  ) {
    this.link = 'url' in address ? new HttpLink(address) : startServer(address, options.log);
  }

  send(line: Line, inputSchema?: unknown): void {
    if (line.messages.length > 0 && !this.lost) this.link.send(line, inputSchema);
  }

  post(message: Message): void {
    this.send({ messages: [message], isBatch: false });
  }

  /** Call before sending a request. */
  expect(asked: Message, onAnswer: OnAnswer): void {
    if (this.lost) return void onAnswer(this.lost);
    const { id = '', method = '' } = asked;
    const seconds = this.options.timeoutSeconds ?? (QUICK.test(method) ? SHORT_WAIT_SECONDS : LONG_WAIT_SECONDS);
    const giveUp = (): void => {
      if (this.options.isWaiting?.()) return void timer?.refresh();
      this.forget(id);
      if (method !== 'initialize') this.post(cancellation(id));
      onAnswer(new Problem(`the server did not answer within ${seconds} seconds`, 'restart it, or raise --timeout'));
    };
    const timer = ENDLESS.test(method) ? undefined : setTimeout(giveUp, seconds * 1000);
    this.waiting.set(idKey(id), { asked, onAnswer, timer });
  }

  forget(id: string): Waiting | undefined {
    const waiting = this.waiting.get(idKey(id));
    clearTimeout(waiting?.timer);
    this.waiting.delete(idKey(id));
    return waiting;
  }

  /** A request of our own, under an id that no client has. */
  ask(method: string, params: object): Promise<Message> {
    const asked = request(`devops-${randomHex(8)}`, method, params);
    return new Promise((resolve, reject) => {
      this.expect(asked, (answer) => (answer instanceof Problem ? reject(answer) : resolve(answer)));
      this.post(asked);
    });
  }

  /** Reads until the server is lost, and gives the cause. `onUnasked` gets all but answers to requests, in order. */
  async run(onUnasked: (line: Line) => unknown): Promise<Problem> {
    let lost = new Problem('the connection to the server was closed', 'reconnect');
    try {
      for await (const item of this.link.received) {
        if (typeof item === 'string') await this.take(item, onUnasked);
        else for (const id of item.ids) await this.forget(id)?.onAnswer(item.problem);
      }
    } catch (error) {
      if (error instanceof Problem) lost = error;
    }
    this.lost = lost;
    for (const id of [...this.waiting.keys()]) await this.forget(id)?.onAnswer(lost);
    return lost;
  }

  close(): Promise<void> {
    return this.link.close();
  }

  private async take(text: string, onUnasked: (line: Line) => unknown): Promise<void> {
    const { messages, isBatch } = readLine(text);
    const unasked: Message[] = [];
    for (const message of messages) {
      const { method, id, flaw, value } = message;
      const waiting = method === undefined && id !== undefined ? this.answeredBy(id) : undefined;
      if (waiting && flaw) await waiting.onAnswer(new Problem(`the server's answer ${flaw}`, 'tell its makers'));
      else if (waiting) await waiting.onAnswer(withId(message, waiting.asked.id));
      else if (!flaw && (method !== undefined || (value.error && (id ?? 'null') === 'null'))) unasked.push(message);
      else {
        this.noteJunk(text, flaw ?? 'answers no open request');
        continue;
      }
      this.junk.inRow = 0;
      if (method === 'notifications/progress') this.noteProgress(message);
    }
    if (unasked.length > 0) await onUnasked({ messages: unasked, isBatch });
  }

  /** Some servers round a large id or put it in quotes, and some clients would take that for the answer. */
  private answeredBy(id: string): Waiting | undefined {
    const loosely = (written: string): string =>
      `${JSON.parse(written, (_, part) => (typeof part === 'object' ? written : part))}`;
    return this.forget(id) ?? this.forget([...this.waiting.keys()].find((key) => loosely(key) === loosely(id)) ?? id);
  }

  private noteProgress({ body }: Message): void {
    for (const { asked, timer } of this.waiting.values())
      if (body.progressToken !== undefined && metaOf(asked).progressToken === body.progressToken) timer?.refresh();
  }

  private noteJunk(text: string, flaw: string): void {
    if (++this.junk.inRow > MAX_JUNK_LINES)
      throw new Problem(
        `the server printed over ${MAX_JUNK_LINES} lines of junk in a row`,
        'check that it is an MCP server, and logs to stderr',
      );
    if (++this.junk.shown > SHOWN_JUNK_LINES) return;
    const start = visibleLine(redactedStart(text, SHOWN_JUNK_CHARS));
    this.options.log?.write(`devops: dropped a line from the server that ${flaw}: ${start}\n`);
  }
}

function withId(answer: Message, id: string | undefined): Message {
  return answer.id === id ? answer : messageFrom(edited(answer, new Map([[nodeAt(answer.tree, 'id') as Node, id]])));
}
