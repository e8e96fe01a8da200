import { codeOf, orElse, readStart } from './read.js';

const INIT = '/proc/1/stat';

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== 'ESRCH';
  }
}

/** The command line of a process, or nothing. */
export function commandOf(pid: number): string {
  const file = `/proc/${pid}/cmdline`;
  if (process.platform === 'linux') return orElse(undefined, file, () => readStart(file, 8192))?.toString() ?? '';
  const { spawnSync }: typeof import('node:child_process') = require('node:child_process');
  const args = ['-ww', '-o', 'args=', '-p', String(pid)];
  return spawnSync('/bin/ps', args, { encoding: 'utf8', timeout: 1000 }).stdout ?? '';
}

/** Linux's line about process 1, or nothing. Unlike a namespace's number, a shell can read it with a built-in. */
export function initLine(): string {
  return orElse(undefined, INIT, () => readStart(INIT, 1024))?.toString() ?? '';
}

/** A sandbox can keep the host's name and number its processes afresh. Its process 1 then began at another time. */
export function sharesProcessIds(theirInitLine: string): boolean {
  const startOf = (line: string): string | undefined => line.slice(line.lastIndexOf(')')).split(' ')[20];
  return startOf(theirInitLine) === startOf(initLine());
}
