import { execFileSync, spawnSync } from 'node:child_process';
import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

export const LOCAL = '.claude/settings.local.json';
const LOG =
  /\/\.workflow(?:\/|$)|^home\/\.local(?:\/(?:state|share)(?:\/devops(?:\/(?:secret|log-heads.*|installs))?)?)?$/;

/** A throwaway repository and home, side by side. Paths are relative to the repository. */
export function folders(files = {}) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'devops-install-')));
  onTestFinished(() => rmSync(base, { recursive: true, force: true }));
  const root = join(base, 'project');
  const env = { PATH: process.env.PATH, HOME: join(base, 'home') };
  const path = (name) => join(root, name);
  const git = (...args) => execFileSync('git', args, { cwd: root, env, encoding: 'utf8' });
  const write = (name, text) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), text);
  };
  for (const folder of [root, env.HOME]) mkdirSync(folder);
  git('init', '-q');
  git('-c', 'user.name=Test', '-c', 'user.email=test@dev.example', 'commit', '-q', '--allow-empty', '-m', 'start');
  for (const [name, text] of Object.entries(files)) write(name, text);

  const describe = (file) => {
    const stats = lstatSync(file);
    if (stats.isSymbolicLink()) return readlinkSync(file);
    return `${stats.mode} ${stats.isFile() ? readFileSync(file, 'latin1') : ''}`;
  };
  const bin = resolve(import.meta.dirname, '../../bin/devops');
  return {
    root,
    home: env.HOME,
    path,
    git,
    write,
    read: (name) => readFileSync(path(name), 'utf8'),
    devops: (args, cwd = '.') => spawnSync(bin, args.split(' '), { cwd: path(cwd), env, encoding: 'utf8' }),
    /** Every file and folder in the repository and the home, with its mode and bytes, but for the log and its key. */
    snapshot: () =>
      Object.fromEntries(
        readdirSync(base, { recursive: true })
          .filter((name) => !LOG.test(name))
          .map((name) => [name, describe(join(base, name))]),
      ),
  };
}
