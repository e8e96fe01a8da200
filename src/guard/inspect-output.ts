import { CATEGORIES, type Finding, type Risk } from '../detect/finding.js';
import { argumentsOf } from '../effects/arguments.js';
import { effectsOf } from '../effects/call.js';
import type { Effect, ToolCall } from '../effects/effect.js';
import { locate } from '../effects/paths.js';
import { type Room, seal } from '../envelope/seal.js';
import { escapeTags, TAG } from '../envelope/tags.js';
import { verify } from '../envelope/verify.js';
import { projectKey, userSecret, workingKey } from '../state/keys.js';
import { contentSpan } from '../telemetry/spans.js';
import { disarm } from '../text/disarm.js';
import { tried } from '../text/outcome.js';
import { BLOCKED, REDACTED, TRUNCATED } from '../text/placeholders.js';
import { replaceSpans } from '../text/span.js';
import { envelopeKeys } from './check-envelopes.js';
import { commitAnswer } from './commit.js';
import type { Context, SessionContext } from './context.js';
import type { OutputEvent } from './events.js';
import { type Examination, examine, isUnscanned } from './examine.js';
import { noteFixtureEdited, readsOnlyFixtures } from './fixtures.js';
import { noteHostsOwnWords } from './links.js';
import { takeMaskedCopy } from './masked-copy.js';
import { withheldNotice } from './messages.js';
import { noteOwnText } from './own-text.js';
import { remarksOn } from './read-unhooked.js';
import { aboutFault, joinRemarks, type Remarks } from './remarks.js';
import { noteSearchLinks } from './search-links.js';
import { type Provenance, provenanceOfCall } from './source.js';

export interface Inspection extends Remarks {
  source: string;
  finding: Finding;
  /** What the model should read instead. Undefined leaves the output as it is. */
  replacement?: string;
  /** Set for flagged content: what an agent that cannot take an envelope should show instead of it. */
  withheld?: string;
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
  room: Room,
  examination: Omit<Examination, 'local'> = {},
): Inspection {
  const { toolCallId, opinion } = examination;
  const examined = examine(context, from, text, examination);
  const { finding } = examined;
  const { store, session } = context;
  const body = from.treatment === 'scan' ? undefined : cleaned(from.treatment, text, finding);
  const header = { ...finding, source: from.source.name, origin: from.origin, toolCallId, session: session?.id };
  const sealed =
    body === undefined
      ? undefined
      : tried(() =>
          seal(workingKey(store, 'envelope', session?.epoch() ?? ''), header, withoutOwnKeys(context, body), room),
        );
  // Without keys there is no envelope, but reading must go on while the person mends them.
  const replacement = body === undefined ? undefined : (sealed?.value ?? escapeTags(body));
  const fault = context.fault ?? examined.fault ?? sealed?.fault;
  const isSealed = sealed && !sealed.fault;
  context.observe?.(contentSpan({ ...context, fault }, from, examined, { toolCallId, opinion, isSealed }));
  const withheld =
    examined.flag && context.config.settings.mode !== 'audit' ? withheldNotice(examined.flag) : undefined;
  return {
    source: from.source.name,
    finding,
    replacement,
    withheld,
    ...remarksOn(context, from, { ...examined, fault }),
  };
}

function inspectOutput(
  { call, text, room = DEFAULT_ROOM, opinion }: OutputEvent,
  effects: readonly Effect[],
  context: Context,
): Inspection {
  const from = provenanceOfCall(context, call, effects);
  if (!from || text === '') return { source: from?.source.name ?? 'native-tool', finding: NOTHING_FOUND };
  // Where hooks run one after another, a second one of ours is handed the first one's envelope.
  const [sealed] = text.startsWith(`<${TAG} `) ? (tried(() => verify(text, envelopeKeys(context))).value ?? []) : [];
  if (sealed?.status === 'valid' && sealed.end === text.length && sealed.attributes.session === context.session?.id) {
    const { risk, categories } = sealed.attributes;
    const { warn, block } = context.config.thresholds[from.source.tier];
    const finding = {
      ...NOTHING_FOUND,
      risk: risk as Risk,
      score: risk === 'high' ? block : risk === 'medium' ? warn : 0,
      categories: CATEGORIES.filter((name) => categories?.split(',').includes(name)),
    };
    return { source: from.source.name, finding };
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
  tried(() => noteSearchLinks(event, context));
  tried(() => noteHostsOwnWords(context, call, effects, text));
  const isLate =
    event.joinsReplacements && tried(() => context.session.isFirstToSeal(`${call.id} ${text}`)).value === false;
  return {
    ...inspection,
    ...joinRemarks([inspection, aboutFault(inspection.fault ? undefined : answered.fault)]),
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
