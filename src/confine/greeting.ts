import type { SessionContext } from '../guard/context.js';
import type { Remarks } from '../guard/remarks.js';
import { currentRun, isConfined } from '../state/runs.js';

const CONFINED =
  "devops: this session is confined. Its commands reach only listed hosts, and cannot read credentials (such as .env) or the guard's state.";
const ADVICE = 'If that stops honest work, tell the user, who can widen it in confinement.yml. Do not work around it.';
const NOT_CONFINED =
  'devops: this session is not confined, so code that it runs can read your credentials and reach any host. `devops run` starts one that is.';

/** That nothing confines it is for the person alone: the model has no honest use for it. */
export function greeting({ store, session }: SessionContext): Remarks {
  if (!currentRun() || !isConfined(store.user, session.id)) return { notice: NOT_CONFINED };
  return { notice: CONFINED, warning: `${CONFINED} ${ADVICE}` };
}
