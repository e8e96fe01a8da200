import { type Adapter, blocking, type Exchange, HOOKS, type Hook, type Reply, SILENCE } from '../agents/adapter.js';
import { adapterFor, unknownAgent } from '../agents/adapters.js';
import { leadingFields, parsePayload } from '../agents/payload.js';
import { universal } from '../agents/universal.js';
import { standingPolicy } from '../config/standing-policy.js';
import { attempt, openSession, type SessionContext } from '../guard/context.js';
import { endSession } from '../guard/end-session.js';
import { gateCall, noteCallRan } from '../guard/gate-call.js';
import { DEFAULT_ROOM, inspectOutput } from '../guard/inspect-output.js';
import type { Opinion } from '../guard/lakera.js';
import { thisMachine } from '../guard/machine.js';
import { failureReason } from '../guard/messages.js';
import { joinRemarks, noteContent, noteFile, noteUnscanned, previewRead } from '../guard/read-unhooked.js';
import { recordPrompt } from '../guard/record-prompt.js';
import { scanReply } from '../guard/scan-reply.js';
import { lakeraToken, opinionOnOutput } from '../guard/second-opinion.js';
import { provenance } from '../guard/source.js';
import { inheritLevel, startSession } from '../guard/start-session.js';
import { exported } from '../guard/telemetry.js';
import { now } from '../platform/folder.js';
import { logEvent } from '../state/events.js';
import { noteFired } from '../state/fired.js';
import { noteModelPrompt } from '../state/model-prompts.js';
import { currentRun, noteConfined, noteRefusal } from '../state/runs.js';
import type { JsonObject } from '../text/json.js';
import { messageOf } from '../text/problem.js';
import { withinDeadline } from './deadline.js';

/** Which hook script ran, and its arguments. */
export interface Caller {
  hook: Hook;
  agent: string;
  scope?: string;
}

export function callerOf(hook?: string, agent?: string, scope?: string): Caller {
  return {
    hook: HOOKS.find((name) => name === hook) ?? 'pre-tool',
    agent: agent?.toLowerCase() || 'universal',
    scope: scope || undefined,
  };
}

function noteUnhooked(context: SessionContext, tool: string | undefined): void {
  if (tool) noteContent(context, provenance(context, 'web-fetch', tool, tool), '');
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

function serve(
  context: SessionContext,
  { agent, scope }: Caller,
  cwd: string,
  exchange: Exchange,
  opinion?: Opinion,
): Reply {
  switch (exchange.kind) {
    case 'call': {
      const { call, canAsk, parentCallId, leavesSandbox } = exchange;
      const callId = exchange.repeatsShareId ? undefined : call.id;
      const sighting =
        agent === 'universal' ? undefined : { slot: `${agent} ${scope ?? 'project'}`, callId, parentCallId };
      if (exchange.findUnhooked && attempt(context, () => context.session.level()) === 'clean')
        noteUnhooked(context, exchange.findUnhooked());
      const decision = gateCall(context, call, { canAsk, sighting, leavesSandbox });
      if (decision.verdict === 'pass' && exchange.preview) return exchange.preview(previewRead(context, call));
      return exchange.reply(decision);
    }
    case 'output': {
      const { call, text, room = DEFAULT_ROOM, joinsReplacements } = exchange;
      if (!exchange.mayNotHaveRun) attempt(context, () => noteCallRan(context, call));
      const inspection = inspectOutput(context, call, text, room, opinion);
      const isLate = joinsReplacements && attempt(context, () => !context.session.isFirstToSeal(`${call.id} ${text}`));
      const loaded = (exchange.instructions ?? []).map((path) => noteFile(context, cwd, path, 'instructions'));
      return exchange.reply(isLate ? { ...inspection, replacement: undefined } : inspection, joinRemarks(loaded));
    }
    case 'prompt': {
      const { text, isFromModel = false, attached = [], files = [] } = exchange;
      noteUnhooked(context, exchange.unhooked);
      const from = provenance(context, 'user-upload', '@file', 'attachment');
      const remarks = [
        ...attached.map((part) => noteContent(context, from, part)),
        ...files.map((path) => noteFile(context, cwd, path, 'mention')),
      ];
      return exchange.reply(joinRemarks([recordPrompt(context, cwd, text, isFromModel), ...remarks]));
    }
    case 'reply': {
      const { plan } = exchange;
      const author = { session: context.session.id, isScheduled: false };
      if (plan) attempt(context, () => noteModelPrompt(context.store, plan, author));
      return exchange.reply(scanReply(context, exchange.text));
    }
    case 'instructions':
      return exchange.reply(noteFile(context, cwd, exchange.path, 'instructions'));
    case 'start': {
      const { parents } = exchange;
      attempt(context, () => exchange.noteSettings?.(context.store.root));
      if (parents) attempt(context, () => inheritLevel(context, parents));
      const { warning, notice } = startSession(context, cwd);
      return exchange.reply({ warning: warning ? `${standingPolicy()}\n\n${warning}` : standingPolicy(), notice });
    }
    case 'settings': {
      const fault = exchange.fault(context.store.root);
      if (!fault) return SILENCE;
      attempt(context, () =>
        logEvent(context.store, 'settings-refused', { session: context.session.id, reason: fault }),
      );
      return blocking(
        `devops refused a settings change for this session: ${fault}. Undo it, or restart the agent if you meant it.`,
      );
    }
    case 'end':
      endSession(context);
      return SILENCE;
    case 'other':
      return SILENCE;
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
  // At the end of a turn, a refusal would make the agent carry on instead of stop.
  if (hook === 'final-reply' || passesOnError())
    return { ...(adapter.neutral ?? SILENCE), stderr: `${reason.replace('refused', 'is not guarding')}\n` };
  return adapter.refuse(hook, reason);
}

/** The tool has run, and most agents now show the model its raw output whatever we answer. */
function flagUnscanned(agent: string, input: Uint8Array, error: unknown, payload: JsonObject | undefined): void {
  try {
    const conversation = adapterFor(agent, payload)?.adapter.conversation(payload ?? leadingFields(input));
    if (conversation?.id === undefined || passesOnError()) return;
    const context = exported(openSession(thisMachine(), { ...conversation, agent }), agent);
    noteUnscanned(context, provenance(context, 'native-tool', 'a-tool', 'a-tool'), `at ${now()}, ${messageOf(error)}`);
  } catch {
    // The refusal that follows names the first fault, which is the one to mend.
  }
}

/** One hook event, from the agent's bytes to the agent's answer. It never throws. `within` keeps the time. */
export async function handle(
  caller: Caller,
  input: Uint8Array,
  within: typeof withinDeadline = withinDeadline,
): Promise<Reply> {
  let payload: JsonObject | undefined;
  try {
    return await within((): Reply | Promise<Reply> => {
      payload = parsePayload(input);
      const found = adapterFor(caller.agent, payload);
      if (!found) throw unknownAgent(caller.agent);
      const exchange = found.adapter.read(caller.hook, payload);
      if (exchange.kind === 'other') return found.adapter.neutral ?? SILENCE;
      const conversation = { ...found.adapter.conversation(payload), agent: found.name };
      const context = exported(openSession(thisMachine(), conversation), found.name);
      attempt(context, () => noteFired(context.store, found.name, caller.hook));
      attempt(context, () => noteSandbox(context, found.adapter, exchange, payload ?? {}));
      const answer = (opinion?: Opinion): Reply => serve(context, caller, conversation.cwd, exchange, opinion);
      if (exchange.kind !== 'output' || !lakeraToken()) return answer();
      return opinionOnOutput(context, exchange.call, exchange.text).then((opinion) => within(() => answer(opinion)));
    });
  } catch (error) {
    if (caller.hook === 'post-tool') flagUnscanned(caller.agent, input, error, payload);
    return fail(caller, error, payload);
  }
}
