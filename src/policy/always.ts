import type { Effect } from '../effects/effect.js';
import { shortened } from '../effects/paths.js';
import { redact } from '../text/secrets.js';
import { coverageOf } from './coverage.js';
import type { Facts, Rules } from './facts.js';
import { mayStand } from './permissions.js';
import { type Permission, type Rule, ruleText } from './rule.js';
import { recipientsIn, scopeOf } from './scopes.js';

/** The rules that an "always" would add. */
export interface Always {
  rules: Rule[];
  /** With them, the same call would not stop again. */
  isWhole: boolean;
}

/** Only a target that reads back as itself can stand in a rule. */
function isPlain({ target = '' }: Rule): boolean {
  return /^[^*\s\p{C}]+(?: [^*\s\p{C}]+)*$/u.test(target) && target.length < 900 && redact(target) === target;
}

function rulesFor(effect: Effect, facts: Facts): Rule[] {
  const scope = scopeOf(effect);
  // No rule for a tool covers a stranger among its declared targets.
  if (!scope || !mayStand(effect, facts) || effect.declared?.targets.length) return [];
  const { kind, target } = scope;
  const { root, home } = facts.places;
  if (kind === 'unknown-tool' || (effect.isOfTool && target === facts.call.name)) return [{ kind: 'tool', target }];
  if (kind === 'push' || kind === 'post') {
    const own: Rule = { kind, target };
    return target.includes(' ')
      ? []
      : scope.isDefaultBranch
        ? [own, { kind, target: `${target} ${effect.branch}` }]
        : [own];
  }
  const place = kind === 'write-lasting' ? effect.target : target;
  // The project as a whole is no path to say "always" to.
  if (
    kind === 'follow-up' ||
    place === undefined ||
    (place.startsWith('/') && `${root}/`.startsWith(`${place.replace(/\/$/, '')}/`) && kind !== 'write-outside')
  )
    return [];
  return [{ kind, target: shortened(place, root, home) }];
}

/** A rule that names an effect need not lift its stop: after "don't push", none does. */
function wouldCover(added: readonly Rule[], stopped: readonly Effect[], facts: Facts, policy: Rules): boolean {
  const { history } = facts;
  if (!history) return false;
  const allowances = added.map((rule): Permission => ({ answer: 'allow', rule, origin: 'always' }));
  const findAllowance = (fits: (rule: Rule) => boolean): Permission | undefined =>
    history.findAllowance(fits) ?? allowances.find(({ rule }) => fits(rule));
  return coverageOf(stopped, { ...facts, history: { ...history, findAllowance } }, policy).uncovered.length === 0;
}

export function alwaysFor(stopped: readonly Effect[], facts: Facts, policy: Rules): Always {
  const each = stopped.map((effect) => rulesFor(effect, facts).filter(isPlain));
  const isWhole = each.every((rules) => rules.length > 0);
  const addressed = recipientsIn(facts.call, stopped).map((target): Rule => ({ kind: 'recipient', target }));
  // A rule for a tool would also cover its merges and deploys, to which no yes is remembered.
  const rules = [...each.flat(), ...addressed.filter(isPlain)].filter(
    ({ kind }) => isWhole || !/^(?:tool|recipient)$/.test(kind),
  );
  const missing = [...new Map(rules.map((rule) => [ruleText(rule), rule]))]
    .filter(([text]) => !facts.history?.findAllowance((rule) => ruleText(rule) === text))
    .map(([, rule]) => rule);
  return { rules: missing, isWhole: isWhole && missing.length > 0 && wouldCover(missing, stopped, facts, policy) };
}
