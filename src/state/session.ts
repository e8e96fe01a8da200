import { randomHex, sha256Hex } from '../crypto/digest.js';
import { type Ticks, ticks } from '../platform/clock.js';
import { type Folder, now, record } from '../platform/folder.js';
import type { Level } from '../policy/verdict.js';
import { parseObject } from '../text/json.js';
import { Marks } from './marks.js';
import { type Store, safeFolder } from './store.js';
import { markSurely, spareOf } from './unstored.js';

const DAY_MS = 24 * 60 * 60 * 1000;
const TOUCH_MS = 60 * 1000;

export interface SessionRecord {
  id: string;
  /** The project where the conversation began. Its state stays there, wherever it goes. */
  root: string;
  agent: string;
  began: string;
  /** When it began, by the clock that nobody can set. */
  ticks?: Ticks;
  /** The furthest, in milliseconds, that the clock was seen to be set back since then. */
  set_back?: number;
}

/** An id is the agent's text, so it names a folder only through a digest. */
function folderName(id: string): string {
  return `${id.replace(/[^\w-]/g, '_').slice(0, 40)}-${sha256Hex(id).slice(0, 16)}`;
}

export const sessionFolder = (id: string): string => `sessions/${folderName(id)}`;

export function readSession(folder: Folder, name: string): SessionRecord | undefined {
  const { id, root, agent, began, ticks, set_back } = parseObject(folder.read(`sessions/${name}/session.json`)) ?? {};
  if (typeof id !== 'string' || typeof root !== 'string') return undefined;
  const clock = { ticks: ticks as Ticks | undefined, set_back: Number(set_back) || undefined };
  return { id, root, agent: String(agent), began: String(began), ...clock };
}

export function findSession(user: Folder, id: string): SessionRecord | undefined {
  return readSession(user, folderName(id));
}

const linkFile = (id: string): string => `subagents/${folderName(id)}.json`;

/** Events that name no session are all one conversation in each project. */
export function ownId(named: string | undefined, root: string): string {
  return named ?? `shared:${root}`;
}

/** The id that a subagent's events count under. Sharing one session carries a level both ways. */
export function conversationOf(user: Folder, id: string, parent?: string): string {
  const known = parseObject(user.read(linkFile(id)))?.session;
  if (typeof known === 'string') return known;
  // An id that has a level of its own must not trade it for another's.
  return parent === undefined || parent === id || findSession(user, id) ? id : conversationOf(user, parent);
}

/** For content that went unscanned where not even the session's project could be opened. */
export function flagUnopened(user: Folder, id: string): void {
  const text = record({ ts: now(), unscanned: true });
  markSurely({ user, spare: spareOf(user) }, `sessions/${folderName(id)}/flag-${randomHex(32)}`, text);
}

export function allSessions(folder: Folder): SessionRecord[] {
  return folder.list('sessions').flatMap((name) => readSession(folder, name) ?? []);
}

/** The sessions that began in a project, the oldest first. */
export function sessionsOf(store: Store): SessionRecord[] {
  const found = [...allSessions(store.project), ...allSessions(store.user)].filter(({ root }) => root === store.root);
  const distinct = new Map(found.map((session) => [session.id, session]));
  return [...distinct.values()].sort((a, b) => a.began.localeCompare(b.began));
}

/** Exposure that was recorded without a session. Every session that acts in the project takes it on. */
export function projectMarks(store: Store): Marks {
  return new Marks(store, `sessionless/${sha256Hex(store.root).slice(0, 16)}`);
}

/** Whether any session has had a hook since its last end, within a day. */
export function hasLiveSession(store: Store): boolean {
  return store.project
    .list('live')
    .some((name) => Date.now() - (store.project.stat(`live/${name}`)?.modified ?? 0) < DAY_MS);
}

export class Session {
  readonly marks: Marks;
  /** Relative to both of the store's folders. */
  readonly folder: string;
  private readonly liveFile: string;

  constructor(
    readonly store: Store,
    readonly id: string,
  ) {
    const name = folderName(id);
    this.folder = sessionFolder(id);
    this.liveFile = `live/${name}`;
    this.marks = new Marks(store, this.folder);
  }

  hasProjectCopy(): boolean {
    return this.store.project.stat(`${this.folder}/session.json`) !== undefined;
  }

  /** Also after the project's copy was lost, as `git clean` would do: the marks are then copied back. */
  begin(agent: string, known?: SessionRecord): void {
    const text = record({ ...(known ?? { began: now(), ticks: ticks() }), id: this.id, root: this.store.root, agent });
    for (const copy of [this.store.user, this.store.project]) copy.replace(`${this.folder}/session.json`, text);
    this.marks.restoreProjectCopy();
  }

  /** Later events of a subagent need not name its parent. While the link cannot be used, its id has marks of its own. */
  adopt(subagent: string): void {
    const { user } = this.store;
    const { marks } = new Session(this.store, subagent);
    try {
      if (!user.stat(linkFile(subagent))) user.replace(linkFile(subagent), record({ ts: now(), session: this.id }));
    } catch (error) {
      marks.inherit(this.marks);
      throw error;
    }
    this.marks.inherit(marks);
  }

  /** Takes on the level that the shared session had in the project where it last acted. */
  continueShared(): void {
    const last = parseObject(this.store.user.read('shared.json'))?.id;
    if (last === this.id) return;
    if (typeof last === 'string') this.marks.inherit(new Session(this.store, last).marks);
    this.store.user.replace('shared.json', record({ id: this.id }));
  }

  level(): Level {
    if (this.marks.isFlagged()) return 'flagged';
    return this.marks.isTainted() ? 'tainted' : 'clean';
  }

  isLive(withinMs = DAY_MS): boolean {
    return Date.now() - (this.store.project.stat(this.liveFile)?.modified ?? 0) < withinMs;
  }

  touch(): void {
    if (!this.isLive(TOUCH_MS)) this.store.project.replace(this.liveFile, record({ ts: now() }));
  }

  /** Random rather than counted, so that losing the file can void keys but never revive them. */
  epoch(): string {
    const known = this.currentEpoch();
    if (known !== undefined) return known;
    this.store.user.create(`${this.folder}/epoch`, randomHex(16));
    return this.currentEpoch() ?? randomHex(16);
  }

  currentEpoch(): string | undefined {
    return this.store.user.read(`${this.folder}/epoch`);
  }

  /** True for exactly one of the hooks that see one output. */
  isFirstToSeal(output: string): boolean {
    return this.store.user.create(`${this.folder}/sealed/${sha256Hex(output).slice(0, 32)}`, record({ ts: now() }));
  }

  end(): void {
    for (const copy of new Set([this.store.user, safeFolder(this.store)])) {
      for (const lapsed of ['epoch', 'scopes', 'questions', 'sealed', 'request.json', 'pages'])
        copy.remove(`${this.folder}/${lapsed}`);
    }
    for (const copy of [this.store.user, this.store.project]) copy.remove(`${this.folder}/masked`);
    this.store.project.remove(this.liveFile);
  }
}
