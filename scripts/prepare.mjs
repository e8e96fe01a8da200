// npm runs this before it packs the package, which includes installing it from a git URL.
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, unlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = dirname(dirname(fileURLToPath(import.meta.url)));

function run(program, args, env = process.env) {
  // `npm pack --json` owns stdout.
  execFileSync(program, args, { cwd: root, env, stdio: ['ignore', 2, 2] });
}

// Under `npm install --global GIT_URL`, npm prepares its temporary clone with an inner `npm install` that inherits
// --global. That one installs no dependencies, and turns the destination into a link to the clone, through which
// the package would be unpacked and then deleted. A link that a person asked for (`npm link`) is left alone.
const prefix = process.env.npm_config_global_prefix;
if (prefix && /[\\/]_cacache[\\/]tmp[\\/]git-clone[^\\/]*$/.test(root)) {
  const destination = join(prefix, 'lib', 'node_modules', process.env.npm_package_name);
  if (existsSync(destination) && lstatSync(destination).isSymbolicLink() && realpathSync(destination) === root) {
    unlinkSync(destination);
    mkdirSync(destination);
    // Making the link also discarded the dependencies already unpacked there, so this copy brings its own.
    const manifest = join(root, 'package.json');
    const bundling = { ...JSON.parse(readFileSync(manifest, 'utf8')), bundleDependencies: true };
    writeFileSync(manifest, `${JSON.stringify(bundling, null, 2)}\n`);
  }
}
if (!existsSync(join(root, 'node_modules', 'esbuild'))) {
  const local = ['--global=false', '--location=project', `--prefix=${root}`, '--dry-run=false'];
  run('npm', ['ci', ...local, '--include=dev', '--include=optional', '--ignore-scripts', '--no-audit', '--no-fund']);
}
run(process.execPath, [join(root, 'scripts', 'build.mjs')]);
