import { mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Context } from '../guard/context.js';
import { realPath } from '../platform/read.js';
import { currentRun, runFile } from '../state/runs.js';
import { type Confinement, isUnder } from './compile.js';
import { isMacOs } from './prerequisites.js';
import type { Start } from './sandbox.js';

const PRELUDE = 'hooks/confined/prelude.sh';

/** A folder that the commands of one run share, and that goes with it. Nothing in it may run outside the sandbox. */
export function scratchOf(id: string): string {
  return join(realPath(tmpdir()), `devops-${id}`);
}

/** npm keeps npx's programs beside its downloads, so the run gets a cache of its own that shares only the downloads. */
export function makeScratch(id: string, { store, world }: Context, { writable }: Confinement): void {
  const { home, installed } = world.places;
  store.user.replace(runFile(id, 'prelude.sh'), readFileSync(join(installed, PRELUDE), 'utf8'));
  const cache = join(scratchOf(id), 'npm');
  mkdirSync(scratchOf(id), { mode: 0o700 });
  mkdirSync(cache);
  const own = process.env.npm_config_cache || process.env.NPM_CONFIG_CACHE || join(home, '.npm');
  const downloads = realPath(resolve(own, '_cacache'));
  if (!isUnder(downloads, writable)) return;
  mkdirSync(downloads, { recursive: true });
  symlinkSync(downloads, join(cache, '_cacache'));
}

export function removeScratch(id: string): void {
  try {
    rmSync(scratchOf(id), { recursive: true, force: true });
  } catch {
    // A command locked a folder in it. That must not stop this run from ending, nor the next from starting.
  }
}

/** Has each command's shell read our prelude. `variable` names such a file to the agent, and `own` is the user's. */
export function preludeVariables(
  { id, context }: Start,
  variable: 'BASH_ENV' | 'CLAUDE_ENV_FILE',
  own: unknown,
): Record<string, string> {
  const { installed } = context.world.places;
  const inherited = currentRun() ? process.env.DEVOPS_OWN_PRELUDE : process.env[variable];
  return {
    // Claude Code reads the file itself, and other hooks may append to it, so it gets a copy.
    [variable]:
      variable === 'BASH_ENV' ? join(installed, PRELUDE) : join(context.store.user.path, runFile(id, 'prelude.sh')),
    DEVOPS_OWN_PRELUDE: String(own ?? inherited ?? ''),
    DEVOPS_SCRATCH: scratchOf(id),
    DEVOPS_PORTS: isMacOs() ? '' : context.config.confinement.ports.join(' '),
    DEVOPS_NODE: process.execPath,
    DEVOPS_RELAY: join(installed, 'dist/port-relay.cjs'),
  };
}
