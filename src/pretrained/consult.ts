import { sha256Hex } from '../crypto/digest.js';
import type { Rule } from '../detect/rule.js';
import { PRETRAINED_RULE } from '../detect/second-signal.js';
import type { JudgedPassage } from '../detect/second-stage.js';
import { tried } from '../text/outcome.js';
import { messageOf } from '../text/problem.js';
import { Helper, type Judgement, TOO_LATE } from './helper.js';
import { recordPath, stampOf } from './record.js';

/** By text. */
export type Judgements = ReadonlyMap<string, Judgement>;

/** How long a command waits for one text, the loading of the model included. */
export const COMMAND_WAIT_MS = 60_000;
/** More than `judgePassages` reads, so that it still sees that a text goes on. */
const MOST_CHARS = 1 << 20;
/** The helper stops this much sooner, to finish its passage and hand in what it has. */
const MARGIN_MS = 300;
/** A helper that fails at once is not started again for each text. */
const RETRY_MS = 30_000;
const CHECK_MS = 1000;
const MAX_REMEMBERED = 2000;

interface Running {
  helper: Helper;
  path: string;
  stamp: string;
  startedAt: number;
  check: NodeJS.Timeout;
  /** By the digest of the text. */
  remembered: Map<string, Judgement>;
}

let running: Running | undefined;
let idleMs = 60_000;
let neededUntil = 0;

/** For the resident, whose helper stays as long as it does. */
export function keepHelper(): void {
  idleMs = Number.POSITIVE_INFINITY;
}

const stampAt = (path: string): string | undefined => tried(() => stampOf(path)).value;

export function isInstalled(): boolean {
  return stampAt(recordPath()) !== undefined;
}

export function isInUse(rules: readonly Rule[]): boolean {
  return rules.some(({ id, engine }) => id === PRETRAINED_RULE && engine === 'model') && isInstalled();
}

function stop(): void {
  running?.helper.stop({ error: 'it was replaced or removed meanwhile' });
  clearInterval(running?.check);
  running = undefined;
}

function start(path: string, stamp: string): Running {
  const isOfUse = running && (!running.helper.failure || performance.now() - running.startedAt < RETRY_MS);
  if (running?.path === path && running.stamp === stamp && isOfUse) return running;
  stop();
  const helper = new Helper(path);
  const check = setInterval(() => {
    if (stampAt(path) !== stamp || performance.now() - neededUntil > idleMs) stop();
  }, CHECK_MS).unref();
  running = { helper, path, stamp, startedAt: performance.now(), check, remembered: new Map() };
  return running;
}

/**
 * What the installed model makes of each text, within `waitMs` for all of them. Without a model there is no entry.
 * It reads the environment only before it first waits.
 */
export async function consult(texts: readonly string[], waitMs: number): Promise<Judgements> {
  const judgements = new Map<string, Judgement>();
  const wanted = new Set(texts.filter((text) => /\S/.test(text)));
  const path = recordPath();
  const stamp = wanted.size > 0 && stampAt(path);
  if (!stamp) return judgements;
  neededUntil = Math.max(neededUntil, performance.now() + waitMs);
  let started: Running;
  try {
    started = start(path, stamp);
  } catch (error) {
    // Node throws for some failures to start a process, such as too little memory.
    return new Map([...wanted].map((text) => [text, { error: `its process failed: ${messageOf(error)}` }]));
  }
  const { helper, remembered } = started;
  const until = Date.now() + waitMs - MARGIN_MS;
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<Judgement>((done) => {
    timer = setTimeout(done, waitMs, TOO_LATE);
  });
  let last: Judgement | undefined;
  for (const text of wanted) {
    const sent = text.slice(0, MOST_CHARS);
    const key = sha256Hex(Buffer.from(sent, 'utf16le'));
    if (last !== TOO_LATE) last = remembered.get(key) ?? (await Promise.race([helper.judge(sent, until), late]));
    const judgement = last ?? TOO_LATE;
    judgements.set(text, judgement);
    if ('error' in judgement || judgement.isPartial) continue;
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    remembered.set(key, judgement);
  }
  clearTimeout(timer);
  return judgements;
}

export function passagesOf(judgement: Judgement | undefined): JudgedPassage[] | undefined {
  return judgement && 'passages' in judgement ? judgement.passages : undefined;
}
