import { pendingClaims } from '../guard/approve.js';
import { type Context, openProject } from '../guard/context.js';
import { noProjectRoot } from '../platform/project.js';
import { allSessions } from '../state/session.js';
import { visibleLine } from '../text/display.js';
import { tried } from '../text/outcome.js';

/** A line for each project in which claims wait: a second terminal seldom opens in the agent's folder. */
export function claimsElsewhere({ machine }: Context): string[] {
  const roots = new Set(tried(() => allSessions(machine.user)).value?.map(({ root }) => root));
  const waiting = [...roots].flatMap((root) => {
    const { store } = openProject(machine, root);
    const claims = tried(() => pendingClaims(store)).value ?? [];
    if (store.root === noProjectRoot())
      return claims.map(({ id }) =>
        visibleLine(`Waiting, from a client without a project. In any folder: devops approve ${id}`),
      );
    const count = claims.length;
    return count ? `${count} waiting in ${visibleLine(store.root)}. Run \`devops approve\` there.` : [];
  });
  return [...new Set(waiting)];
}
