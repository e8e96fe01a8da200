import { sha256Hex } from '../crypto/digest.js';
import type { Pages } from '../effects/world.js';
import { record } from '../platform/folder.js';
import { isObject, parseObject } from '../text/json.js';
import type { Session } from './session.js';
import { safeFolder } from './store.js';

// What each of a conversation's browsers is showing. It can let a call through, so it is never kept in the project.

const fileOf = ({ folder }: Session, server: string): string =>
  `${folder}/pages/${sha256Hex(server).slice(0, 16)}.json`;

export function storedPages(session: Session, server: string): Pages {
  const tabs = parseObject(safeFolder(session.store).read(fileOf(session, server)))?.tabs;
  const entries = Object.entries(isObject(tabs) ? tabs : {});
  return new Map(
    entries.flatMap(([tab, all]) => (Array.isArray(all) && all.length > 0 ? [[tab, all.map(String)]] : [])),
  );
}

/** If the new pages cannot be stored, the old ones must not stand for them. */
export function changePages(session: Session, server: string, change: (pages: Pages) => Pages): void {
  const folder = safeFolder(session.store);
  try {
    const before = storedPages(session, server);
    const [old, text] = [before, change(before)].map((pages) => record({ tabs: Object.fromEntries(pages) }));
    if (text && text !== old) folder.replace(fileOf(session, server), text);
  } catch (error) {
    folder.remove(fileOf(session, server));
    throw error;
  }
}
