import { digest } from '../crypto/digest.js';
import type { Exposure, Suspect } from '../intent/exposure.js';
import { now, record } from '../platform/folder.js';
import { type JsonObject, parseObject } from '../text/json.js';
import { tryEach } from '../text/outcome.js';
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
const FLAG = /^flag-([0-9a-f]{64})$/;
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

/**
 * What a conversation has been exposed to. Each fact is the existence of a file, kept in the user's state and in the
 * project's: no lock is needed, and neither damaged text nor the loss of one copy lowers a level.
 */
export class Marks {
  private listed: Set<string> | undefined;

  constructor(
    private readonly store: Store,
    private readonly folder: string,
  ) {}

  has(name: string): boolean {
    return this.names().has(name);
  }

  /** Writes the user's copy first, and tries both even when one fails. */
  add(name: string, text: string): void {
    if (this.listed?.has(name)) return;
    try {
      markSurely(this.store, `${this.folder}/${name}`, text);
      this.listed?.add(name);
    } finally {
      this.store.project.mark(`${this.folder}/${name}`, text);
    }
  }

  taint(exposure: Exposure): void {
    this.add(TAINTED, record({ ts: now(), ...exposure }));
  }

  flag(flag: Flag): void {
    this.add(`flag-${flag.digest}`, record(flag));
  }

  isTainted(): boolean {
    // Pruning notes the taint before it removes the marks, so this order sees one or the other.
    return this.has(TAINTED) || this.flagDigests().length > 0 || wasPrunedTainted(this.store.user, this.folder);
  }

  firstExposure(): Exposure {
    const { tool, origin } = { ...UNKNOWN, ...this.details(TAINTED) };
    return { tool: String(tool), origin: String(origin) };
  }

  isFlagged(): boolean {
    return [...this.names()].some((name) => FLAG.test(name) && !isCleared(this.store, name.slice('flag-'.length)));
  }

  /** The findings that nobody has cleared, the oldest first. Of more than `limit`, those that were marked last. */
  openFlags(limit: number = Number.POSITIVE_INFINITY): Flag[] {
    const open = this.flagDigests().filter((digest) => !isCleared(this.store, digest));
    const markedAt = (digest: string): number =>
      (open.length > limit && this.store.user.stat(`${this.folder}/flag-${digest}`)?.modified) || 0;
    return open
      .map((digest) => ({ digest, time: markedAt(digest) }))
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
    for (const name of this.names()) {
      if (name === TAINTED || FLAG.test(name))
        this.store.project.mark(`${this.folder}/${name}`, record({ ...this.details(name) }));
    }
  }

  removeAll(): void {
    for (const copy of [this.store.user, this.store.project]) copy.remove(this.folder);
    this.listed = undefined;
  }

  private readFlag(digest: string): Flag {
    const blank = { ...UNKNOWN, ts: '', categories: [], passages: [], excerpt: '' };
    return { ...blank, ...this.details(`flag-${digest}`), id: findingId(digest), digest };
  }

  private flagDigests(): string[] {
    return [...this.names()].flatMap((name) => FLAG.exec(name)?.[1] ?? []);
  }

  /** Only the user's copy is believed: the project's may have come with a clone. */
  private details(name: string): JsonObject | undefined {
    return parseObject(this.store.user.read(`${this.folder}/${name}`));
  }

  private names(): Set<string> {
    this.listed ??= new Set([...this.store.user.list(this.folder), ...this.store.project.list(this.folder)]);
    return this.listed;
  }
}
