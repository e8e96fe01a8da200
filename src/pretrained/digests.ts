import { createHash, type Hash } from 'node:crypto';
import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { statOf } from '../platform/read.js';
import { Problem } from '../text/problem.js';
import { REINSTALL } from './record.js';

export async function digestOfFile(path: string, hash: Hash = createHash('sha256')): Promise<string> {
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest('hex');
}

/** Every file at any depth, by its path in the folder. */
export function filesUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.isFile())
    .sort();
}

export async function digestsUnder(folder: string): Promise<Record<string, string>> {
  const digests: [string, string][] = [];
  for (const name of filesUnder(folder)) digests.push([name, await digestOfFile(join(folder, name))]);
  return Object.fromEntries(digests);
}

/** Throws unless a folder holds just what was installed. A file that was added could be loaded in place of another. */
export async function verifyFolder({
  folder,
  files,
}: {
  folder: string;
  files: Record<string, string>;
}): Promise<void> {
  if (!statOf(folder)?.isDirectory()) throw new Problem(`${folder} is missing`, REINSTALL);
  const found = await digestsUnder(folder);
  for (const name of new Set([...Object.keys(files), ...Object.keys(found)])) {
    // Finder leaves these in any folder that it shows.
    if (found[name] === files[name] || /(?:^|\/)\.DS_Store$/.test(name)) continue;
    const fault = !found[name] ? 'is missing' : files[name] ? 'has the wrong SHA-256' : 'was not installed by us';
    throw new Problem(`${join(folder, name)} ${fault}`, REINSTALL);
  }
}
