import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { packageRoot, userStateDir } from '../../platform/places.js';
import { realPath } from '../../platform/read.js';
import { shellWord } from '../../text/shell-word.js';
import type { Client } from './clients.js';

/** A package manager's link, as in /opt/homebrew/bin, outlives an upgrade. One made for a single shell does not. */
function nodePath(): string {
  const links = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && /^\/(?:usr|opt|home\/linuxbrew|snap)\//.test(folder))
    .map((folder) => join(folder, 'node'));
  return links.find((link) => existsSync(link) && realPath(link) === realPath(process.execPath)) ?? process.execPath;
}

/** Whole paths, since a desktop program's PATH has neither Node.js nor us. */
const direct = (): string[] => [nodePath(), join(packageRoot(), 'bin/devops')];

/** A script that runs our CLI, for a client that would split those paths. */
export function launcher(): { file: string; text: string } {
  const text = `#!/bin/sh\n# Made by devops init --mcp.\nexec ${direct().map(shellWord).join(' ')} "$@"\n`;
  return { file: join(userStateDir(), 'launcher/devops'), text };
}

/** The words that run our CLI from a client. Undefined if it would split them all. */
export function startFor({ splits }: Client): string[] | undefined {
  return [direct(), [launcher().file]].find((words) => !splits || !/\s/.test(words.join('')));
}
