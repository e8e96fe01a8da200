import type { Finding } from '../detect/finding.js';
import { argumentsOf } from '../effects/arguments.js';
import { effectsOf } from '../effects/call.js';
import type { Effect, ToolCall } from '../effects/effect.js';
import { locate } from '../effects/paths.js';
import { mcpServerOf } from '../effects/tools.js';
import { type Room, seal } from '../envelope/seal.js';
import { escapeTags, TAG } from '../envelope/tags.js';
import { projectKey, userSecret, workingKey } from '../state/keys.js';
import { Session } from '../state/session.js';
import { contentSpan } from '../telemetry/spans.js';
import { disarm } from '../text/disarm.js';
import { tried } from '../text/outcome.js';
import { BLOCKED, REDACTED, TRUNCATED } from '../text/placeholders.js';
import { replaceSpans } from '../text/span.js';
import { commitAnswer } from './commit.js';
import type { Context, SessionContext } from './context.js';
import type { OutputEvent } from './events.js';
import { type Examination, examine, isUnscanned } from './examine.js';
import { noteFixtureEdited, readsOnlyFixtures } from './fixtures.js';
import { notePageReply } from './follow-pages.js';
import { noteTargetsRead } from './follow-targets.js';
import { noteHostsOwnWords } from './links.js';
import { takeMaskedCopy } from './masked-copy.js';
import { flagNotice, withheldNotice } from './messages.js';
import { noteOwnText } from './own-text.js';
import { remarksOn } from './read-unhooked.js';
import { aboutFault, joinRemarks, type Remarks } from './remarks.js';
import { noteSearchLinks } from './search-links.js';
import { type Provenance, provenanceOfCall } from './source.js';
import { sealedAs, unwrap } from './unwrap.js';

export interface Inspection extends Remarks {
  source: string;
  finding: Finding;
  /** What the model should read instead. Undefined leaves the output as it is. */
  replacement?: string;
  /** Set for flagged content: what an agent that cannot take an envelope should show instead of it. */
  withheld?: string;
  /** For content in parts, in place of a replacement. */
  sealPart?(body: string, room: Room): string;
}

export const DEFAULT_ROOM: Room = { limit: 400_000 };
const NOTHING_FOUND: Finding = { score: 0, risk: 'low', categories: [], spans: [] };

/** Files and shell output keep their bytes below the block line, so that exact-match edits still work. */
export function cleaned(treatment: Provenance['treatment'], text: string, finding: Finding): string {
  if (isUnscanned(finding))
    return `${TRUNCATED} ${text.length} characters in all; too large to scan, so none is shown]`;
  const { risk, spans } = finding;
  const sanitise = treatment === 'sanitise' && risk !== 'low';
  const replaced = sanitise || risk === 'high' ? replaceSpans(text, spans, () => BLOCKED) : text;
  return sanitise ? disarm(replaced) : replaced;
}

/** A search of the whole project can turn up a key that no call named. */
export function withoutOwnKeys({ store }: Context, text: string): string {
  return text.replaceAll(projectKey(store), REDACTED).replaceAll(userSecret(store), REDACTED);
}

/** Scans, records and seals one piece of content. */
export function inspectContent(
  context: Context,
  from: Provenance,
  text: string,
  room: Room | 'in-parts',
  examination: Omit<Examination, 'local'> & { sealedAs?: Finding } = {},
): Inspection {
  const { toolCallId, opinion } = examination;
  const examined = examine(context, from, text, examination);
  const { finding } = examined;
  const { store, session } = context;
  const worst = examination.sealedAs && examination.sealedAs.score > finding.score ? examination.sealedAs : finding;
  const header = { ...worst, source: from.source.name, origin: from.origin, toolCallId, session: session?.id };
  const sealed =
    from.treatment === 'scan' ? undefined : tried(() => workingKey(store, 'envelope', session?.epoch() ?? ''));
  // Without keys there is no envelope, but reading must go on while the person mends them.
  const sealPart = (body: string, within: Room): string =>
    (sealed?.value && tried(() => seal(sealed.value, header, withoutOwnKeys(context, body), within)).value) ??
    escapeTags(body);
  const replacement =
    sealed && room !== 'in-parts' ? sealPart(cleaned(from.treatment, text, finding), room) : undefined;
  const fault = context.fault ?? examined.fault ?? sealed?.fault;
  const isSealed = sealed && !sealed.fault;
  context.observe?.(contentSpan({ ...context, fault }, from, examined, { toolCallId, opinion, isSealed }));
  const withheld =
    examined.flag && context.config.settings.mode !== 'audit' ? withheldNotice(examined.flag) : undefined;
  return {
    source: from.source.name,
    finding,
    replacement,
    ...(room === 'in-parts' && { sealPart }),
    withheld,
    ...remarksOn(context, from, { ...examined, fault }),
  };
}

function inspectOutput(
  { call, text, room = DEFAULT_ROOM, isInParts, opinion }: OutputEvent,
  effects: readonly Effect[],
  context: Context,
): Inspection {
  const from = provenanceOfCall(context, call, effects);
  if (!from || text === '') return { source: from?.source.name ?? 'native-tool', finding: NOTHING_FOUND };
  if (isInParts) return inspectContent(context, from, text, 'in-parts', { toolCallId: call.id, opinion });
  const isMcp = mcpServerOf(call.name, call.input) !== undefined;
  const inner = isMcp || text.startsWith(`<${TAG} `) ? unwrap(context, text) : undefined;
  if (inner?.headers.length) {
    const { session } = context;
    const finding = sealedAs(inner, context.config.thresholds[from.source.tier]);
    // The proxy may have had to guess the conversation, and has taken out the passage that would flag this one.
    const flagged = inner.headers.flatMap((header) => (isMcp && header.risk === 'high' && header.session) || []);
    const { value: flag, fault } = tried(() => {
      for (const id of flagged) session?.marks.inherit(new Session(context.store, id).marks);
      return flagged.length > 0 ? session?.marks.openFlags(1)[0] : undefined;
    });
    const remarks = joinRemarks([
      { notice: flag && flagNotice(flag, context.config.settings.mode) },
      aboutFault(fault),
    ]);
    if (inner.isWhole && inner.headers[0]?.session === session?.id)
      return { source: from.source.name, finding, ...remarks };
    const again =
      isMcp && inspectContent(context, from, inner.text, room, { toolCallId: call.id, opinion, sealedAs: finding });
    if (again) return { ...again, ...joinRemarks([again, remarks]) };
  }
  const local = from.source.name === 'native-tool' && {
    localCall: call,
    isFixture: () => readsOnlyFixtures(context, call, effects),
  };
  return inspectContent(context, from, text, room, { toolCallId: call.id, opinion, ...local });
}

export function takeOutput(event: OutputEvent, context: SessionContext): Inspection {
  const call = tried(() => takeMaskedCopy(event.call, context)).value ?? event.call;
  const { text, effects = effectsOf(context.world, call) } = event;
  const answered = tried(() => event.mayNotHaveRun || commitAnswer(context, call));
  tried(() => noteOwnText(context, call, effects));
  tried(() => noteFixtureEdited(context, call, effects));
  const inspection = inspectOutput({ ...event, call }, effects, context);
  const followed = tried(() => notePageReply(context, event));
  tried(() => noteTargetsRead(context, event, effects));
  tried(() => noteSearchLinks(event, context));
  tried(() => noteHostsOwnWords(context, call, effects, text));
  const isLate =
    event.joinsReplacements && tried(() => context.session.isFirstToSeal(`${call.id} ${text}`)).value === false;
  return {
    ...inspection,
    ...joinRemarks([inspection, aboutFault(inspection.fault ? undefined : (answered.fault ?? followed.fault))]),
    replacement: isLate ? undefined : inspection.replacement,
  };
}

export type Preview = Remarks & Pick<Inspection, 'withheld'>;

/** Scans the files that a read is about to show. A folder, or a file too large to load, only taints, at the call. */
export function previewRead(context: Context, call: ToolCall): Preview {
  const found = argumentsOf(call.input, 'path').map((path) => {
    const text = context.world.files.read(locate(context.world, call.cwd, path).real) ?? '';
    const read = { ...call, input: { path } };
    return inspectOutput({ kind: 'output', call: read, text }, effectsOf(context.world, read), context);
  });
  return { ...joinRemarks(found), withheld: found.find(({ withheld }) => withheld)?.withheld };
}
