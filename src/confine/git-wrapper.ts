import { join } from 'node:path';
import { packageRoot } from '../platform/places.js';

/** Claude Code holds this lock for as long as any confined command runs, such as a dev server. */
export const CONFIG_LOCK = 'config.lock';

const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

/** The `git` of commands that were let out. It lies in our state, so confined ones find the real one. */
export function gitWrapper(git: string, repository: string, scratch: string): string {
  const script = join(packageRoot(), 'hooks/confined/git.sh');
  return `#!/bin/sh\ngit=${quoted(git)} repository=${quoted(repository)} scratch=${quoted(scratch)}\n. ${quoted(script)}\n`;
}
