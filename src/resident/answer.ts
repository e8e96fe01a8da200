import type { Reply } from '../agents/adapter.js';
import { withinDeadline } from '../hooks/deadline.js';
import { mayNeedModel, textsToJudge } from '../hooks/preread.js';
import { respond } from '../hooks/respond.js';
import { consult, type Judgements } from '../pretrained/consult.js';
import type { Request } from './wire.js';

/** The longest that one event may keep the others waiting. A slower one is left to a process of its own. */
const TURN_MS = 2000;
/** From the greeting: until when the pretrained model may answer, and a turn may start. The hook waits five seconds. */
const MODEL_MS = 2500;
const LAST_TURN_MS = 2900;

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
 * Runs work in the hook's folder and environment. None of it waits, so no other request can change those under it.
 * It throws a Problem if the work outlasts its turn.
 */
function takeTurn<Result>({ cwd, environment }: Request, work: () => Result): Result {
  adopt(environment);
  process.chdir(cwd);
  try {
    return withinDeadline(work, TURN_MS);
  } finally {
    process.chdir('/');
  }
}

/**
 * Runs the cold path's handler. An event that needs the pretrained model takes two turns, and others are served in
 * between. `greetedAt` is when the hook began to wait. Undefined if it may have gone cold by now.
 */
export async function answer(request: Request, greetedAt: number): Promise<Reply | undefined> {
  const { caller, event } = request;
  const waited = (): number => performance.now() - greetedAt;
  const serve = (judgements?: Judgements): Promise<Reply> =>
    takeTurn(request, () => respond({ ...caller, judgements }, event, (work) => work()));
  adopt(request.environment);
  if (!mayNeedModel(caller)) return serve();
  const texts = takeTurn(request, () => textsToJudge(caller, event));
  const judgements = await consult(texts, MODEL_MS - waited());
  return waited() > LAST_TURN_MS ? undefined : serve(judgements);
}
