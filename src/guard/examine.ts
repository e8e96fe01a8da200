import { modelAmong } from '../config/model.js';
import { digest } from '../crypto/digest.js';
import { type Finding, type Match, riskOf } from '../detect/finding.js';
import { scan } from '../detect/scan.js';
import { rounded } from '../detect/score.js';
import type { ToolCall } from '../effects/effect.js';
import { addressesIn } from '../intent/addresses.js';
import { describeFlag } from '../intent/exposure.js';
import { now } from '../platform/folder.js';
import type { Opinion } from '../platform/lakera.js';
import { passagesOf } from '../pretrained/consult.js';
import { addBlocker } from '../state/blockers.js';
import { logEvent } from '../state/events.js';
import { keepExcerpts } from '../state/excerpts.js';
import { type Flag, findingDigest, findingId, isCleared } from '../state/marks.js';
import { excerptOf, keepOriginal, quarantine } from '../state/quarantine.js';
import { noteSeen } from '../state/seen.js';
import { projectMarks } from '../state/session.js';
import { tried, tryEach } from '../text/outcome.js';
import type { Problem } from '../text/problem.js';
import type { Context } from './context.js';
import { ownPassages, passageOf } from './own-text.js';
import type { Provenance } from './source.js';

export const MAX_SCAN_CHARS = 16 * 1024 * 1024;

export interface Examination {
  toolCallId?: string;
  opinion?: Opinion;
  /** In place of a scan. */
  local?: Finding;
  /** A call that shows only local text, some of which the agent may have written. */
  localCall?: ToolCall;
  /** Asked only about text that would flag. */
  isFixture?(): boolean;
}

export interface Examined {
  finding: Finding;
  /** Before any second opinion. */
  localScore: number;
  /** Set when this content flags the conversation. */
  flag?: Flag;
  /** The first record that could not be written. */
  fault?: Problem;
}

function passageDigest(context: Context, text: string, match: Match): string {
  return digest('devops/passage/v1', [context.store.repository, passageOf(text, match)]);
}

/** The finding for content that could not be read through. It never passes as low risk. */
export function unscanned(rule: 'too-large-to-scan' | 'scan-failed', text: string): Finding {
  const whole: Match = { rule, category: 'invisible-text', start: 0, end: text.length };
  return { score: 1, risk: 'high', categories: [whole.category], spans: [whole] };
}

export function isUnscanned({ spans }: Finding): boolean {
  return spans.some(({ rule }) => rule === 'too-large-to-scan' || rule === 'scan-failed');
}

/** A clearance that cannot be read clears nothing. */
function wasCleared({ store }: Context, passage: string): boolean {
  return tried(() => isCleared(store, passage)).value === true;
}

function detect(context: Context, from: Provenance, text: string, { localCall }: Examination): Finding {
  let isOwn: ((passage: string) => boolean) | undefined;
  if (text.length > MAX_SCAN_CHARS) return unscanned('too-large-to-scan', text);
  let cleared: Set<string> | undefined;
  const counts = new Map<string, boolean | undefined>();
  return scan(text, {
    rules: context.config.patterns,
    model: modelAmong(context.config.patterns),
    passages: passagesOf(context.judgements?.get(text)),
    thresholds: context.config.thresholds[from.source.tier],
    isCleared(match) {
      isOwn ??= localCall && tried(() => ownPassages(context, localCall)).value;
      if (isOwn?.(passageOf(text, match))) return true;
      cleared ??= new Set(tried(() => context.store.user.list('cleared')).value);
      if (cleared.size === 0) return false;
      const passage = passageDigest(context, text, match);
      if (cleared.has(passage) && !counts.has(passage)) counts.set(passage, wasCleared(context, passage));
      return counts.get(passage) === true;
    },
  });
}

function flagFor(context: Context, from: Provenance, text: string, finding: Finding): Flag | undefined {
  const passages = [...new Set(finding.spans.map((match) => passageDigest(context, text, match)))];
  const whole = findingDigest(passages);
  if (wasCleared(context, whole)) return undefined;
  const excerpt = finding.spans[0] ? excerptOf(text, finding.spans[0]) : '';
  const { tool, origin } = from;
  return {
    id: findingId(whole),
    digest: whole,
    ts: now(),
    tool,
    origin,
    categories: finding.categories,
    ...(isUnscanned(finding) && { unscanned: true }),
    passages,
    excerpt,
  };
}

/** The higher score wins. Lakera names no passage, so what a person can clear is then the whole text. */
function withOpinion(
  context: Context,
  from: Provenance,
  text: string,
  local: Finding,
  opinion?: Opinion,
): [Finding, evidence: Finding] {
  const whole: Match = { rule: 'lakera', category: 'instruction-override', start: 0, end: text.length };
  if (!opinion || 'error' in opinion || opinion.score <= local.score) return [local, local];
  if (wasCleared(context, passageDigest(context, text, whole))) return [local, local];
  const risk = riskOf(opinion.score, context.config.thresholds[from.source.tier]);
  const categories = risk === 'low' ? local.categories : [...new Set([whole.category, ...local.categories])];
  const finding = { ...local, score: opinion.score, risk, categories };
  return [finding, risk === 'low' ? finding : { ...finding, spans: [...local.spans, whole] }];
}

function highestOf(passages: readonly { score: number }[]): number {
  return rounded(passages.reduce((most, { score }) => Math.max(most, score), 0));
}

/** Scans content and records the exposure. Each record is tried on its own, so that one failure loses no other. */
export function examine(context: Context, from: Provenance, text: string, examination: Examination = {}): Examined {
  const { toolCallId, opinion, local = detect(context, from, text, examination) } = examination;
  const [scored, evidence] = withOpinion(context, from, text, local, opinion);
  const isExempt = scored.risk === 'high' && !isUnscanned(scored) && tried(() => examination.isFixture?.()).value;
  const { warn } = context.config.thresholds[from.source.tier];
  const finding: Finding = isExempt ? { ...scored, risk: 'medium', score: warn } : scored;
  const { store, session } = context;
  const marks = session?.marks ?? projectMarks(store);
  const { tool, origin } = from;
  const flag = finding.risk === 'high' ? flagFor(context, from, text, evidence) : undefined;
  const isNew = flag && !tried(() => marks.has(`flag-${flag.digest}`)).value;
  const isRecalled = session && from.treatment !== 'scan' && text.length <= MAX_SCAN_CHARS;
  const firstOfEachRule = [
    ...new Map(evidence.spans.toReversed().map((match) => [match.rule, match])).values(),
  ].reverse();
  const judged = context.judgements?.get(text);
  const log = (): void =>
    logEvent(store, 'content', {
      session: session?.id,
      tool_call_id: toolCallId,
      tool,
      origin,
      source: from.source.name,
      chars: text.length,
      score: finding.score,
      risk: finding.risk,
      categories: finding.categories,
      finding: flag?.id,
      matches: firstOfEachRule.map((match) => ({ rule: match.rule, excerpt: excerptOf(text, match) })),
      ...(judged &&
        ('error' in judged
          ? { pretrained_error: judged.error }
          : { pretrained_score: highestOf(judged.passages), pretrained_partial: judged.isPartial })),
      ...(opinion && { local_score: local.score }),
      ...(opinion &&
        ('error' in opinion
          ? { lakera_error: opinion.error }
          : { lakera_score: opinion.score, lakera_partial: opinion.isPartial })),
    });
  const advice = flag && `${describeFlag(flag)}. If it is harmless: devops clear ${flag.id} --rationale "why"`;
  const fault = tryEach(
    () => from.treatment !== 'scan' && marks.taint({ tool, origin }),
    () => flag && marks.flag(flag),
    () => isRecalled && noteSeen(session, { tool, origin }, addressesIn(text)),
    () => isRecalled && from.treatment === 'sanitise' && keepExcerpts(session, { tool, origin }, text),
    () => flag && quarantine(store, flag, evidence, text),
    () => isNew && advice && addBlocker(store, flag.id, advice),
    () => isNew && context.config.settings.keepOriginals && keepOriginal(store, flag, text),
    log,
  );
  return { finding, localScore: local.score, flag, fault };
}
