import type { Finding } from '../detect/finding.js';
import type { Effect, ToolCall } from '../effects/effect.js';
import { areValid, type Checked } from '../envelope/verify.js';
import type { Level } from '../policy/verdict.js';
import type { Evaluation } from '../telemetry/span-queue.js';
import { label } from '../text/display.js';
import { redactedStart } from '../text/secrets.js';
import { envelopesOfCall } from './check-envelopes.js';
import { attempt, type Context } from './context.js';
import type { Examination, Examined } from './examine.js';
import type { Decision } from './gate-call.js';
import type { Provenance } from './source.js';

// What a span says of each kind of evaluation: names, ids and numbers, never a command, a path, an origin or an excerpt.

export type Described = Pick<Evaluation, 'name' | 'attributes'>;
export type Observer = (span: Described) => void;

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

function ofTool({ session, config }: Context, tool: string, callId?: string): Described['attributes'] {
  return {
    'gen_ai.tool.name': named(tool),
    'gen_ai.tool.call.id': named(callId),
    // The id of a shared session is our own invention, and holds a path.
    'gen_ai.conversation.id': session?.id.startsWith('shared:') ? undefined : named(session?.id),
    'devops.mode': config.settings.mode,
  };
}

function ofProblem({ problem }: Context): Described['attributes'] {
  return { 'error.type': problem && 'guard-failure' };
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
  context: Context,
  from: Provenance,
  { finding, flag, localScore }: Examined,
  { toolCallId, opinion, isSealed }: Examination & { isSealed?: boolean } = {},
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
  context: Context,
  call: ToolCall,
  effects: readonly Effect[],
  { verdict, rule, claim }: Decision,
  level: Level | undefined,
): Described {
  const envelopes = attempt({}, () => envelopesOfCall(context, call));
  return {
    name: 'devops.call',
    attributes: {
      ...ofTool(context, call.name, call.id),
      ...ofProblem(context),
      'external_content.hmac_verified': envelopes?.length ? areValid(envelopes) : undefined,
      'devops.verdict': verdict,
      'devops.rule': rule,
      'devops.claim': claim,
      'devops.level': level,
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
