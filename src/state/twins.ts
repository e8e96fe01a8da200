import { type Folder, record } from '../platform/folder.js';
import { type JsonObject, parseObject } from '../text/json.js';

// An agent gives one event to each layer that wires us: `init`, a team's, the plugin, managed settings. The first judges.

const EVENTS = 'twins/events';
/** Longer than any hook lasts. */
const KEPT_MS = 60_000;
/** An agent starts the hooks of one event together or in a row. An older verdict was on an earlier call. */
const TOGETHER_MS = 15_000;
const REFRESH_MS = 3_600_000;
const FORGOTTEN_MS = 30 * 24 * REFRESH_MS;
/** Only events without an id or a time come again with the same bytes. Past this many, each layer judges. */
const MAX_REPEATS = 50;

function ageOf(user: Folder, name: string): number {
  return Math.abs(Date.now() - (user.stat(name)?.modified ?? 0));
}

export function noteLayered(user: Folder, agent: string): void {
  if (ageOf(user, `twins/${agent}`) > REFRESH_MS) user.replace(`twins/${agent}`, record({}));
}

/** Whether a plugin or a managed hook of this agent has run lately. */
export function isLayered(user: Folder, agent: string): boolean {
  return ageOf(user, `twins/${agent}`) < FORGOTTEN_MS;
}

/** A layer's nth sight of some bytes pairs with the others' nth, so that a call made again is judged again. */
export function takeTurn(user: Folder, event: string, layer: string): { turn: string; isFirst: boolean } | undefined {
  for (let count = 0; count < MAX_REPEATS; count++) {
    const turn = `${EVENTS}/${event}-${count}`;
    if (!user.create(`${turn}.seen-${layer}`, record({}))) continue;
    const isFirst = user.create(`${turn}.judge`, record({}));
    return isFirst || ageOf(user, `${turn}.judge`) < TOGETHER_MS ? { turn, isFirst } : undefined;
  }
  return undefined;
}

export function leaveAnswer(user: Folder, turn: string, answer: object): void {
  user.replace(`${turn}.answer`, record(answer));
}

export function answerLeft(user: Folder, turn: string): JsonObject | undefined {
  return parseObject(user.read(`${turn}.answer`));
}

/** The time is written out, since a file's own can lag behind the clock. */
export function noteRepeated(user: Folder, agent: string, layer: string): void {
  user.replace(`twins/${agent}.repeated-${layer}`, record({ at: Date.now() }));
}

export function lastRepeated(user: Folder, agent: string, layer: string): number {
  return Number(parseObject(user.read(`twins/${agent}.repeated-${layer}`))?.at ?? 0);
}

export function pruneTurns(user: Folder): void {
  for (const name of user.list(EVENTS).map((file) => `${EVENTS}/${file}`)) {
    if (ageOf(user, name) > 2 * KEPT_MS) user.remove(name);
  }
}
