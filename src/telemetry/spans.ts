import type { Source } from '../config/sources.js';
import type { Finding } from '../detect/finding.js';
import { areValid, type Checked } from '../envelope/verify.js';
import type { Opinion } from '../platform/lakera.js';
import type { Facts } from '../policy/facts.js';
import type { Mode, Verdict } from '../policy/verdict.js';
import { label } from '../text/display.js';
import type { Problem } from '../text/problem.js';
import { redactedStart } from '../text/secrets.js';
import type { Evaluation } from './span-queue.js';

// What a span says of each kind of evaluation: names, ids and numbers, never a command, a path, an origin or an excerpt.

export type Described = Pick<Evaluation, 'name' | 'attributes'>;
export type Observer = (span: Described) => void;

/** Where an evaluation took place. */
interface Setting {
  session?: { id: string };
  config: { settings: { mode: Mode } };
  fault?: Problem;
}

const NAME_CHARS = 100;

/** Each evaluation is timed from the end of the one before, or from now. */
export function timed(take: (evaluation: Evaluation) => void): Observer {
  let since = performance.now();
  return (span) => {
    const start = Date.now() - (performance.now() - since);
    take({ ...span, start, end: Date.now() });
    since = performance.now();
  };
}

function named(text: string | undefined): string | undefined {
  return text && label(redactedStart(text, NAME_CHARS));
}

function ofTool({ session, config }: Setting, tool: string, callId?: string): Described['attributes'] {
  return {
    'gen_ai.tool.name': named(tool),
    'gen_ai.tool.call.id': named(callId),
    // The id of a shared session is our own invention, and holds a path.
    'gen_ai.conversation.id': session?.id.startsWith('shared:') ? undefined : named(session?.id),
    'devops.mode': config.settings.mode,
  };
}

function ofProblem({ fault }: Setting): Described['attributes'] {
  return { 'error.type': fault && 'guard-failure' };
}

/** For text that was scanned. `isSealed` is undefined where no envelope was called for. */
export function findingSpan({ score, risk, categories }: Finding, source?: string, isSealed?: boolean): Described {
  return {
    name: 'devops.content',
    attributes: {
      'rebuff.confidence': score,
      'external_content.source': source,
      'external_content.risk': risk,
      'external_content.categories': categories,
      'external_content.hmac_verified': isSealed,
    },
  };
}

export function contentSpan(
  context: Setting,
  from: { tool: string; source: Source },
  { finding, flag, localScore }: { finding: Finding; flag?: { id: string }; localScore: number },
  { toolCallId, opinion, isSealed }: { toolCallId?: string; opinion?: Opinion; isSealed?: boolean } = {},
): Described {
  const { name, attributes } = findingSpan({ ...finding, score: localScore }, from.source.name, isSealed);
  return {
    name,
    attributes: {
      ...attributes,
      ...ofTool(context, from.tool, toolCallId),
      ...ofProblem(context),
      ...(opinion && ('error' in opinion ? { 'lakera.error': opinion.error } : { 'lakera.score': opinion.score })),
      'external_content.trust_tier': from.source.tier,
      'devops.finding': flag?.id,
    },
  };
}

export function callSpan(
  context: Setting,
  { call, effects, standing, verdict, rule, claim }: Facts & { verdict: Verdict; rule?: string; claim?: string },
  envelopes: readonly Checked[] | undefined,
): Described {
  return {
    name: 'devops.call',
    attributes: {
      ...ofTool(context, call.name, call.id),
      ...ofProblem(context),
      'external_content.hmac_verified': envelopes?.length ? areValid(envelopes) : undefined,
      'devops.verdict': verdict,
      'devops.rule': rule,
      'devops.claim': claim,
      'devops.level': standing?.level,
      'devops.effects': [...new Set(effects.map(({ kind }) => kind))],
    },
  };
}

export function verifySpan(envelopes: readonly Checked[]): Described {
  return {
    name: 'devops.verify',
    attributes: { 'external_content.hmac_verified': areValid(envelopes), 'devops.envelopes': envelopes.length },
  };
}
