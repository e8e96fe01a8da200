import type { ConfigFile } from '../config/files.js';
import type { Repository } from '../config/load.js';
import type { Project } from '../config/project.js';
import { sha256Hex } from '../crypto/digest.js';
import { isObject, parseObject } from '../text/json.js';
import { type Folder, now, record } from './folder.js';

function pinFile(project: Project): string {
  return `trust/${sha256Hex(project.repository)}.json`;
}

/** Pins exactly these bytes, for the repository and its worktrees, in place of whatever was pinned before. */
export function pin(user: Folder, project: Project, files: readonly ConfigFile[]): void {
  const digests = Object.fromEntries(files.map((file) => [file.name, file.digest]));
  user.replace(pinFile(project), record({ ts: now(), repository: project.repository, files: digests }));
}

export function asRepository(user: Folder, project: Project): Repository {
  return {
    root: project.root,
    isTrusted(file) {
      const pinned = parseObject(user.read(pinFile(project)))?.files;
      return isObject(pinned) && pinned[file.name] === file.digest;
    },
  };
}
