import { fitsAnyCase } from '../policy/matching.js';
import { KIN } from '../policy/permissions.js';
import { type Permission, parseRule, type Rule, ruleText, whyNotAllowable } from '../policy/rule.js';
import { suggest } from '../simulate/replay/suggest.js';
import { tried } from '../text/outcome.js';
import type { Report } from './report.js';
import { isStop, namesIn, type Step } from './story.js';
import { isOnlyAudited } from './totals.js';

export interface Advice {
  /** Together, since one call can need several. */
  rules: Rule[];
  /** The logged stops that it would have removed. Undefined for a habit that the log says too little about. */
  removes?: number;
  /** Some of them ran in `audit` mode, so nobody has said yes to those. */
  isUnreviewed?: boolean;
}

function allowable(text: string): Rule | undefined {
  const rule = tried(() => parseRule(text)).value;
  return rule && !whyNotAllowable(rule) ? rule : undefined;
}

/** A `deny` or an `ask` wins over an `allow`. One remote or path has many names, so only hosts are told apart. */
function mayOverrule({ answer, rule }: Permission, { kind, target = '' }: Rule): boolean {
  if (answer === 'allow' || (rule.kind !== kind && !KIN[rule.kind]?.some((kin) => kin === kind))) return false;
  return !/^(?:fetch|send|install|tool)$/.test(kind) || fitsAnyCase(rule.target ?? '*', target);
}

/**
 * The rules that would have removed most stops. The guard logs with a stop the rules that would have lifted it, and
 * none where nothing would. Only a stop that got a yes counts, once for each yes: an agent that an attacker steers
 * can repeat a call as often as it likes.
 */
export function adviceOf({ stories, present, check }: Report): Advice[] {
  const stops = stories.flatMap(({ steps }) => steps.filter(({ event }) => event.always && isStop(event)));
  const refused = new Set(
    stops.flatMap(({ event, answer }) => (answer?.event.event === 'rejected' ? namesIn(event.always) : [])),
  );
  const inForce = new Set(
    present.permissions.flatMap(({ answer, rule }) => (answer === 'allow' ? ruleText(rule) : [])),
  );
  const isSound = (text: string): boolean => {
    const rule = allowable(text);
    return (
      rule !== undefined &&
      !refused.has(text) &&
      !present.permissions.some((permission) => mayOverrule(permission, rule))
    );
  };
  const counted = new Map<Step, Step>();
  for (const stop of check.faults.length > 0 ? [] : stops) {
    if (isOnlyAudited(stop.event)) counted.set(stop, stop);
    else if (stop.answer?.event.event === 'approved') counted.set(stop.answer, stop);
  }
  const removable = [...counted.values()]
    .map(({ event }) => ({ project: '', always: namesIn(event.always).filter((text) => !inForce.has(text)), event }))
    .filter(({ always }) => always.every(isSound));
  const unreviewed = new Set(removable.flatMap(({ always, event }) => (isOnlyAudited(event) ? always : [])));
  // A later suggestion may count on an earlier one, so each is credited only with what it removes alone.
  const suggestions = suggest(removable)
    .map(({ rules }) => ({
      rules,
      removes: removable.filter(({ always }) => always.length > 0 && always.every((text) => rules.includes(text)))
        .length,
    }))
    .filter(({ removes }) => removes > 1)
    .sort((one, other) => other.removes - one.removes);
  const named = suggestions.flatMap(({ rules }) => rules);
  return [
    ...suggestions.map(({ rules, removes }) => ({
      rules: rules.map(parseRule),
      removes,
      isUnreviewed: rules.some((text) => unreviewed.has(text)),
    })),
    ...present.habits
      .filter((text) => !named.includes(text) && isSound(text))
      .map((text) => ({ rules: [parseRule(text)] })),
  ];
}
