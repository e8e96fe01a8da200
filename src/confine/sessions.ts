import { type Context, withWorktrees } from '../guard/context.js';
import { isConfined } from '../state/runs.js';
import { Session, sessionsOf } from '../state/session.js';

export interface LiveSession {
  id: string;
  agent: string;
  /** It was started by a `devops run` that is still going. */
  confined: boolean;
}

export function liveSessions(context: Context): LiveSession[] {
  return withWorktrees(context).flatMap(({ store }) =>
    sessionsOf(store)
      .filter(({ id }) => new Session(store, id).isLive())
      .map(({ id, agent }) => ({ id, agent, confined: isConfined(store.user, id) })),
  );
}
