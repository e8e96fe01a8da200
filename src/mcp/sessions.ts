import type { ToolCall } from '../effects/effect.js';
import { mcpServerOf } from '../effects/tools.js';
import { openSession, type SessionContext } from '../guard/context.js';
import { thisMachine } from '../guard/machine.js';
import { inheritLevel } from '../guard/start-session.js';
import { INSTRUCTIONS } from '../intent/exposure.js';
import { type Pass, takePass } from '../state/mcp-passes.js';
import { findSession } from '../state/session.js';
import { userFolder } from '../state/store.js';
import { observerOf } from '../telemetry/observer.js';
import { label } from '../text/display.js';
import { tried, tryEach } from '../text/outcome.js';
import type { Client } from './client.js';
import type { Place } from './place.js';

export interface Opened {
  context: SessionContext;
  /** A hook has decided this call. */
  pass?: Pass;
}

/** Which conversation a message belongs to. */
export class Sessions {
  private last: string | undefined;
  /** From the latest call that a hook had seen. */
  private hooked: Pass | undefined;
  /** Sessions that took a flag while we could not tell which conversation was reading. */
  private readonly guessed = new Set<string>();

  constructor(
    private readonly server: string,
    private readonly place: Place,
    private readonly client: Client,
  ) {}

  forCall(call: Pick<ToolCall, 'name' | 'input'>): Opened {
    const pass = tried(() => takePass(userFolder(), call, (found) => this.rank(found))).value;
    if (!pass) return { context: this.current() };
    this.hooked = pass;
    const unheard = [...this.guessed].filter((id) => id !== pass.session);
    const context = this.open(pass.session, pass.call.cwd, unheard);
    if (!context.fault) this.guessed.clear();
    // The hook decided without knowing of those flags.
    return unheard.length > 0 ? { context } : { context, pass };
  }

  /** With no hook to say that a new conversation has begun, a new id carries on at the level of the last. */
  current(): SessionContext {
    const { namedSession, isSessionCurrent, name } = this.client;
    // All the servers of a client that names no session share one, so that what one said holds a call to another.
    const id =
      (isSessionCurrent ? namedSession : (this.hooked?.session ?? namedSession)) ??
      `mcp:${label(name)}:${this.place.root}`;
    return this.open(id, this.place.root, this.last === undefined || this.last === id ? [] : [this.last]);
  }

  noteFlagged({ context, pass }: Opened): void {
    if (!pass) this.guessed.add(context.session.id);
  }

  /** Another client may have made the same call, so a pass must show that it is this one's. */
  private rank({ session, agent, root, asked, call }: Pass): number {
    if (session === this.hooked?.session) return 4;
    if (session === this.client.namedSession) return 3;
    if (agent === this.client.agent) return root === this.place.root ? 2 : 1;
    const isLikely = !this.client.agent && !asked && root === this.place.root;
    const isSameServer = mcpServerOf(call.name, { server: this.server }) === this.server.toLowerCase();
    return Number(isLikely && isSameServer && !this.current().session.marks.isFlagged());
  }

  private open(id: string, cwd: string, parents: readonly string[]): SessionContext {
    const agent = this.hooked?.agent ?? this.client.agent ?? 'mcp';
    const opened = openSession(thisMachine(), { id, cwd, agent });
    const { marks } = opened.session;
    const fault = tryEach(
      // The server's descriptions have reached the model.
      () => marks.isTainted() || marks.taint({ tool: INSTRUCTIONS, origin: `mcp:${this.server}` }),
      ...parents.map((parent) => () => findSession(opened.machine.user, parent) && inheritLevel(opened, [parent])),
    );
    if (!fault) this.last = id;
    return { ...opened, fault: opened.fault ?? fault, observe: observerOf(opened, agent) };
  }
}
