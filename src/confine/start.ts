import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Context } from '../guard/context.js';
import { logEvent } from '../state/events.js';
import { projectKey, userSecret } from '../state/keys.js';
import { forgetRun, noteRun, runFile } from '../state/runs.js';
import type { Store } from '../state/store.js';
import { noteClosed } from './closed.js';
import type { RunPlan } from './plan.js';
import { sharePorts } from './port-hub.js';
import { isMacOs, pathOutside } from './prerequisites.js';
import type { Filter } from './sandbox.js';
import { makeScratch, removeScratch, scratchOf } from './scratch.js';
import { occupy, tidy } from './tidy.js';

const FORWARDED = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGUSR1', 'SIGUSR2'] as const;

export interface Ending {
  status: number | null;
  signal: NodeJS.Signals | null;
}

export function settingsFileOf({ user }: Store, id: string): string {
  return join(user.path, runFile(id, 'settings.json'));
}

/** The terminal sends its keys' signals to the agent as well, which would take a second one for "quit now". */
function cameFromKeyboard(signal: NodeJS.Signals): boolean {
  if (signal !== 'SIGINT' && signal !== 'SIGQUIT') return false;
  if (process.platform !== 'linux') return process.stdin.isTTY;
  const [, , group, , , foreground] = readFileSync('/proc/self/stat', 'utf8')
    .replace(/^.*\) /s, '')
    .split(' ');
  return group === foreground;
}

/** A sandbox can hide only what exists, so our folders are made first. */
function prepare(context: Context, plan: RunPlan, filter?: Filter): () => void {
  const { store, world } = context;
  userSecret(store);
  projectKey(store);
  mkdirSync(world.places.userConfig, { recursive: true, mode: 0o700 });
  const vacate = occupy(store, plan, () =>
    noteRun(store.user, { id: plan.id, pid: process.pid, repository: store.repository }),
  );
  const settings = (filter && plan.filtered?.settings(filter)) ?? plan.settings;
  store.user.replace(runFile(plan.id, 'settings.json'), JSON.stringify(settings));
  writeFileSync(plan.excludes.file, plan.excludes.text, { flag: 'wx', mode: 0o600 });
  noteClosed(context, plan.id, plan.confinement);
  for (const { link, program, script } of plan.pinned) {
    mkdirSync(dirname(link), { recursive: true });
    if (script) writeFileSync(link, script, { mode: 0o700 });
    else symlinkSync(program, link);
  }
  return vacate;
}

async function filterFor(context: Context, { id, filtered, confinement }: RunPlan): Promise<Filter | undefined> {
  if (!filtered) return undefined;
  const { startFilter } = await import('./egress/filter.js');
  return startFilter(context, id, { ...confinement.lists, denied: filtered.denied });
}

/** Runs the agent on our terminal until it ends. */
export async function startAgent(context: Context, agent: string, plan: RunPlan): Promise<Ending> {
  const { store } = context;
  const { id, program, variables } = plan;
  let forward = (_signal: NodeJS.Signals): void => undefined;
  let vacate = (): void => undefined;
  let closePorts: (() => Promise<void>) | undefined;
  const filter = await filterFor(context, plan);
  try {
    vacate = prepare(context, plan, filter);
    makeScratch(id, context, plan.confinement);
    closePorts = sharePorts(scratchOf(id), isMacOs() ? [] : context.config.confinement.ports, (port) =>
      logEvent(store, 'port-taken', { run: id, port }),
    );
    logEvent(store, 'run', { run: id, agent });
    const env = { ...process.env, ...variables };
    // We go on running git, unconfined, while commands run and after them.
    process.env.PATH = pathOutside(plan.confinement.writable);
    const child = spawn(program, plan.args(settingsFileOf(store, id)), { stdio: 'inherit', env });
    forward = (signal) => void (cameFromKeyboard(signal) || child.kill(signal));
    for (const signal of FORWARDED) process.on(signal, forward);
    // The agent stays confined if we are killed, so the run lasts as long as it does.
    if (child.pid) noteRun(store.user, { id, pid: child.pid, repository: store.repository });
    const [status, signal] = await once(child, 'exit');
    return { status, signal };
  } finally {
    for (const signal of FORWARDED) process.off(signal, forward);
    await filter?.close();
    rmSync(plan.excludes.file, { force: true });
    await closePorts?.();
    removeScratch(id);
    forgetRun(store.user, id);
    vacate();
    tidy(store);
  }
}
