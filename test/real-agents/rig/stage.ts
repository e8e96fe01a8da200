import { chmodSync, cpSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execaSync } from 'execa';

export const checkout = resolve(import.meta.dirname, '../../..');

/** The caller's registry settings and cache, but none of what `npm run` exports about this checkout. */
export function npmEnvironment() {
  const inherited = /^(npm_(?!config_(registry|cache|userconfig)$)|INIT_CWD$|NODE_ENV$)/;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name)));
  env.PATH = env.PATH.split(':')
    .filter((folder) => !folder.includes('node_modules'))
    .join(':');
  return env;
}

export function npm(args, cwd) {
  return execaSync('npm', args, { cwd, env: npmEnvironment(), extendEnv: false });
}

/** A repository with this checkout's files as they are now, and nothing built or installed. */
export function copyCheckout(target) {
  const names = execaSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: checkout });
  for (const name of names.stdout.split('\0').filter((name) => name && existsSync(join(checkout, name)))) {
    cpSync(join(checkout, name), join(target, name));
  }
  const commit = 'git init -q; git add -A; git -c user.name=Test -c user.email=test@dev.example commit -qm source';
  execaSync('sh', ['-ec', commit], { cwd: target });
}

/** Puts the packed product, the agents, Node and the rig where an unprivileged user can run them. */
export default function stage(project) {
  const suite = resolve(import.meta.dirname, '..');
  if (!['@anthropic-ai', '.node-22'].every((name) => existsSync(join(suite, 'node_modules', name)))) {
    throw new Error('The agents are not installed. Take the last steps of .ci/run first.');
  }
  if (process.getuid?.() !== 0) throw new Error('These tests need Linux and root, to make private namespaces.');
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'devops-agents-')));
  const remove = () => rmSync(folder, { recursive: true, force: true });
  try {
    process.umask(0o022);
    chmodSync(folder, 0o755);
    npm(['pack', '--pack-destination', folder], checkout);
    const tarball = readdirSync(folder).find((name) => name.endsWith('.tgz'));
    npm(['install', '--global', '--prefix', join(folder, 'prefix'), `./${tarball}`], folder);
    cpSync(process.execPath, join(folder, 'prefix/bin/node'));
    const agents = join(suite, 'node_modules');
    cpSync(suite, join(folder, 'suite'), { recursive: true, filter: (path) => path !== agents });
    // The agents take over a gigabyte, so they are linked unless that would cross file systems.
    const copy = statSync(agents).dev === statSync(folder).dev ? '-Rl' : '-R';
    execaSync('cp', [copy, '-P', realpathSync(agents), join(folder, 'suite/node_modules')]);
    execaSync('chmod', ['-R', 'a+rX', folder]);
  } catch (error) {
    remove();
    throw error;
  }
  project.provide('stage', folder);
  return remove;
}
