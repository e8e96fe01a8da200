import type { SpawnSyncReturns } from 'node:child_process';
import { basename, dirname } from 'node:path';
import type { Files } from '../effects/world.js';
import { fixFor, Problem } from '../text/problem.js';
import { codeOf, orElse } from './read.js';
import { trackedTest } from './tracked.js';

const LIMITS = { timeout: 3000, killSignal: 'SIGKILL', maxBuffer: 16 * 1024 * 1024 } as const;

function runGit(folder: string, args: readonly string[]): SpawnSyncReturns<string> | 'unanswered' | undefined {
  const { spawnSync }: typeof import('node:child_process') = require('node:child_process');
  // A repository's own settings must not get to run a program here.
  const options = ['-C', folder, '-c', 'core.fsmonitor=false'];
  const result = orElse(undefined, folder, () =>
    spawnSync('git', [...options, ...args], { encoding: 'utf8', ...LIMITS }),
  );
  const code = codeOf(result?.error);
  // Without git, or outside a repository, there is no answer. A git that was cut off had one.
  if (code ? code === 'ETIMEDOUT' : result?.signal) return 'unanswered';
  if (code && !/^(?:ENOENT|EACCES|ENOBUFS|E2BIG)$/.test(code))
    throw new Problem(`git gave no answer in ${folder} (${code})`, fixFor(result?.error) ?? 'try again');
  return result;
}

/** For one event. A git that was cut off is not asked again, or the waits would add up to the hook's deadline. */
export function gitAnswers(checkoutOf: Files['checkoutOf']): Pick<Files, 'isTracked' | 'isIgnored' | 'committed'> {
  let isSilent = false;
  const run = (folder: string, ...args: string[]): SpawnSyncReturns<string> | undefined => {
    const result = isSilent ? undefined : runGit(folder, args);
    if (result !== 'unanswered') return result;
    isSilent = true;
    return undefined;
  };
  const output = (folder: string, ...args: string[]): string | undefined => {
    const result = run(folder, '--literal-pathspecs', ...args);
    return result?.status === 0 ? result.stdout : undefined;
  };
  const isTracked = trackedTest(output, checkoutOf);
  const noAnswer = (): 'unanswered' | undefined => (isSilent ? 'unanswered' : undefined);
  return {
    isTracked: (path) => isTracked(path) ?? noAnswer(),
    isIgnored(path) {
      const status = run(dirname(path), 'check-ignore', '--quiet', '--', `./${basename(path)}`)?.status;
      return status === 0 || status === 1 ? status === 0 : noAnswer();
    },
    committed: (path) => output(dirname(path), 'cat-file', 'blob', `HEAD:./${basename(path)}`),
  };
}
