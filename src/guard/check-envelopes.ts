import { argumentsOf } from '../effects/arguments.js';
import type { Effect, ToolCall } from '../effects/effect.js';
import { kindOfTool } from '../effects/tools.js';
import { type Checked, type KeyFor, verify } from '../envelope/verify.js';
import type { Objection } from '../policy/facts.js';
import { workingKey } from '../state/keys.js';
import { findSession, Session } from '../state/session.js';
import { stringsIn } from '../text/json.js';
import { MASKED, PLACEHOLDERS } from '../text/placeholders.js';
import type { Context } from './context.js';
import { isMaskedCopy } from './masked-copy.js';
import { originOf } from './source.js';

/** A session's envelopes verify from any folder; those made without a session, only in their project. */
export function envelopeKeys({ machine, store }: Context): KeyFor {
  const keyFor: KeyFor = (id) => {
    if (id === undefined) return workingKey(store, 'envelope', '');
    const root = findSession(machine.user, id)?.root;
    const home = root === undefined || root === store.root ? store : machine.storeOf(machine.findProject(root));
    const epoch = new Session(home, id).currentEpoch();
    return epoch === undefined ? undefined : workingKey(home, 'envelope', epoch);
  };
  const keys = new Map<string | undefined, Uint8Array | undefined>();
  return (id) => (keys.has(id) ? keys : keys.set(id, keyFor(id))).get(id);
}

function stringsOf({ config }: Context, call: ToolCall): string[] {
  const isPatch = kindOfTool(config.tools, call.name) === 'patch';
  return stringsIn(call.input).map((text) => (isPatch ? text.replace(/^[-+ ]/gm, '') : text));
}

/** The whole envelopes that a call carries. */
export function envelopesOfCall(context: Context, call: ToolCall): Checked[] {
  const keyFor = envelopeKeys(context);
  return stringsOf(context, call).flatMap((text) => verify(text, keyFor).filter(({ status }) => status !== 'unpaired'));
}

/** Looks for forged envelopes in a call, and for our own marks on their way into a file. */
export function checkEnvelopes(context: Context, call: ToolCall, effects: readonly Effect[]): Objection | undefined {
  const written = effects.flatMap(({ kind, target }) =>
    /^(?:write|change)/.test(kind) && target?.startsWith('/') ? [target] : [],
  );
  const unix = (text: string): string => text.replaceAll('\r\n', '\n');
  const existing = (): string[] => written.map((path) => unix(context.world.files.read(path) ?? ''));
  let present: Set<string> | undefined;
  const isNew = (envelope: string): boolean => {
    present ??= new Set(
      existing().flatMap((text) => verify(text, () => undefined).map(({ start, end }) => text.slice(start, end))),
    );
    return !present.has(unix(envelope));
  };

  const kind = kindOfTool(context.config.tools, call.name);
  const strings = stringsOf(context, call);
  const keyFor = envelopeKeys(context);
  const isWrittenBack = ({ attributes }: Checked): boolean =>
    written.some((path) => originOf(context, path) === attributes.origin);
  for (const text of strings) {
    for (const envelope of verify(text, keyFor)) {
      const { status, start, end } = envelope;
      if (status === 'valid' && isWrittenBack(envelope)) return 'envelope-in-file';
      if (status !== 'valid' && status !== 'unpaired' && isNew(text.slice(start, end)))
        return status === 'missing-mac' ? status : 'wrong-mac';
    }
  }

  // A program can store a masked value in ways that show as no write.
  const carriesMask =
    effects.some(({ target }) => isMaskedCopy(target)) ||
    (kind === 'shell' && written.length === 0 && strings.some((text) => text.includes(MASKED)));
  if (carriesMask && effects.some((effect) => effect.kind !== 'read')) return 'placeholder-in-file';
  if (written.length === 0) return undefined;
  const content = kind === 'write' ? argumentsOf(call.input, 'written') : strings;
  const isAdded = (mark: string): boolean =>
    content.some((text) => text.includes(mark)) && !existing().some((text) => text.includes(mark));
  return PLACEHOLDERS.some(isAdded) ? 'placeholder-in-file' : undefined;
}
