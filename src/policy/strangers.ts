import type { Effect, Target } from '../effects/effect.js';
import type { Exposure } from '../intent/exposure.js';
import { phrasesNaming, wordsIn } from '../intent/targets.js';
import type { Facts } from './facts.js';
import { isAllowedRecipient } from './permissions.js';
import { scopeOfTarget } from './scopes.js';

/** A declared target that came neither from the user nor from their own records. */
export interface Stranger {
  argument: string;
  from?: Exposure | undefined;
}

export function strangerIn({ declared }: Effect, facts: Facts): Stranger | undefined {
  const { call, history } = facts;
  const origins = history?.targetOrigins;
  const isVouchedFor = (target: Target): boolean =>
    phrasesNaming(target, call.name).some((phrase) => origins?.wasSaid(phrase) || history?.wasNamed(phrase)) ||
    origins?.isOwnRecord(target.sort, target.value) ||
    history?.remembers(scopeOfTarget(call, target)) ||
    isAllowedRecipient(target.value, facts);
  const found = declared?.targets.find((target) => !isVouchedFor(target));
  if (!found) return undefined;
  const from = origins?.whereRead(wordsIn(found.value)) ?? history?.firstSeen([found.value])?.from;
  return { argument: found.argument, from };
}
