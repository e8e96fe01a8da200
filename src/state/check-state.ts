import { statSync } from 'node:fs';
import { isCutShort } from '../platform/folder.js';
import { type JsonObject, parseObject } from '../text/json.js';
import { explainError } from '../text/problem.js';
import { APPROVALS, isGenuine } from './approvals.js';
import { checkEvents, type LogCheck } from './event-check.js';
import { projectKey, userSecret } from './keys.js';
import { Session } from './session.js';
import type { Store } from './store.js';

function keyFaults(store: Store): string[] {
  try {
    projectKey(store);
    userSecret(store);
  } catch (error) {
    return [explainError(error)];
  }
  const exposed = [`${store.project.path}/session-key`, `${store.user.path}/secret`].filter(
    (file) => statSync(file).mode & 0o077,
  );
  return exposed.map((file) => `${file} is open to other users. Fix: chmod 600 that file.`);
}

function lineFaults(store: Store, name: string, faultOf: (line: JsonObject) => string | undefined): string[] {
  return (store.project.read(name) ?? '').split('\n').flatMap((text, index) => {
    if (text.trim() === '' || isCutShort(text)) return [];
    const line = parseObject(text);
    const fault = line ? faultOf(line) : 'is not a JSON object';
    return fault ? [`${name} line ${index + 1} ${fault}`] : [];
  });
}

/** Lines that were signed before a rotation or a session's end have lapsed, and can no longer be checked. */
function approvalFaults(store: Store): string[] {
  const rotated = store.project.stat('session-key')?.modified ?? 0;
  const seen = new Set<unknown>();
  return lineFaults(store, APPROVALS, (line) => {
    if (seen.has(line.entry_hmac)) return 'is a copy of an earlier line';
    seen.add(line.entry_hmac);
    const epoch =
      store.user.stat(`${new Session(store, String(line.session)).folder}/epoch`)?.modified ?? Number.POSITIVE_INFINITY;
    const lapsed =
      typeof line.session === 'string' && Date.parse(String(line.timestamp)) + 1 < Math.max(rotated, epoch);
    return lapsed || isGenuine(store, line) ? undefined : 'was edited or forged';
  });
}

/** What is wrong with a project's keys, approvals and log. */
export function checkState(store: Store, onEvent?: () => void): LogCheck {
  const keys = keyFaults(store);
  if (keys.length > 0) return { faults: keys, notes: [] };
  const log = checkEvents(store, onEvent);
  return { ...log, faults: [...approvalFaults(store), ...log.faults] };
}
