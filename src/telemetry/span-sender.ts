// Empties one queue of spans and exits. It is started with the `OTEL_*` variables and no others.
import { basename, dirname } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { claimStart, STALE_MS } from '../platform/background.js';
import { DiskFolder } from '../platform/disk-folder.js';
import { now, record, STATE_VERSION } from '../platform/folder.js';
import { codeOf } from '../platform/read.js';
import { parseObject } from '../text/json.js';
import { exportSpans } from './otlp.js';
import { QUEUES, type QueuedSpan, senderMarker } from './span-queue.js';

const POLL_MS = 250;
const IDLE_MS = 5000;
/** However the collector stalls, this sender has gone before its marker is stale. */
const BATCH_MS = STALE_MS / 2;
const BATCH_SPANS = 512;
const KEPT_SPANS = 5000;
const KEPT_MS = 24 * 60 * 60 * 1000;

const [path = '', queue = ''] = process.argv.slice(2);
const user = new DiskFolder(dirname(path), basename(path));
const marker = senderMarker(queue);

function files(ending = ''): string[] {
  const names = user.list(QUEUES).filter((name) => name.endsWith(ending));
  return names.sort().map((name) => `${QUEUES}/${name}`);
}

function waiting(): string[] {
  return files(`.${queue}.json`);
}

/** Of every queue, since one whose variables have changed has no sender. */
function dropOldest(): void {
  const old = files().filter((file) => Date.now() - (user.stat(file)?.modified ?? Date.now()) > KEPT_MS);
  for (const file of [...old, ...files('.json').slice(0, -KEPT_SPANS)]) user.remove(file);
}

/** The marker stays, so that hooks wait before they start another sender, and `devops doctor` can name the cause. */
function giveUp(failure: string): never {
  if (user.stat(marker)) user.replace(marker, record({ ts: now(), failure }));
  process.exit(1);
}

async function send(batch: readonly string[]): Promise<void> {
  user.replace(marker, record({ ts: now() }));
  const spans = batch.map((file) => parseObject(user.read(file))).filter((span) => span?.v === STATE_VERSION);
  const limit = setTimeout(giveUp, BATCH_MS, 'no answer in time');
  const { error, rejected } = spans.length > 0 ? await exportSpans(spans as unknown as QueuedSpan[]) : { rejected: 0 };
  clearTimeout(limit);
  const code = String((error && codeOf(error)) ?? '');
  // A batch that is refused for what it holds would block all those behind it.
  if (!error || /^(?:400|413)$/.test(code)) for (const file of batch) user.remove(file);
  // Only a code is kept: the rest is the collector's text.
  if (error) giveUp(/^\d+$/.test(code) ? `HTTP status ${code}` : code || 'no answer, or a request to try later');
  if (rejected > 0) giveUp(`it rejected ${rejected} of ${spans.length}`);
}

async function sendUntilIdle(): Promise<void> {
  for (let lastSent = performance.now(); performance.now() - lastSent < IDLE_MS; ) {
    const batch = waiting().slice(0, BATCH_SPANS);
    if (batch.length > 0) {
      await send(batch);
      lastSent = performance.now();
    }
    if (batch.length < BATCH_SPANS) await pause(POLL_MS);
  }
}

// With no marker, the folder was deleted, and must not come back.
const watch = setInterval(() => user.stat(marker) ?? process.exit(), POLL_MS);
dropOldest();
do {
  await sendUntilIdle();
  user.remove(marker);
  // A hook that still saw the marker has started no sender for its span.
} while (waiting().length > 0 && claimStart(user, marker));
clearInterval(watch);
