import { canonicalJson } from '../crypto/canonical.js';
import { randomId, sha256Hex } from '../crypto/digest.js';
import type { Effect, ToolCall } from '../effects/effect.js';
import { commitAnswer } from '../guard/commit.js';
import { handle } from '../guard/handle.js';
import { stopReason } from '../guard/messages.js';
import type { Ruling } from '../guard/ruling.js';
import { noProjectRoot } from '../platform/project.js';
import { Recall } from '../state/recall.js';
import { label, visible, visibleJson } from '../text/display.js';
import { isObject, type JsonObject, mapStrings } from '../text/json.js';
import { tried } from '../text/outcome.js';
import { redact } from '../text/secrets.js';
import type { Client } from './client.js';
import { type Edits, edited, itemsOf, membersOf, type Node, nodeAt, sourceOf } from './json-tree.js';
import { isOurQuestion, keepBounded, type Questions } from './questions.js';
import type { Server } from './server.js';
import type { Opened, Sessions } from './sessions.js';
import { isModern, type Message, messageFrom, refusalOf } from './wire.js';

/** A longer call does not fit a client's form, and is never shown in part. `devops approve` shows it. */
const MAX_SHOWN_CHARS = 4000;

/** A call on its way to the server. */
export interface Admitted extends Opened {
  message: Message;
  call: ToolCall;
  effects?: readonly Effect[];
}

/** Or else our own answer to it. */
export type Admission = Admitted | string;

export interface Asked extends Admitted {
  ruling: Ruling;
}

/** A number that would be rounded stays its digits, so that a yes to one is no yes to its neighbour. */
function exactValue(message: Message, node: Node): unknown {
  if (node.type === 'array') return itemsOf(node).map((item) => exactValue(message, item));
  if (node.type === 'object')
    return Object.fromEntries(membersOf(node).map(([key, value]) => [key.value, exactValue(message, value)]));
  return node.type === 'number' && Math.abs(node.value) > Number.MAX_SAFE_INTEGER
    ? sourceOf(message, node)
    : node.value;
}

function subjectOf({ method, body }: Message, state?: unknown): string {
  return sha256Hex(canonicalJson([method, body.name, body.arguments, body.uri, state]));
}

/** Puts calls to the one decision, and its questions to the person. */
export class Gate {
  /** Calls that have passed, and that the server has asked the client to repeat with more input. */
  private readonly unfinished = new Map<string, Admitted>();

  constructor(
    private readonly server: Server,
    private readonly cwd: string,
    private readonly client: Client,
    private readonly sessions: Sessions,
    private readonly questions: Questions<Asked>,
  ) {}

  admit(given: Message, cancelled: () => AbortSignal): Admission | Promise<Admission> {
    const { requestState, inputResponses } = given.body;
    if (isOurQuestion(requestState)) return this.resume(given, cancelled);
    const key = (requestState ?? inputResponses) === undefined ? '' : subjectOf(given, requestState);
    const earlier = this.unfinished.get(key);
    this.unfinished.delete(key);
    return earlier ? this.confirm({ ...earlier, message: given }) : this.decide(given, cancelled);
  }

  expectRepeat(admitted: Admitted, requestState: unknown): void {
    keepBounded(this.unfinished, subjectOf(admitted.message, requestState), admitted);
  }

  private decide(message: Message, cancelled: () => AbortSignal): Admission | Promise<Admission> {
    const { method, body, tree } = message;
    const isTool = method === 'tools/call';
    const name = isTool ? `mcp__${this.server.name}__${body.name}` : 'ReadMcpResourceTool';
    const rounded = isTool
      ? isObject(body.arguments)
        ? body.arguments
        : {}
      : { server: this.server.name, uri: body.uri };
    const written = isTool && nodeAt(tree, 'params', 'arguments');
    const input = written && written.type === 'object' ? (exactValue(message, written) as JsonObject) : rounded;
    const { context, pass } = this.sessions.forCall({ name, input: rounded });
    if (pass) return { message, context, pass, call: { ...pass.call, input: rounded } };

    const words = 'url' in this.server ? [] : [this.server.command, ...this.server.args];
    const call = { name, input, cwd: this.cwd, id: `mcp-${randomId()}`, server: { words, cwd: this.cwd } };
    const canAsk = this.client.canAsk && message.text.length <= MAX_SHOWN_CHARS;
    const ruling = handle({ kind: 'call', call, canAsk }, context);
    const asked = { message, context, call, effects: ruling.effects, ruling };
    if (ruling.verdict !== 'ask') return ruling.verdict === 'pass' ? asked : refusalOf(message, ruling.reason);
    const text = `${visible(ruling.reason)}\n\nThe call: ${label(name)} ${visibleJson(JSON.stringify(mapStrings(input, redact)))}`;
    if (isModern(message)) return this.questions.pose(message, text, asked);
    return this.questions.ask(text, cancelled()).then((isYes) => this.answered(asked, isYes));
  }

  /** The server gets the call that the person was shown, without our question and its answer. */
  private resume(repeat: Message, cancelled: () => AbortSignal): Admission | Promise<Admission> {
    const answer = this.questions.answerIn(repeat.body);
    if (answer && subjectOf(answer.subject.message) === subjectOf(repeat)) {
      const { message } = answer.subject;
      const renewed = [['id'], ['params', '_meta']].flatMap((path): [Node, string][] => {
        const [old, now] = [nodeAt(message.tree, ...path), nodeAt(repeat.tree, ...path)];
        return old && now ? [[old, sourceOf(repeat, now)]] : [];
      });
      return this.answered(
        { ...answer.subject, message: messageFrom(edited(message, new Map(renewed))) },
        answer.isYes,
      );
    }
    const ours = ['requestState', 'inputResponses'].flatMap((key) => nodeAt(repeat.tree, 'params', key) ?? []);
    const edits: Edits = new Map(ours.map((node) => [node, undefined]));
    return this.decide(messageFrom(edited(repeat, edits)), cancelled);
  }

  private answered(asked: Asked, isYes: boolean): Admission {
    const { message, context, call, ruling } = asked;
    const admission = isYes ? this.confirm(asked, ruling) : undefined;
    if (typeof admission === 'object') commitAnswer(admission.context, call);
    else tried(() => new Recall(context.session).takeQuestion(call.id ?? ''));
    const { decision, claim = '' } = ruling;
    return (
      admission ??
      refusalOf(
        message,
        'scopes' in decision
          ? stopReason(decision, { claim, flags: [], hasNoProject: context.store.root === noProjectRoot() })
          : ruling.reason,
      )
    );
  }

  /** A yes is to the call as it stood. While it waited, a finding, an owner's stop or a new script may have come. */
  private confirm(admitted: Admitted, asked?: Ruling): Admission {
    const context = this.sessions.current();
    const findings = (opened: Opened['context']): string =>
      opened.session.marks
        .openFlags()
        .map(({ id }) => id)
        .join();
    if (!asked && !context.fault && findings(context) === findings(admitted.context)) return { ...admitted, context };
    const { verdict, claim, reason } = handle(
      { kind: 'call', call: admitted.call, canAsk: asked !== undefined },
      context,
    );
    const stands = verdict === 'pass' || (verdict === 'ask' && claim === asked?.claim);
    return stands ? { ...admitted, context } : refusalOf(admitted.message, reason);
  }
}
