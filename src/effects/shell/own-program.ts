import { posix } from 'node:path';
import { isInside } from '../paths.js';
import type { Shell } from './analysis.js';
import { contentOf } from './files.js';
import type { Invocation } from './invocation.js';
import { parseManifest } from './manifests.js';

const ENTRY = /\/(?:bin\/devops|dist\/cli(?:\.js)?)$/;

function isEntry(shell: Shell, path: string): boolean {
  const { places, files } = shell.world;
  const root = path.replace(ENTRY, '');
  if (/\/\.?bin\/devops$/.test(path)) return true;
  if (root !== path)
    return (
      root === places.installed ||
      root.endsWith('/devops-guard') ||
      parseManifest(contentOf(shell, `${root}/package.json`)).name === 'devops-guard'
    );
  // A copy works only beside the files that it loads.
  const original = `${places.installed}/${posix.dirname(path).endsWith('/dist') ? 'dist/cli.js' : 'bin/devops'}`;
  const text = contentOf(shell, path);
  return text !== undefined && text === files.read(original);
}

/** Whether a file is our command line: the installed one, another install, a link or a copy. */
export function isOurProgram(shell: Shell, path: string): boolean {
  return shell.locate(path).some(({ real }) => isEntry(shell, real) || shell.analysis.open.has(`ours ${real}`));
}

/** Later commands of the same call can run a copy that is not on the disk yet. */
export function noteCopies(invocation: Invocation): void {
  const { shell } = invocation;
  const copies = invocation.valuesOf('destination').flatMap((path) => shell.locate(path));
  for (const source of copies.length > 0 ? invocation.valuesOf('read', 'source', 'link', 'move') : []) {
    for (const { real } of shell.locate(source)) {
      const root = /^.*\/devops-guard(?=\/|$)/.exec(real)?.[0] ?? shell.world.places.installed;
      const entries = [`${root}/bin/devops`, `${root}/dist/cli.js`, ...(real.endsWith('/devops') ? [real] : [])];
      for (const inner of entries.filter((entry) => isInside(entry, real)).map((entry) => entry.slice(real.length)))
        for (const copy of copies)
          for (const place of [copy.real, `${copy.real}/${posix.basename(real)}`])
            shell.analysis.open.add(`ours ${place}${inner}`);
    }
  }
}
