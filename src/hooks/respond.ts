import { type Adapter, blocking, type Exchange, HOOKS, type Hook, type Reply, SILENCE } from '../agents/adapter.js';
import { adapterFor, unknownAgent } from '../agents/adapters.js';
import { parsePayload } from '../agents/payload.js';
import { universal } from '../agents/universal.js';
import { standingPolicy } from '../config/standing-policy.js';
import { opensSandbox } from '../confine/claude-code-settings.js';
import { hintOnClosed } from '../confine/closed.js';
import { greeting } from '../confine/greeting.js';
import type { Context, Conversation } from '../guard/context.js';
import { openSession, type SessionContext } from '../guard/context.js';
import type { OutputEvent } from '../guard/events.js';
import { handle } from '../guard/handle.js';
import { previewRead } from '../guard/inspect-output.js';
import { flagLostScans } from '../guard/lost-scans.js';
import { thisMachine } from '../guard/machine.js';
import { failureReason } from '../guard/messages.js';
import { noteUnscanned } from '../guard/read-unhooked.js';
import { joinRemarks } from '../guard/remarks.js';
import { lakeraToken, opinionOnOutput } from '../guard/second-opinion.js';
import { provenance } from '../guard/source.js';
import { rememberSettings, switchesUsOff } from '../install/claude-code/settings.js';
import { hasTeamGate } from '../install/team/committed.js';
import { SOME_TOOL } from '../intent/exposure.js';
import { now } from '../platform/folder.js';
import type { Opinion } from '../platform/lakera.js';
import { logEvent } from '../state/events.js';
import { noteFailure } from '../state/failures.js';
import { noteFired } from '../state/fired.js';
import { noteVerdict } from '../state/mcp-passes.js';
import { currentRun, noteConfined, noteRefusal, takeUntold } from '../state/runs.js';
import { endScan, nameScan, scanNamed } from '../state/scans.js';
import { flagUnopened } from '../state/session.js';
import { userFolder } from '../state/store.js';
import { observerOf } from '../telemetry/observer.js';
import type { JsonObject } from '../text/json.js';
import { tried, tryEach } from '../text/outcome.js';
import { messageOf } from '../text/problem.js';
import { deadlineFor, withinDeadline } from './deadline.js';
import { type Turn, turnAt } from './once.js';
import { withWayToAnswer } from './own-command.js';
import { salvagedFields } from './salvage.js';

/** Which hook script ran, and its arguments. */
export interface Caller {
  hook: Hook;
  agent: string;
  scope?: string;
  /** The note that a post-tool script left. */
  scan?: string;
  /** What a pretrained model made of the event's texts. */
  judgements?: Context['judgements'];
}

export function callerOf(hook?: string, agent?: string, scope?: string, scan?: string): Caller {
  return {
    hook: HOOKS.find((name) => name === hook) ?? 'pre-tool',
    agent: agent?.toLowerCase() || 'universal',
    scope: scope || undefined,
    ...(hook === 'post-tool' && scanNamed(scan) && { scan }),
  };
}

function open(conversation: Conversation): SessionContext {
  const context = openSession(thisMachine(), conversation);
  return { ...context, observe: observerOf(context, conversation.agent) };
}

function noteSandbox(
  { store, session }: SessionContext,
  adapter: Adapter,
  { kind }: Exchange,
  payload: JsonObject,
): void {
  const run = currentRun();
  if (!run) return;
  if (kind === 'start') noteConfined(store, run, session.id);
  for (const refusal of adapter.refusals?.(payload) ?? []) noteRefusal(store, run, session.id, refusal);
}

function metBySandbox(context: SessionContext, { call, text }: OutputEvent): string | undefined {
  const run = currentRun();
  if (!run) return undefined;
  const refused = tried(() => takeUntold(context.store.user, run)).value ?? [];
  return (
    [...refused, tried(() => hintOnClosed(context, run, call, text)).value].filter(Boolean).join('\n') || undefined
  );
}

function checkSettings({ store, session }: SessionContext, file: string): Reply {
  const reason = switchesUsOff(file, store.root) ?? opensSandbox(store.root);
  if (!reason) return SILENCE;
  tried(() => logEvent(store, 'settings-refused', { session: session.id, reason }));
  return blocking(
    `devops refused a settings change for this session: ${reason}. Undo it, or restart the agent if you meant it.`,
  );
}

function serve(
  context: SessionContext,
  { agent, scope, repeatedAt }: Caller & Turn,
  exchange: Exchange,
  opinion?: Opinion,
): Reply {
  const slot = `${agent} ${scope ?? 'project'}`;
  if (exchange.kind === 'output' && exchange.stop) {
    const ruling = handle(
      { kind: 'call', call: exchange.call, sighting: { slot: `${slot} output`, repeatedAt } },
      context,
    );
    if (ruling.verdict !== 'pass') return exchange.stop(ruling);
  }
  switch (exchange.kind) {
    case 'call': {
      const { call, parentCallId } = exchange;
      const callId = exchange.repeatsShareId ? undefined : call.id;
      const sighting = agent === 'universal' ? undefined : { slot, callId, parentCallId, repeatedAt };
      const ruling = handle({ ...exchange, sighting }, context);
      // Without this note, the proxy decides the call once more.
      tried(() => noteVerdict(context.session, agent, call, ruling.verdict));
      if (ruling.verdict === 'pass' && exchange.preview) return exchange.preview(previewRead(context, call));
      return exchange.reply(scope === 'plugin' ? withWayToAnswer(ruling) : ruling);
    }
    case 'output':
      return exchange.reply(
        { ...handle({ ...exchange, opinion }, context), refused: metBySandbox(context, exchange) },
        handle({ kind: 'instructions', paths: exchange.instructions ?? [] }, context),
      );
    case 'start': {
      const { fault } = tried(() => exchange.hasLoadedSettings && rememberSettings(context.store.root));
      const { warning, notice } = joinRemarks([
        handle(exchange, { ...context, fault: context.fault ?? fault }),
        (exchange.saysIfConfined && tried(() => greeting(context)).value) || {},
      ]);
      return exchange.reply({ warning: warning ? `${standingPolicy()}\n\n${warning}` : standingPolicy(), notice });
    }
    case 'settings':
      return checkSettings(context, exchange.file);
    case 'end':
      handle(exchange, context);
      return SILENCE;
    case 'other':
      return SILENCE;
    default:
      return exchange.reply(handle(exchange, context));
  }
}

function passesOnError(): boolean {
  try {
    return thisMachine().loadConfig([]).settings.onError === 'pass';
  } catch {
    return false;
  }
}

/** The answer to an event that could not be handled: a refusal, unless the user's own configuration says otherwise. */
export function fail({ hook, agent }: Caller, error: unknown, payload?: JsonObject): Reply {
  const reason = failureReason(error);
  const adapter = adapterFor(agent, payload)?.adapter ?? universal;
  noteFailure(userFolder, messageOf(error));
  // At the end of a turn, a refusal would make the agent carry on instead of stop.
  if (hook === 'final-reply' || passesOnError())
    return { ...(adapter.neutral ?? SILENCE), stderr: `${reason.replace('refused', 'is not guarding')}\n` };
  return adapter.refuse(hook, reason);
}

/** The model reads this content whatever we answer. False if no session could be told of that. */
function flagUnscanned(agent: string, input: Uint8Array, error: unknown, payload: JsonObject | undefined): boolean {
  try {
    if (passesOnError()) return true;
    const conversation = adapterFor(agent, payload)?.adapter.conversation(payload ?? salvagedFields(input));
    if (!conversation || (conversation.id === undefined && !payload)) return false;
    const { fault } = tried(() => {
      const context = open({ ...conversation, agent });
      noteUnscanned(
        context,
        provenance(context, 'native-tool', SOME_TOOL, SOME_TOOL),
        `at ${now()}, ${messageOf(error)}`,
      );
    });
    if (!fault || conversation.id === undefined) return !fault;
    flagUnopened(userFolder(), conversation.id);
    return true;
  } catch {
    // The refusal that follows names the first fault, which is the one to mend.
    return false;
  }
}

/**
 * One hook event, from the agent's bytes to the agent's answer. It never throws. `within` keeps the time, for a caller
 * that outlives the hook's script.
 */
export async function respond(caller: Caller, input: Uint8Array, within?: typeof withinDeadline): Promise<Reply> {
  const timeout = deadlineFor(caller.hook === 'post-tool' ? input.length : 0);
  const inTime = <Result>(work: () => Result): Result => (within ?? withinDeadline)(work, timeout);
  // The resident has another hook's environment by the time that this resumes.
  const [user, scan] = [userFolder(), caller.scan];
  let payload: JsonObject | undefined;
  let bringsContent = caller.hook === 'post-tool';
  let isOnRecord = true;
  let turn: Turn = {};
  let reply: Reply | undefined;
  try {
    reply = await inTime((): Reply | Promise<Reply> => {
      payload = parsePayload(input);
      const found = adapterFor(caller.agent, payload);
      if (!found) throw unknownAgent(caller.agent);
      const exchange = found.adapter.read(caller.hook, payload);
      if (exchange.kind === 'other') return found.adapter.neutral ?? SILENCE;
      bringsContent ||= /^(?:output|start|instructions)$/.test(exchange.kind);
      const conversation = found.adapter.conversation(payload);
      if (scan) tried(() => nameScan(user, scan, conversation));
      turn = turnAt(user, caller, input, found.adapter.neutral ?? SILENCE);
      if (turn.echo) return turn.echo;
      const opened = open({ ...conversation, agent: found.name });
      // Copilot CLI and Cursor also run a team's hooks for Claude Code, under the same trust as those for themselves.
      if (caller.scope === 'team' && found.name !== caller.agent && hasTeamGate(opened.store.root, found.name))
        return found.adapter.neutral ?? SILENCE;
      const fault = tryEach(
        () => flagLostScans(opened, exchange.kind === 'start' || exchange.kind === 'prompt'),
        () => noteFired(opened.store, found.name, caller.hook),
        () => noteSandbox(opened, found.adapter, exchange, payload ?? {}),
      );
      const context = { ...opened, fault: opened.fault ?? fault, judgements: caller.judgements };
      const answer = (opinion?: Opinion): Reply => serve(context, { ...caller, ...turn }, exchange, opinion);
      if (exchange.kind !== 'output' || !lakeraToken()) return answer();
      return opinionOnOutput(context, exchange.call, exchange.text).then((opinion) => inTime(() => answer(opinion)));
    });
    return reply;
  } catch (error) {
    if (bringsContent) isOnRecord = flagUnscanned(caller.agent, input, error, payload);
    return fail(caller, error, payload);
  } finally {
    turn.tell?.(reply);
    if (scan && isOnRecord) tried(() => endScan(user, scan));
  }
}
