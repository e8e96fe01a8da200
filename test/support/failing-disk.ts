import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { onTestFinished, vi } from 'vitest';
import { respond } from '../../src/hooks/respond.js';

const READS = 'accessSync existsSync statSync lstatSync fstatSync readdirSync readFileSync readSync readlinkSync'.split(
  ' ',
);
const WRITES = 'writeFileSync mkdirSync linkSync renameSync rmSync rmdirSync chmodSync'.split(' ');

/**
 * Plays hook events in this process, on the sandbox's real files. `fail` is asked before each read, write and run of
 * git in its home folder, and may name an error.
 */
export function failingDisk(box) {
  const disk = {
    fail: (_step): string | undefined => undefined,
    async hook(hook, fields, agent = 'universal') {
      isPlaying = true;
      const input = typeof fields === 'string' ? fields : box.event(fields);
      return respond({ hook, agent }, Buffer.from(input)).finally(() => {
        isPlaying = false;
      });
    },
  };
  const opened = new Map();
  let [isPlaying, isInside] = [false, false];
  const wrap = (owner, name, isWrite) => {
    const real = owner[name];
    owner[name] = Object.assign((...args) => {
      const path = String(name === 'spawnSync' ? args[1][1] : (opened.get(args[0]) ?? args[0]));
      if (!isPlaying || isInside) return real(...args);
      const code = path.startsWith(box.home) && disk.fail({ name, path, isWrite: isWrite(args) });
      const error = code && Object.assign(new Error(`${code}: injected`), { code });
      if (error && name === 'existsSync') return false;
      if (error && name === 'spawnSync') return { error, status: null, signal: null, stdout: null };
      if (error) throw error;
      isInside = true;
      try {
        const result = real(...args);
        if (name === 'openSync') opened.set(result, path);
        return result;
      } finally {
        isInside = false;
      }
    }, real);
    onTestFinished(() => {
      owner[name] = real;
      syncBuiltinESMExports();
    });
  };
  for (const name of READS) wrap(fs, name, () => false);
  for (const name of WRITES) wrap(fs, name, () => true);
  wrap(fs, 'openSync', ([, flags]) => Boolean(flags & fs.constants.O_CREAT));
  wrap(fs.realpathSync, 'native', () => false);
  wrap(childProcess, 'spawnSync', () => false);
  syncBuiltinESMExports();

  fs.mkdirSync(`${box.base}/tmp`);
  for (const name of ['XDG_STATE_HOME', 'XDG_CONFIG_HOME', 'LAKERA_GUARD_TOKEN']) vi.stubEnv(name, undefined);
  vi.stubEnv('HOME', box.home);
  vi.stubEnv('TMPDIR', `${box.base}/tmp`);
  onTestFinished(() => void vi.unstubAllEnvs());
  return disk;
}
