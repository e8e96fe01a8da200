import { readdirSync } from 'node:fs';
import { chmod, copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { faultAt, readBytes, statOf } from '../../platform/read.js';
import { Problem } from '../../text/problem.js';
import { digestOfFile } from '../digests.js';
import type { Report, Source } from './source.js';

const POINTER_BYTES = 1024;

function sizesIn(folder: string, inner: string): [string, number][] {
  if (!statOf(join(folder, inner))?.isDirectory()) return [];
  try {
    return readdirSync(join(folder, inner)).flatMap((name): [string, number][] => {
      const stats = statOf(join(folder, inner, name));
      return stats?.isFile() ? [[join(inner, name), stats.size]] : [];
    });
  } catch (error) {
    throw faultAt(join(folder, inner), error);
  }
}

/** The files are copied, so that nothing that happens to the folder afterwards changes the model. */
export function folderSource(folder: string, report: Report): Source {
  const sizes = new Map([...sizesIn(folder, '.'), ...sizesIn(folder, 'onnx')]);
  return {
    name: folder,
    revision: null,
    sizes,
    sha256Of: (file) => digestOfFile(join(folder, file)),
    async copy(file, to) {
      const from = join(folder, file);
      const isSmall = (sizes.get(file) ?? 0) < POINTER_BYTES;
      if (isSmall && readBytes(from, POINTER_BYTES)?.toString().startsWith('version https://git-lfs'))
        throw new Problem(`${from} is only a Git LFS pointer`, 'run `git lfs pull` in that folder');
      report(`copying ${file}`);
      await copyFile(from, to).catch((error) => Promise.reject(error.code === 'EACCES' ? faultAt(from, error) : error));
      await chmod(to, 0o600);
    },
  };
}
