// npm runs this before it packs the package, which includes installing it from a git URL.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = dirname(dirname(fileURLToPath(import.meta.url)));

function run(program, args, env = process.env) {
  // `npm pack --json` owns stdout.
  execFileSync(program, args, { cwd: root, env, stdio: ['ignore', 2, 2] });
}

// Under `npm install --global GIT_URL`, npm's own install in the clone inherits --global and leaves it empty.
if (!existsSync(join(root, 'node_modules', 'esbuild'))) {
  const local = ['--global=false', '--location=project', `--prefix=${root}`, '--dry-run=false'];
  run('npm', ['ci', ...local, '--include=dev', '--include=optional', '--ignore-scripts', '--no-audit', '--no-fund']);
}
run(process.execPath, [join(root, 'scripts', 'build.mjs')]);
