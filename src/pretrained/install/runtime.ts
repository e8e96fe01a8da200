import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { sha256Hex } from '../../crypto/digest.js';
import { packageRoot } from '../../platform/places.js';
import { statOf } from '../../platform/read.js';
import { Problem } from '../../text/problem.js';
import { redact } from '../../text/secrets.js';
import { digestsUnder, filesUnder, verifyFolder } from '../digests.js';
import type { Installed } from '../record.js';
import type { Report } from './source.js';

const NPM_CI = 'ci --ignore-scripts --no-audit --no-fund --no-bin-links --no-global --loglevel=error'.split(' ');
/** The other packages serve an install script, which never runs. */
const NEEDED = ['onnxruntime-node', 'onnxruntime-common', '@huggingface'];
const NEVER_LOADED = /\.(?:map|ts|mjs)$|\/dist\/esm\//;
const BINARIES = 'node_modules/onnxruntime-node/bin/napi-v6';

const shipped = (name: string): string => join(packageRoot(), 'model', name);

function keepOnly(folder: string, kept: readonly string[]): void {
  for (const name of readdirSync(folder)) if (!kept.includes(name)) rmSync(join(folder, name), { recursive: true });
}

async function runNpm(folder: string): Promise<void> {
  // In its own folder, so that no project's .npmrc has a say. The lockfile's hashes hold whatever the registry is.
  const { failed, code, stderr, shortMessage } = await execa('npm', [...NPM_CI, '--prefix', folder], {
    cwd: folder,
    stdin: 'ignore',
    reject: false,
  });
  if (code === 'ENOENT') throw new Problem('npm is not on the PATH, and it installs the runtime', 'install npm');
  if (!failed) return;
  const said = redact(stderr.trim().split('\n').slice(0, 4).join('; ') || `${shortMessage}`);
  throw new Problem(
    `npm could not install the runtime (${said})`,
    'check that npm reaches your registry, and try again',
  );
}

/** The runtime of this release, in a new folder under `home`, unless the one in use is that and is sound. */
export async function installRuntime(
  home: string,
  current: Installed['runtime'] | undefined,
  report: Report,
): Promise<Installed['runtime']> {
  const { platform, arch } = process;
  const lock = sha256Hex(`${platform} ${arch} ${readFileSync(shipped('runtime-lock.json'), 'utf8')}`);
  const isSound = (runtime: Installed['runtime']): Promise<boolean> =>
    verifyFolder(runtime).then(
      () => true,
      () => false,
    );
  if (current?.lock === lock && current.folder.startsWith(`${home}/`) && (await isSound(current))) return current;

  report('installing the ONNX runtime with npm');
  const folder = mkdtempSync(join(home, 'runtime-'));
  copyFileSync(shipped('runtime.json'), join(folder, 'package.json'));
  copyFileSync(shipped('runtime-lock.json'), join(folder, 'package-lock.json'));
  await runNpm(folder);
  if (!statOf(join(folder, BINARIES, platform, arch)))
    throw new Problem(`the ONNX runtime has no build for ${platform} on ${arch}`, 'go on with the built-in detector');
  keepOnly(join(folder, 'node_modules'), NEEDED);
  keepOnly(join(folder, BINARIES), [platform]);
  keepOnly(join(folder, BINARIES, platform), [arch]);
  for (const name of filesUnder(folder)) if (NEVER_LOADED.test(name)) rmSync(join(folder, name));
  return { folder, lock, files: await digestsUnder(folder) };
}
