import { type Folder, record } from '../platform/folder.js';
import { parseObject } from '../text/json.js';
import { type Session, sessionFolder } from './session.js';

/** Whatever the file holds, a name stays short. */
const MAX_CHARS = 120;

const fileOf = (id: string): string => `${sessionFolder(id)}/title.json`;

/** The first title stays. It is in the user's state only: a clone cannot ship one, nor a commit give one away. */
export function keepTitle({ store, id }: Session, make: () => string | undefined): void {
  const title = store.user.stat(fileOf(id)) ? undefined : make();
  if (title) store.user.create(fileOf(id), record({ title }));
}

export function storedTitle(user: Folder, id: string): string | undefined {
  const title = parseObject(user.read(fileOf(id)))?.title;
  return typeof title === 'string' && title ? title.slice(0, MAX_CHARS).toWellFormed() : undefined;
}
