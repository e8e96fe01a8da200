import { DEFAULT_ROOM } from '../guard/inspect-output.js';
import { isObject } from '../text/json.js';
import { isModern, META, type Message, metaOf } from './wire.js';

/** By the name that a client gives itself: the agent whose hooks it runs, and the size past which it would cut an envelope. */
const KNOWN: readonly { name: RegExp; agent: string; variable?: string; room?: number }[] = [
  { name: /^claude-code/i, agent: 'claude-code', variable: 'CLAUDE_CODE_SESSION_ID', room: 45_000 },
  { name: /copilot/i, agent: 'copilot', variable: 'COPILOT_AGENT_SESSION_ID' },
  { name: /^opencode/i, agent: 'opencode', room: 45_000 },
  { name: /^codex/i, agent: 'codex' },
  { name: /^gemini/i, agent: 'gemini' },
  { name: /^qwen/i, agent: 'qwen-code' },
  { name: /^cursor/i, agent: 'cursor' },
  { name: /^windsurf/i, agent: 'windsurf' },
  { name: /^cline/i, agent: 'cline' },
];

/** What the client has said of itself, in its greeting or in its latest request. */
export class Client {
  name = 'unnamed';
  agent: string | undefined;
  room: number = DEFAULT_ROOM.limit;
  /** It can put a form to the person. */
  canAsk = false;
  isModern = false;
  /** It may be stale or made up, so it only ever says where a level is kept. */
  namedSession: string | undefined;
  /** Named with the latest request, rather than when we were started. */
  isSessionCurrent = false;

  learn(request: Message): void {
    const meta = metaOf(request);
    this.isModern = isModern(request);
    if (request.method === 'initialize') this.meet(request.body.clientInfo, request.body.capabilities);
    else if (this.isModern) this.meet(meta[`${META}clientInfo`], meta[`${META}clientCapabilities`]);
    if (typeof meta.sessionId !== 'string' || !meta.sessionId) return;
    [this.namedSession, this.isSessionCurrent] = [meta.sessionId.slice(0, 200), true];
  }

  private meet(info: unknown, capabilities: unknown): void {
    if (isObject(info) && typeof info.name === 'string') this.name = info.name.slice(0, 100);
    const known = KNOWN.find(({ name }) => name.test(this.name));
    const elicitation = isObject(capabilities) && capabilities.elicitation;
    this.canAsk = isObject(elicitation) && ('form' in elicitation || !('url' in elicitation));
    [this.agent, this.room] = [known?.agent, known?.room ?? DEFAULT_ROOM.limit];
    // One agent can be started from another's shell, and inherit its variable.
    if (!this.isSessionCurrent)
      this.namedSession = (known ? [known] : KNOWN)
        .map(({ variable }) => variable && process.env[variable])
        .find(Boolean);
  }
}
