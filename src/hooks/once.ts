import { createHash } from 'node:crypto';
import type { Hook, Reply } from '../agents/adapter.js';
import type { Folder } from '../platform/folder.js';
import { packageVersion, userConfigDir } from '../platform/places.js';
import {
  answerLeft,
  isLayered,
  lastRepeated,
  leaveAnswer,
  noteLayered,
  noteRepeated,
  pruneTurns,
  takeTurn,
} from '../state/twins.js';
import { tried } from '../text/outcome.js';

/** Below the deadline, so that there is time left to judge the event after all. */
const WAIT_MS = 5000;
const POLL_MS = 2;
/** Variables that can change a verdict. A hook that was given other values speaks only for itself. */
const DECIDING = /^(?:DEVOPS_(?!SCAN$|RESIDENT$)|CLAUDE_CODE_SESSION_ATTENDED$)/;

const LAYERS = ['plugin', 'managed', 'team'];
/** Two hooks under one name would count each other's sights, and a third would then repeat an earlier call's verdict. */
const OF_INIT = ['user', 'devin'];

interface Sight {
  hook: Hook;
  agent: string;
  scope?: string;
}

/** Either what to say in place of judging, or whom to tell of the judgement. Undefined tells of a failure. */
export interface Turn {
  echo?: Reply;
  /** When this layer last repeated another's answer. */
  repeatedAt?: number;
  tell?(reply: Reply | undefined): void;
}

function nameOf({ hook, agent }: Sight, input: Uint8Array): string {
  const variables = Object.entries(process.env).filter(([name]) => DECIDING.test(name));
  // Each layer may be a copy of its own, and an older one passes what a newer one stops.
  const setting = JSON.stringify([hook, agent, packageVersion(), userConfigDir(), variables.sort()]);
  return createHash('sha256').update(setting).update(input).digest('hex').slice(0, 32);
}

function awaitAnswer(user: Folder, turn: string): Reply | undefined {
  const pause = new Int32Array(new SharedArrayBuffer(4));
  for (const end = performance.now() + WAIT_MS; performance.now() < end; Atomics.wait(pause, 0, 0, POLL_MS)) {
    const answer = answerLeft(user, turn);
    if (!answer) continue;
    const { status, stdout, stderr } = answer;
    const isWhole = (status === 0 || status === 2) && typeof stdout === 'string' && typeof stderr === 'string';
    return isWhole ? { status, stdout, stderr } : undefined;
  }
  return undefined;
}

/**
 * Has one layer judge an event that several see. No hook stands down for what a settings file says: it does so only
 * once another has answered these very bytes, and it repeats that verdict. On any doubt it judges for itself.
 */
export function turnAt(user: Folder, sight: Sight, input: Uint8Array, neutral: Reply): Turn {
  const { hook, agent, scope = 'project' } = sight;
  const take = (): Turn => {
    const isLayer = LAYERS.includes(scope);
    if (isLayer) noteLayered(user, agent);
    else if (!isLayered(user, agent)) return {};
    const event = nameOf(sight, input);
    if (event.startsWith('0') || hook === 'session-start') pruneTurns(user);
    const layer = isLayer || OF_INIT.includes(scope) ? scope : 'project';
    const taken = takeTurn(user, event, layer);
    const echo = taken && !taken.isFirst ? awaitAnswer(user, taken.turn) : undefined;
    if (echo) {
      noteRepeated(user, agent, layer);
      return { echo };
    }
    const repeatedAt = lastRepeated(user, agent, layer);
    if (!taken?.isFirst) return { repeatedAt };
    // An envelope or the standing policy is to be said once, and a tool's output is never stored.
    const isVerdict = hook === 'pre-tool' || hook === 'user-prompt';
    return {
      repeatedAt,
      tell: (reply) => tried(() => leaveAnswer(user, taken.turn, (reply && (isVerdict ? reply : neutral)) ?? {})),
    };
  };
  return tried(take).value ?? {};
}
