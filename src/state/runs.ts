import { sha256Hex } from '../crypto/digest.js';
import { type Folder, now, record } from '../platform/folder.js';
import { parseObject } from '../text/json.js';
import { redact } from '../text/secrets.js';
import { logEvent } from './events.js';
import type { Store } from './store.js';

/** `devops run` gives the agent, and so its hooks, the run's id in this variable. */
export const RUN_VARIABLE = 'DEVOPS_RUN';

/** One agent that `devops run` started. Its folder lasts as long as it does. */
export interface Run {
  id: string;
  pid: number;
  repository: string;
}

export function currentRun(): string | undefined {
  return /^r-[0-9a-f]{12}$/.exec(process.env[RUN_VARIABLE] ?? '')?.[0];
}

export function runFile(id: string, name: string): string {
  return `runs/${id}/${name}`;
}

export function noteRun(user: Folder, { id, pid, repository }: Run): void {
  user.replace(runFile(id, 'run.json'), record({ ts: now(), pid, repository }));
}

export function forgetRun(user: Folder, id: string): void {
  user.remove(`runs/${id}`);
}

export function allRuns(user: Folder): Run[] {
  return user.list('runs').flatMap((id) => {
    const { pid, repository } = parseObject(user.read(runFile(id, 'run.json'))) ?? {};
    return typeof pid === 'number' && pid > 0 && typeof repository === 'string' ? { id, pid, repository } : [];
  });
}

export function isAlive({ pid }: Run): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

const sessionFile = (id: string, session: string): string => runFile(id, `sessions/${sha256Hex(session).slice(0, 16)}`);

export function noteConfined(store: Store, id: string, session: string): void {
  if (
    store.user.stat(runFile(id, 'run.json')) &&
    store.user.create(sessionFile(id, session), record({ ts: now(), session }))
  )
    logEvent(store, 'confined', { session, run: id });
}

export function isConfined(user: Folder, session: string): boolean {
  return allRuns(user).some((run) => isAlive(run) && user.stat(sessionFile(run.id, session)) !== undefined);
}

/** A host that the agent says its sandbox refused to one call. */
export interface Refusal {
  host: string;
  callId?: string;
}

/** Each refusal is logged once, however many hooks see it. */
export function noteRefusal(store: Store, id: string, session: string, { host, callId }: Refusal): void {
  const file = runFile(id, `refused/${sha256Hex(`${callId} ${host}`).slice(0, 16)}`);
  if (!store.user.stat(file) && store.user.create(file, ''))
    logEvent(store, 'host-refused', { session, run: id, tool_call_id: callId, host: redact(host) });
}

const MAX_TOLD = 5;

/** The proxy sees no session, so the refusal goes to the one that the run started last. */
export function noteProxyRefusal(
  store: Store,
  id: string,
  fields: { host: string; [more: string]: unknown },
  message: string,
): void {
  const { user } = store;
  const [last] = user
    .list(runFile(id, 'sessions'))
    .map((name) => parseObject(user.read(runFile(id, `sessions/${name}`))) ?? {})
    .sort((one, other) => String(other.ts).localeCompare(String(one.ts)));
  logEvent(store, 'host-refused', { session: last?.session, run: id, ...fields, host: redact(fields.host) });
  if (user.list(runFile(id, 'untold')).length < MAX_TOLD)
    user.create(runFile(id, `untold/${sha256Hex(message).slice(0, 16)}`), record({ message: redact(message) }));
}

/** What the proxy has refused since this was last asked. Many clients do not show its answer. */
export function takeUntold(user: Folder, id: string): string[] {
  return user.list(runFile(id, 'untold')).flatMap((name) => {
    const file = runFile(id, `untold/${name}`);
    const { message } = parseObject(user.read(file)) ?? {};
    user.remove(file);
    return typeof message === 'string' ? message : [];
  });
}
