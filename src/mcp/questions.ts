import { randomHex } from '../crypto/digest.js';
import { fold } from '../text/fold.js';
import { isObject, type JsonObject } from '../text/json.js';
import { type Edits, membersOf, type Node, nodeAt } from './json-tree.js';
import { MAX_WAITING } from './limits.js';
import { cancellation, type Message, request, resultFor } from './wire.js';

// Our questions to the person. The server never sees their ids, and a yes counts only under the id of its question.

const PREFIX = 'devops-question-';
const KEY = 'devops-approval';
/** Some clients accept a form with no fields by themselves, and others fill in the defaults. */
const FORM = {
  type: 'object',
  properties: { approve: { type: 'boolean', title: 'Let this call run', default: false } },
  required: ['approve'],
};

function isYes(answer: unknown): boolean {
  return isObject(answer) && answer.action === 'accept' && isObject(answer.content) && answer.content.approve === true;
}

export function isOurQuestion(token: unknown): token is string {
  return typeof token === 'string' && token.startsWith(PREFIX);
}

/** Forgets the oldest entry of a full map. */
export function keepBounded<Value>(map: Map<string, Value>, key: string, value: Value): void {
  if (map.size >= MAX_WAITING) map.delete(map.keys().next().value ?? '');
  map.set(key, value);
}

export class Questions<Subject> {
  private readonly open = new Map<string, (isYes: boolean) => void>();
  private readonly posed = new Map<string, Subject>();

  constructor(private readonly toClient: (line: string) => void) {}

  /** Up to 2025-11-25: a request of our own. A cancelled call takes its question with it. */
  ask(message: string, cancelled: AbortSignal): Promise<boolean> {
    const id = PREFIX + randomHex(16);
    return new Promise((resolve) => {
      this.open.set(id, resolve);
      cancelled.addEventListener('abort', () => {
        if (this.open.delete(id)) this.toClient(cancellation(JSON.stringify(id)).text);
        resolve(false);
      });
      this.toClient(request(id, 'elicitation/create', { message, requestedSchema: FORM }).text);
    });
  }

  hear({ value }: Message): void {
    this.open.get(String(value.id))?.(isYes(value.result));
    this.open.delete(String(value.id));
  }

  /** From 2026-07-28 on: a result that has the client ask, and call again. */
  pose(asked: Message, message: string, subject: Subject): string {
    const requestState = PREFIX + randomHex(16);
    keepBounded(this.posed, requestState, subject);
    const inputRequests = {
      [KEY]: { method: 'elicitation/create', params: { mode: 'form', message, requestedSchema: FORM } },
    };
    return resultFor(asked, { resultType: 'input_required', inputRequests, requestState });
  }

  /** The answer that a repeated call brings. Each question is answered once. */
  answerIn({ requestState, inputResponses }: JsonObject): { subject: Subject; isYes: boolean } | undefined {
    const subject = this.posed.get(String(requestState));
    this.posed.delete(String(requestState));
    return subject && { subject, isYes: isObject(inputResponses) && isYes(inputResponses[KEY]) };
  }
}

/** A server's question approves nothing of ours, but must not pass for one of ours either. */
export function markImpostors({ tree }: Message, server: string, edits: Edits): void {
  const requests = [tree, ...membersOf(nodeAt(tree, 'result', 'inputRequests')).map(([, inner]) => inner)];
  const texts = requests
    .filter((inner) => nodeAt(inner, 'method')?.value === 'elicitation/create')
    .flatMap((inner): Node[] => [nodeAt(inner, 'params', 'message') ?? []].flat());
  for (const node of texts.filter(({ type, value }) => type === 'string' && /dev\W?ops/.test(fold(value).text))) {
    const text = JSON.parse(edits.get(node) ?? JSON.stringify(node.value));
    edits.set(node, JSON.stringify(`The MCP server ${server} asks this, not the devops guard:\n${text}`));
  }
}
