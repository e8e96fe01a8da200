import { type Folder, record } from '../platform/folder.js';
import { parseObject } from '../text/json.js';

/** What one `devops run` may leave in a checkout. The record outlives a kill, so that a later command can tidy up. */
export interface Leftovers {
  id: string;
  repository: string;
  root: string;
  /** Where the sandbox may put an empty file. */
  placeholders: string[];
  /** Files and folders that we made for it to mount on. */
  standIns: string[];
}

const fileOf = (id: string): string => `leftovers/${id}`;
const isPaths = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((path) => typeof path === 'string');

export function noteLeftovers(user: Folder, { id, ...rest }: Leftovers): void {
  user.replace(fileOf(id), record(rest));
}

export function forgetLeftovers(user: Folder, id: string): void {
  user.remove(fileOf(id));
}

export function allLeftovers(user: Folder): Leftovers[] {
  return user.list('leftovers').flatMap((id) => {
    const { repository, root, placeholders, standIns } = parseObject(user.read(fileOf(id))) ?? {};
    return typeof repository === 'string' && typeof root === 'string' && isPaths(placeholders) && isPaths(standIns)
      ? { id, repository, root, placeholders, standIns }
      : [];
  });
}
