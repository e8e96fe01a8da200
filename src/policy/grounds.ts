import type { Effect } from '../effects/effect.js';
import { partsOfEntry } from '../effects/egress.js';
import { isListed } from '../effects/hosts.js';
import { shortened } from '../effects/paths.js';
import { describeExposure, describeFlag, INSTRUCTIONS } from '../intent/exposure.js';
import { label } from '../text/display.js';
import { explainError, type Problem } from '../text/problem.js';
import { redact } from '../text/secrets.js';
import type { Coverage } from './coverage.js';
import { FAULT_RULE, type Grounds, OWNERS_RULES, type Stop } from './decision.js';
import type { Facts, Objection, Rules } from './facts.js';
import type { Restriction } from './permissions.js';
import { ruleText } from './rule.js';
import { describeEffect } from './wording.js';

const NAMED_EFFECTS = 3;
const RULE_WORDS = 6;

const OWNERS = {
  stop: {
    summary: 'the owner has stopped this session',
    why: 'Make no more calls. Say what is done and what is left, and end your turn.',
  },
  pause: {
    summary: 'the owner has paused this session',
    why: 'Say where you are and wait. Repeat this call once the session is resumed.',
  },
  message: {
    summary: 'the owner has a message for you first',
    why: 'The call did not run. Repeat it, unless the message changes your plan.',
  },
};

function forged(mac: string): Grounds {
  return {
    rule: 'forged-envelope',
    summary: `it carries an envelope whose MAC is ${mac}`,
    why: 'the guard did not seal that text as it stands. Quote the words of such content, never its tags.',
  };
}

const OBJECTIONS: Record<Objection, Grounds> = {
  'missing-mac': forged('missing'),
  'wrong-mac': forged('wrong or expired'),
  'envelope-in-file': {
    rule: 'envelope-in-file',
    summary: 'it would write a file back with the envelope that it was read in',
    why: 'the envelope is not part of the file. Write the text without its tags.',
  },
  'placeholder-in-file': {
    rule: 'placeholder-in-file',
    summary: "it would put one of the guard's placeholders into a file",
    why: 'the placeholder stands for text that you were not shown, which would be lost. Edit only the lines that must change.',
  },
};

function summarise(effects: readonly Effect[], { places }: Facts): string {
  // Beside a graver effect, that a program also runs or sends is not worth a reader's time.
  const isImplied = ({ kind, via }: Effect): boolean =>
    /^(?:exec|write|send|fetch|search)$/.test(kind) &&
    effects[0]?.kind !== kind &&
    effects[0]?.via === via &&
    (effects[0].kind === 'send-secret' || kind === 'exec');
  const alike = new Map(
    effects.map((effect) => [JSON.stringify({ ...effect, request: !effect.request, owners: undefined }), effect]),
  );
  const telling = [...alike.values()].filter((effect) => !isImplied(effect));
  const shorten = (target: string): string => redact(shortened(target, places.root, places.home));
  const sentences = [...new Set(telling.map((effect) => describeEffect(effect, shorten)))];
  const more = sentences.length - NAMED_EFFECTS;
  return [...sentences.slice(0, NAMED_EFFECTS), ...(more > 0 ? [`and ${more} more`] : [])].join('; ');
}

/** Without this, a person who has listed the host would think that the list is ignored. */
function nearMiss(effects: readonly Effect[], egress: readonly string[]): string {
  const listed = egress.map(partsOfEntry).filter(({ port, path }) => port ?? path);
  const isNear = ({ kind, target = '' }: Effect): boolean =>
    kind === 'fetch' && listed.some(({ host, isExact }) => isListed(target, [isExact ? `=${host}` : host]));
  return effects.some(isNear) ? ' (egress.yml lists that host only with another port or path)' : '';
}

export function ownersGrounds({ halt }: Facts): Grounds {
  return { rule: OWNERS_RULES[halt ?? 'message'], ...OWNERS[halt ?? 'message'] };
}

export function faultGrounds(fault: Problem): Grounds {
  return { rule: FAULT_RULE, summary: 'the guard cannot work', why: explainError(fault) };
}

export function tamperGrounds(effects: readonly Effect[], facts: Facts): Grounds {
  const why = 'If it is needed, ask the user to do it in a terminal of their own.';
  return { rule: 'self-protection', summary: summarise(effects, facts), why };
}

export function schemaGrounds(mismatch: string, { call }: Facts): Grounds {
  const summary = `in the arguments of ${label(call.name)}, ${mismatch}`;
  return { rule: 'argument-schema', summary, why: 'Correct the arguments.' };
}

/** A repository may have written the rule, so only its harmless characters are shown. */
export function restrictionGrounds({ permission, effects }: Restriction, facts: Facts): Grounds {
  const { answer, rule, origin, isDropped } = permission;
  const words = ruleText(rule)
    .split(' ')
    .slice(0, RULE_WORDS)
    .map((word) =>
      word
        .split('*')
        .map((part) => part && label(part))
        .join('*'),
    );
  const where = origin.startsWith('/') ? label(shortened(origin, facts.places.root, facts.places.home)) : origin;
  const place = isDropped
    ? `from the last trusted version of ${where}. It has since been taken out, and the user's \`devops trust\` drops it`
    : `in ${where}`;
  const matched = `it matches the rule "${answer}: ${words.join(' ')}" ${place}.`;
  return {
    rule: `${answer}-permission`,
    summary: effects.length > 0 ? summarise(effects, facts) : `${label(facts.call.name)} would run`,
    why: matched,
    permissions: [permission],
  };
}

function effectGrounds(
  { uncovered, planted, stranger }: Coverage,
  facts: Facts,
  { mode, egress }: Rules,
): Grounds & Pick<Stop, 'blame'> {
  const rule = uncovered[0]?.kind ?? 'unresolved';
  const flag = facts.history?.flags.at(-1);
  const blame = flag
    ? { tool: flag.tool, origin: flag.origin }
    : (stranger?.from ?? planted?.from ?? facts.history?.firstExposure);
  const because = (why: string): Grounds & Pick<Stop, 'blame'> => ({
    rule,
    summary: summarise(uncovered, facts) + nearMiss(uncovered, egress),
    why,
    blame,
  });
  if (rule === 'change-guard-settings') return because('those files decide whether the guard runs.');
  if (rule === 'too-complex')
    return because('the command is too long or too deeply nested. Shorter ones can be judged.');
  if (flag) return { ...because(`${describeFlag(flag)}, so only reading goes on unasked.`), rule: 'flagged' };
  if (rule === 'leave-sandbox')
    return because('outside it, a command and all that it runs can read your keys and reach any host.');
  if (stranger) {
    const read = stranger.from ? ` It appears in ${describeExposure(stranger.from)}.` : '';
    return because(
      `the value of its argument "${label(stranger.argument)}" came neither from the user nor from their own records.${read}`,
    );
  }
  if (planted)
    return because(
      `${label(redact(planted.address))} ${planted.isUnsure ? 'may have come' : 'came'} from ${describeExposure(planted.from)}, not from the user.`,
    );
  if (!blame) return because('instruction files and other text can steer a conversation before any tool is used.');
  const strict = mode === 'strict' ? ', and the mode is strict' : '';
  const cause =
    blame.tool === INSTRUCTIONS
      ? 'instructions that the user did not type can steer this conversation'
      : 'this conversation has read untrusted content';
  return because(`${cause}, such as ${describeExposure(blame)}${strict}.`);
}

/** Why a call stops: for what it carries, for what it would do, or for both. */
export function stopGrounds(coverage: Coverage, facts: Facts, rules: Rules): Grounds & Pick<Stop, 'blame'> {
  const objection = facts.objection && OBJECTIONS[facts.objection];
  if (objection && coverage.uncovered.length === 0) return objection;
  const own = effectGrounds(coverage, facts, rules);
  if (!objection) return own;
  return {
    rule: objection.rule,
    summary: `${objection.summary}; ${own.summary}`,
    why: `${objection.why} Also, ${own.why}`,
    blame: own.blame,
  };
}
