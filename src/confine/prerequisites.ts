import { delimiter, join, resolve } from 'node:path';
import { execaSync } from 'execa';
import { canRun } from '../install/diagnose.js';
import type { Fault } from '../install/installer.js';
import { realPath, statOf } from '../platform/read.js';
import { isUnder } from './compile.js';
import type { Sandbox } from './sandbox.js';

const PATIENCE_MS = 30_000;
const TRIALS = [
  {
    program: 'bwrap',
    name: 'bubblewrap',
    args: '--unshare-user --unshare-net --unshare-pid --ro-bind / / --dev /dev --proc /proc /bin/sh -c :'.split(' '),
    fix: 'let it make user namespaces: on Ubuntu give bwrap an AppArmor profile, and in a container allow nested namespaces',
  },
  { program: 'socat', name: 'socat', args: ['-V'], fix: 'reinstall socat' },
];

const MACOS_TRIALS = [
  {
    program: 'sandbox-exec',
    name: 'sandbox-exec',
    args: ['-p', '(version 1)(allow default)', '/usr/bin/true'],
    fix: 'start outside any other sandbox, with /usr/bin on the PATH',
  },
];

export const UNTESTED =
  "Confinement on macOS is untested: its settings follow the agents' documentation. Commands cannot serve on local ports there.";

/** Its sandbox has rules in place of mounts, and shares the machine's loopback. */
export function isMacOs(): boolean {
  return process.platform === 'darwin';
}

export function isTested(): boolean {
  return process.platform === 'linux';
}

export function pathFolders(): string[] {
  return (process.env.PATH ?? '').split(delimiter).map((folder) => resolve(folder));
}

/** The PATH without what lies in these folders. */
export function pathOutside(writable: readonly string[]): string {
  return pathFolders()
    .filter((folder) => !isUnder(folder, writable) && !isUnder(realPath(folder), writable))
    .join(delimiter);
}

/** Where a program is, passing over the copies that a confined command could have put there. */
export function locateProgram(name: string, isWritable: (path: string) => boolean): string | undefined {
  const candidates = name.includes('/') ? [resolve(name)] : pathFolders().map((folder) => join(folder, name));
  return candidates.find(
    (file) => canRun(file) && statOf(file)?.isFile() && !isWritable(file) && !isWritable(realPath(file)),
  );
}

function attempt(program: string, args: string[]) {
  return execaSync(program, args, { reject: false, stdin: 'ignore', timeout: PATIENCE_MS });
}

/** Each tool is tried, since one that is installed may still be unable to work. */
export function toolFaults(locate: (name: string) => string | undefined): Fault[] {
  if (!isTested() && !isMacOs())
    return [
      { problem: 'Confinement is built for Linux and macOS only', fix: 'use a Linux machine, container or WSL 2' },
    ];
  return (isMacOs() ? MACOS_TRIALS : TRIALS).flatMap(({ program, name, args, fix }) => {
    const file = locate(program);
    if (!file)
      return {
        problem: `${name} is not installed`,
        fix: isMacOs() ? fix : `install it: \`sudo apt-get install ${name}\``,
      };
    const { failed, stderr } = attempt(file, args);
    return failed
      ? { problem: `${name} does not work here (${String(stderr).slice(0, 200) || 'no answer'})`, fix }
      : [];
  });
}

export function versionFaults({ installer: { title }, oldestVersion }: Sandbox, program: string): Fault[] {
  const version = /\d+\.\d+\.\d+/.exec(String(attempt(program, ['--version']).stdout))?.[0];
  if (version && version.localeCompare(oldestVersion, 'en', { numeric: true }) >= 0) return [];
  return [
    {
      problem: `${title} ${version ? `${version} may ignore some sandbox settings` : 'did not say its version'}`,
      fix: `update it to ${oldestVersion} or later`,
    },
  ];
}
