import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { checkout } from '../rig/stage.js';

/** Fills `folder` for shelf.mjs with some of the checkout's own packages, and all that they need. */
export function shelve(folder, names) {
  const packages = new Map();
  const add = (name, above) => {
    const source = [above, checkout].map((each) => join(each, 'node_modules', name)).find(existsSync);
    if (!source || packages.has(name)) return;
    const manifest = JSON.parse(readFileSync(join(source, 'package.json'), 'utf8'));
    const archive = `${packages.size}.tgz`;
    packages.set(name, { manifest, archive });
    execaSync('tar', [
      '-cf',
      join(folder, archive),
      '-C',
      source,
      '--exclude=./node_modules',
      '--transform=s,^.,package,',
      '.',
    ]);
    for (const needed of Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }))
      add(needed, source);
  };
  mkdirSync(folder);
  for (const name of names) add(name, checkout);
  writeFileSync(join(folder, 'index.json'), JSON.stringify([...packages.values()]));
}
