import type { Floor } from '../config/floor.js';
import type { Effect, ToolCall } from '../effects/effect.js';
import { isOnEgressList } from '../effects/egress.js';
import type { World } from '../effects/world.js';
import type { Facts } from '../policy/facts.js';
import { restrictionOn } from '../policy/permissions.js';

/** What is said of a tool or program for want of a row. A user's row may still say better. */
const isGuess = ({ kind, basis }: Effect): boolean =>
  basis !== undefined || /^(?:unknown-tool|exec|unresolved|read)$/.test(kind);

/** Otherwise a row that calls `git` harmless would take a push out of reach of the system's `deny`. */
export function floorInWorld(floor: Floor, places: Facts['places']): World['floor'] {
  const { tables, credentials, kinds, hasRows, restrictions, removedHosts } = floor;
  const keeps = (effect: Effect, call: ToolCall): boolean => {
    const facts = { call, effects: [effect], commands: [], places, restrictions };
    return (
      kinds.includes(effect.kind) ||
      (hasRows && !isGuess(effect)) ||
      isOnEgressList(effect.target ?? '', effect.request?.address, removedHosts) ||
      (restrictionOn(facts, 'deny') ?? restrictionOn(facts, 'ask')) !== undefined
    );
  };
  return { tables, credentials, keeps };
}
