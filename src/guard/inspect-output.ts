import { CATEGORIES, type Finding, type Risk } from '../detect/finding.js';
import { effectsOf } from '../effects/call.js';
import type { ToolCall } from '../effects/effect.js';
import { type Room, seal } from '../envelope/seal.js';
import { escapeTags, TAG } from '../envelope/tags.js';
import { verify } from '../envelope/verify.js';
import { projectKey, userSecret, workingKey } from '../state/keys.js';
import { disarm } from '../text/disarm.js';
import { visibleLine } from '../text/display.js';
import { BLOCKED, REDACTED, TRUNCATED } from '../text/placeholders.js';
import { explainError } from '../text/problem.js';
import { replaceSpans } from '../text/span.js';
import { envelopeKeys } from './check-envelopes.js';
import { attempt, type Context } from './context.js';
import { type Examination, type Examined, examine, isUnscanned } from './examine.js';
import type { Opinion } from './lakera.js';
import { flagNotice, unsealedWarning, withheldNotice } from './messages.js';
import { type Provenance, provenanceOfCall } from './source.js';
import { contentSpan } from './spans.js';

/** What to say about content. */
export interface Remarks {
  /** For the person. */
  notice?: string;
  /** For the model, where the content reaches it unsealed. */
  warning?: string;
}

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

export function remarksOn(context: Context, from: Provenance, { finding, flag }: Examined): Remarks {
  const notices = [
    flag && flagNotice(flag, context.config.settings.mode),
    context.problem && `devops: ${visibleLine(explainError(context.problem))}`,
  ];
  return {
    notice: notices.filter(Boolean).join('\n') || undefined,
    warning: finding.risk === 'low' ? undefined : unsealedWarning(from),
  };
}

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
  { toolCallId, opinion }: Pick<Examination, 'toolCallId' | 'opinion'> = {},
): Inspection {
  const examined = examine(context, from, text, { toolCallId, opinion });
  const { finding } = examined;
  let replacement: string | undefined;
  let isSealed: boolean | undefined;
  if (from.treatment !== 'scan') {
    const { store, session } = context;
    const body = cleaned(from.treatment, text, finding);
    const header = { ...finding, source: from.source.name, origin: from.origin, toolCallId, session: session?.id };
    // Without keys there is no envelope, but reading must go on while the person mends them.
    const sealed = attempt(context, () =>
      seal(workingKey(store, 'envelope', session?.epoch() ?? ''), header, withoutOwnKeys(context, body), room),
    );
    isSealed = sealed !== undefined;
    replacement = sealed ?? escapeTags(body);
  }
  context.observe?.(contentSpan(context, from, examined, { toolCallId, opinion, isSealed }));
  const withheld =
    examined.flag && context.config.settings.mode !== 'audit' ? withheldNotice(examined.flag) : undefined;
  return { source: from.source.name, finding, replacement, withheld, ...remarksOn(context, from, examined) };
}

export function inspectOutput(
  context: Context,
  call: ToolCall,
  text: string,
  room: Room,
  opinion?: Opinion,
): Inspection {
  const from = provenanceOfCall(context, call, effectsOf(context.world, call));
  if (!from || text === '') return { source: from?.source.name ?? 'native-tool', finding: NOTHING_FOUND };
  // Where hooks run one after another, a second one of ours is handed the first one's envelope.
  const [sealed] = text.startsWith(`<${TAG} `)
    ? (attempt(context, () => verify(text, envelopeKeys(context))) ?? [])
    : [];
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
  return inspectContent(context, from, text, room, { toolCallId: call.id, opinion });
}
