import type { Reply } from '../agents/adapter.js';
import { withinDeadline } from '../hooks/deadline.js';
import { respond } from '../hooks/respond.js';
import type { Request } from './wire.js';

/** The longest that one event may keep the others waiting. A slower one is left to a process of its own. */
const TURN_MS = 2000;

/** The script's and Bash's own. Most differ at every call, and the C library never frees a value once set. */
const SHELL_VARIABLE = /^(?:BASH\w*|DEVOPS_SCAN|EPOCH(?:REALTIME|SECONDS)|PPID|S?RANDOM|SECONDS)$/;

let adopted = new Map<string, string | undefined>(Object.entries(process.env));

function adopt(environment: Map<string, string>): void {
  for (const name of adopted.keys()) if (!environment.has(name)) delete process.env[name];
  for (const [name, value] of environment) {
    if (adopted.get(name) !== value && !SHELL_VARIABLE.test(name)) process.env[name] = value;
  }
  adopted = environment;
}

/**
 * Runs the cold path's handler in the hook's folder and environment. Nothing that it does here waits, so no other
 * request can change those under it. It throws a Problem if the event outlasts its turn.
 */
export function answer({ caller, cwd, environment, event }: Request): Promise<Reply> {
  adopt(environment);
  process.chdir(cwd);
  try {
    return withinDeadline(() => respond(caller, event, (work) => work()), TURN_MS);
  } finally {
    process.chdir('/');
  }
}
