import { digest } from '../crypto/digest.js';
import { type Exposure, INSTRUCTIONS, type Suspect } from '../intent/exposure.js';
import { now, record } from '../platform/folder.js';
import { type JsonObject, parseObject } from '../text/json.js';
import { tried, tryEach } from '../text/outcome.js';
import { endorsed, type Signer } from './operators.js';
import { wasPrunedTainted } from './pruned.js';
import { pinned, type Store } from './store.js';
import { markSurely } from './unstored.js';

/** A finding that reached the block threshold. */
export interface Flag extends Suspect {
  digest: string;
  ts: string;
  /** Digests of the matched passages: what `devops clear` lets pass. */
  passages: string[];
  /** Redacted, but other people's words: for the person only. */
  excerpt: string;
}

const CLEARANCE = 'devops/clearance/v1';
const TAINTED = 'tainted';
/** Only a name for messages, where `tainted` names an instruction file. It gives no level. */
const FIRST_READ = 'first-read';
const FLAG = /^flag-([0-9a-f]{64})$/;
/** For more than these, one listing of the clearances costs less than asking for each. */
const FEW_FLAGS = 10;
const UNKNOWN: Exposure = { tool: 'a tool', origin: 'unknown' };

export function findingDigest(passages: readonly string[]): string {
  return digest('devops/finding/v1', passages.toSorted());
}

export function findingId(digest: string): string {
  return `f-${digest.slice(0, 8)}`;
}

export function isCleared(store: Store, digest: string): boolean {
  if (!store.user.stat(`cleared/${digest}`)) return false;
  const operators = pinned(store);
  if (!operators) return true;
  const stored = parseObject(store.user.read(`cleared/${digest}`));
  return stored?.digest === digest && operators.endorse(CLEARANCE, stored);
}

export function recordClearance(store: Store, flag: Flag, rationale: string, signer?: Signer): void {
  store.operators?.require(signer);
  const fields = { ts: now(), finding: flag.id, repository: store.repository, rationale };
  // Passages that were slipped into the finding's file are not cleared along with it.
  const passages = findingDigest(flag.passages) === flag.digest ? flag.passages : [];
  for (const digest of [...passages, flag.digest])
    store.user.replace(`cleared/${digest}`, record(endorsed(signer, CLEARANCE, { ...fields, digest })));
}

/** What follows from the listings of a folder's two copies. */
interface Listed {
  inProject: readonly string[];
  names: ReadonlySet<string>;
  digests: readonly string[];
  /** A mark is written once, so its time holds for as long as the listing does. */
  markedAt: Map<string, number>;
}

/** By the listing of the user's copy, which is another object whenever the folder may have changed. */
const lastListed = new WeakMap<readonly string[], Listed>();

function digestsIn(names: Iterable<string>): string[] {
  return [...names].flatMap((name) => FLAG.exec(name)?.[1] ?? []);
}

function listedOf(ofUser: readonly string[], inProject: readonly string[]): Listed {
  const known = lastListed.get(ofUser);
  if (known?.inProject === inProject) return known;
  const names = new Set([...ofUser, ...inProject]);
  const digests = digestsIn(names);
  const listed: Listed = { inProject, names, digests, markedAt: new Map() };
  lastListed.set(ofUser, listed);
  return listed;
}

/**
 * What a conversation has been exposed to. Each fact is the existence of a file, kept in the user's state and in the
 * project's: no lock is needed, and neither damaged text nor the loss of one copy lowers a level.
 */
export class Marks {
  private listed: Listed | undefined;
  /** The names that were added after the listing, which other calls share and so is never changed. */
  private readonly added = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly folder: string,
  ) {}

  has(name: string): boolean {
    return this.list().names.has(name) || this.added.has(name);
  }

  /** Writes the user's copy first, and tries both even when one fails. */
  add(name: string, text: string): void {
    if (this.listed && this.has(name)) return;
    try {
      markSurely(this.store, `${this.folder}/${name}`, text);
      if (this.listed) this.added.add(name);
    } finally {
      this.store.project.mark(`${this.folder}/${name}`, text);
    }
  }

  taint(exposure: Exposure): void {
    this.add(TAINTED, record({ ts: now(), ...exposure }));
    if (exposure.tool !== INSTRUCTIONS) tried(() => this.noteFirstRead(exposure));
  }

  flag(flag: Flag): void {
    this.add(`flag-${flag.digest}`, record(flag));
  }

  isTainted(): boolean {
    // Pruning notes the taint before it removes the marks, so this order sees one or the other.
    return this.has(TAINTED) || this.flagDigests().length > 0 || wasPrunedTainted(this.store.user, this.folder);
  }

  /** Nearly every session starts with an instruction file, so the first thing that a tool read says more. */
  firstExposure(): Exposure {
    const { tool, origin } = { ...UNKNOWN, ...(this.details(FIRST_READ) ?? this.details(TAINTED)) };
    return { tool: String(tool), origin: String(origin) };
  }

  isFlagged(): boolean {
    return this.flagDigests().some((digest) => !isCleared(this.store, digest));
  }

  /** The findings that nobody has cleared, the oldest first. Of more than `limit`, those that were marked last. */
  openFlags(limit: number = Number.POSITIVE_INFINITY): Flag[] {
    const [digests, { markedAt }] = [this.flagDigests(), this.list()];
    const cleared = digests.length > FEW_FLAGS ? new Set(this.store.user.list('cleared')) : undefined;
    const open = digests.filter((digest) => cleared?.has(digest) === false || !isCleared(this.store, digest));
    for (const digest of open.length > limit ? open : []) {
      if (!markedAt.has(digest))
        markedAt.set(digest, this.store.user.stat(`${this.folder}/flag-${digest}`)?.modified ?? 0);
    }
    return open
      .map((digest) => ({ digest, time: (open.length > limit && markedAt.get(digest)) || 0 }))
      .sort((a, b) => b.time - a.time)
      .slice(0, limit)
      .map(({ digest }) => this.readFlag(digest))
      .sort((a, b) => a.ts.localeCompare(b.ts));
  }

  inherit(parent: Marks): void {
    const fault = tryEach(
      () => parent.isTainted() && !this.has(TAINTED) && this.taint(parent.firstExposure()),
      ...parent.openFlags().map((flag) => () => this.flag(flag)),
    );
    if (fault) throw fault;
  }

  restoreProjectCopy(): void {
    for (const name of [...this.list().names, ...this.added]) {
      if (name === TAINTED || FLAG.test(name))
        this.store.project.mark(`${this.folder}/${name}`, record({ ...this.details(name) }));
    }
  }

  removeAll(): void {
    for (const copy of [this.store.user, this.store.project]) copy.remove(this.folder);
    this.listed = undefined;
    this.added.clear();
  }

  private noteFirstRead(exposure: Exposure): void {
    const name = `${this.folder}/${FIRST_READ}`;
    if (!this.store.user.stat(name) && this.details(TAINTED)?.tool === INSTRUCTIONS)
      this.store.user.mark(name, record({ ts: now(), ...exposure }));
  }

  private readFlag(digest: string): Flag {
    const blank = { ...UNKNOWN, ts: '', categories: [], passages: [], excerpt: '' };
    return { ...blank, ...this.details(`flag-${digest}`), id: findingId(digest), digest };
  }

  private flagDigests(): string[] {
    return this.list().digests.concat(digestsIn(this.added));
  }

  /** Only the user's copy is believed: the project's may have come with a clone. */
  private details(name: string): JsonObject | undefined {
    return parseObject(this.store.user.read(`${this.folder}/${name}`));
  }

  private list(): Listed {
    this.listed ??= listedOf(this.store.user.list(this.folder), this.store.project.list(this.folder));
    return this.listed;
  }
}
