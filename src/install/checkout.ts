import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { execaSync } from 'execa';

/** What git printed, or undefined when it answered no or is not there. */
export function git(root: string, ...args: string[]): string | undefined {
  const result = execaSync('git', ['-c', 'core.fsmonitor=false', ...args], { cwd: root, reject: false });
  return result.exitCode === 0 ? result.stdout : undefined;
}

/** Under its own name or, through a link, another. */
export function isTracked(file: string): boolean {
  return (
    existsSync(file) &&
    [...new Set([file, realpathSync(file)])].some((path) =>
      git(dirname(path), '--literal-pathspecs', 'ls-files', '--', basename(path)),
    )
  );
}

export function worktrees(root: string): string[] {
  return (git(root, 'worktree', 'list', '--porcelain') ?? '')
    .split('\n')
    .flatMap((line) => /^worktree (.+)/.exec(line)?.[1] ?? []);
}
