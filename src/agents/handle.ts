import { standingPolicy } from '../config/standing-policy.js';
import { attempt, openSession, type SessionContext } from '../guard/context.js';
import { endSession } from '../guard/end-session.js';
import { gateCall, noteCallRan } from '../guard/gate-call.js';
import { DEFAULT_ROOM, inspectOutput } from '../guard/inspect-output.js';
import { thisMachine } from '../guard/machine.js';
import { failureReason } from '../guard/messages.js';
import { noteFile, noteUnscanned } from '../guard/read-unhooked.js';
import { recordPrompt } from '../guard/record-prompt.js';
import { scanReply } from '../guard/scan-reply.js';
import { lakeraToken, opinionOnOutput } from '../guard/second-opinion.js';
import { provenance } from '../guard/source.js';
import { inheritLevel, startSession } from '../guard/start-session.js';
import type { Opinion } from '../remote/lakera.js';
import { now } from '../state/folder.js';
import { logEvent } from '../state/logs.js';
import { label } from '../text/display.js';
import type { JsonObject } from '../text/json.js';
import { messageOf, Problem } from '../text/problem.js';
import { type Adapter, blocking, type Exchange, type Hook, type Reply, SILENCE } from './adapter.js';
import { claudeCode } from './claude-code/adapter.js';
import { withinDeadline } from './deadline.js';
import { leadingFields, parsePayload } from './payload.js';
import { universal } from './universal.js';

const ADAPTERS = new Map<string, Adapter>([
  ['universal', universal],
  ['claude-code', claudeCode],
]);

function serve(context: SessionContext, cwd: string, exchange: Exchange, opinion?: Opinion): Reply {
  switch (exchange.kind) {
    case 'call':
      return exchange.reply(gateCall(context, exchange.call, exchange.canAsk === true));
    case 'output':
      if (!exchange.mayNotHaveRun) attempt(context, () => noteCallRan(context, exchange.call));
      return exchange.reply(
        inspectOutput(context, exchange.call, exchange.text, exchange.room ?? DEFAULT_ROOM, opinion),
      );
    case 'prompt':
      return exchange.reply(recordPrompt(context, cwd, exchange.text, exchange.isFromModel === true));
    case 'reply':
      return exchange.reply(scanReply(context, exchange.text));
    case 'instructions':
      return exchange.reply(noteFile(context, cwd, exchange.path, 'instructions'));
    case 'start': {
      const { parents } = exchange;
      attempt(context, () => exchange.noteSettings?.(context.store.root));
      if (parents) attempt(context, () => inheritLevel(context, parents));
      return exchange.reply(standingPolicy(), startSession(context, cwd));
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
export function fail(hook: Hook, agent: string, error: unknown, payload?: JsonObject): Reply {
  const reason = failureReason(error);
  // At the end of a turn, a refusal would make the agent carry on instead of stop.
  if (hook === 'final-reply' || passesOnError())
    return { ...SILENCE, stderr: `${reason.replace('refused', 'is not guarding')}\n` };
  return (ADAPTERS.get(agent) ?? universal).refuse(hook, reason, payload);
}

/** The tool has run, and most agents now show the model its raw output whatever we answer. */
function flagUnscanned(agent: string, input: Uint8Array, error: unknown, payload: JsonObject | undefined): void {
  try {
    const conversation = ADAPTERS.get(agent)?.conversation(payload ?? leadingFields(input));
    if (conversation?.id === undefined || passesOnError()) return;
    const context = openSession(thisMachine(), { ...conversation, agent });
    noteUnscanned(context, provenance(context, 'native-tool', 'a-tool', 'a-tool'), `at ${now()}, ${messageOf(error)}`);
  } catch {
    // The refusal that follows names the first fault, which is the one to mend.
  }
}

/** One hook event, from the agent's bytes to the agent's answer. It never throws. */
export async function handle(hook: Hook, agent: string, input: Uint8Array): Promise<Reply> {
  let payload: JsonObject | undefined;
  try {
    return await withinDeadline((): Reply | Promise<Reply> => {
      const adapter = ADAPTERS.get(agent);
      if (!adapter)
        throw new Problem(`there is no agent called ${label(agent)}`, `name one of ${[...ADAPTERS.keys()].join(', ')}`);
      payload = parsePayload(input);
      const exchange = adapter.read(hook, payload);
      if (exchange.kind === 'other') return SILENCE;
      const conversation = { ...adapter.conversation(payload), agent };
      const context = openSession(thisMachine(), conversation);
      if (exchange.kind !== 'output' || !lakeraToken()) return serve(context, conversation.cwd, exchange);
      const asked = opinionOnOutput(context, exchange.call, exchange.text);
      return asked.then((opinion) => withinDeadline(() => serve(context, conversation.cwd, exchange, opinion)));
    });
  } catch (error) {
    if (hook === 'post-tool') flagUnscanned(agent, input, error, payload);
    return fail(hook, agent, error, payload);
  }
}
