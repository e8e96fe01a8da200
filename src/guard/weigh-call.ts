import type { Effect, ToolCall } from '../effects/effect.js';
import { judge } from '../policy/judge.js';
import { describeEffect } from '../policy/wording.js';
import type { Stop } from '../state/claims.js';
import { label } from '../text/display.js';
import { redact } from '../text/secrets.js';
import { checkEnvelopes } from './check-envelopes.js';
import { type Context, type SessionContext, shortPath } from './context.js';
import { describeExposure, describeFlag } from './messages.js';
import { applyShortcuts, isOpenHost, type Remaining, scopesOf } from './shortcuts.js';

const NAMED_EFFECTS = 3;

/** `quieted` is a pass that rests on an earlier yes, or on what the user asked for. */
export type Weighed = { stop: Stop; why: string } | 'pass' | 'quieted';

export function summarise(context: Context, effects: readonly Effect[]): string {
  // Beside a graver effect, that a program also runs or sends is not worth a reader's time.
  const isImplied = ({ kind, via }: Effect): boolean =>
    /^(?:exec|write|send|fetch|search)$/.test(kind) &&
    effects[0]?.kind !== kind &&
    effects[0]?.via === via &&
    (effects[0].kind === 'send-secret' || kind === 'exec');
  const telling = effects.filter((effect) => !isImplied(effect));
  const shown = telling
    .slice(0, NAMED_EFFECTS)
    .map((effect) => describeEffect(effect, (target) => redact(shortPath(context, target))));
  return [
    ...new Set(shown),
    ...(telling.length > NAMED_EFFECTS ? [`and ${telling.length - NAMED_EFFECTS} more`] : []),
  ].join('; ');
}

function grounds(
  { session, config }: SessionContext,
  { stopped, planted }: Remaining,
): Pick<Stop, 'rule' | 'blame'> & { why: string } {
  const rule = stopped[0]?.kind ?? 'unresolved';
  const flag = session.marks.openFlags().at(-1);
  const blame = flag
    ? { tool: flag.tool, origin: flag.origin }
    : (planted?.from ?? (session.marks.isTainted() ? session.marks.firstExposure() : undefined));
  if (rule === 'change-guard-settings') return { rule, blame, why: 'those files decide whether the guard runs.' };
  if (rule === 'too-complex')
    return { rule, blame, why: 'the command is too long or too deeply nested. Shorter ones can be judged.' };
  if (flag) return { rule: 'flagged', blame, why: `this conversation is flagged: ${describeFlag(flag)}.` };
  if (rule === 'leave-sandbox')
    return { rule, blame, why: 'outside it, a command and all that it runs can read your keys and reach any host.' };
  if (planted)
    return {
      rule,
      blame,
      why: `${label(redact(planted.address))} came from ${describeExposure(planted.from)}, not from the user.`,
    };
  if (!blame)
    return { rule, why: 'instruction files and other text can steer a conversation before any tool is used.' };
  const mode = config.settings.mode === 'strict' ? ', and the mode is strict' : '';
  return {
    rule,
    blame,
    why: `this conversation has read untrusted content, such as ${describeExposure(blame)}${mode}.`,
  };
}

/** Whether a call must stop, and why. */
export function weighCall(context: SessionContext, call: ToolCall, effects: readonly Effect[]): Weighed {
  const level = context.session.level();
  const ruling = judge(effects, {
    level,
    mode: context.config.settings.mode,
    isOpenHost: (host) => isOpenHost(context, host),
  });
  const remaining =
    ruling.verdict === 'ask' ? applyShortcuts(context, call, ruling.stopped) : { stopped: ruling.stopped };
  const objection = checkEnvelopes(context, call, effects);
  const { stopped } = remaining;
  if (stopped.length === 0 && !objection) return ruling.verdict === 'pass' ? 'pass' : 'quieted';

  const own = stopped.length > 0 ? { ...grounds(context, remaining), summary: summarise(context, stopped) } : undefined;
  const verdict = ruling.verdict === 'ask' && !objection ? 'ask' : 'hold';
  const stop: Stop = {
    verdict,
    rule: objection?.rule ?? own?.rule ?? '',
    level,
    summary: [objection?.summary, own?.summary].filter(Boolean).join('; '),
    effects: stopped,
    scopes: verdict === 'ask' ? scopesOf(call, stopped) : [],
    blame: own?.blame,
  };
  return { stop, why: [objection?.why, own?.why].filter(Boolean).join(' Also, ') };
}
