import { canonicalJson } from '../crypto/canonical.js';
import { digest, sha256Hex } from '../crypto/digest.js';
import { type Folder, now, record } from '../platform/folder.js';
import { isObject, type JsonObject, parseObject } from '../text/json.js';
import { endorsed, type Signer } from './operators.js';
import { pinned, type Store } from './store.js';

// What each MCP server has told a model. It is the user's, not a project's: a server is the same wherever it is used.

const SERVERS = 'mcp/servers';
const LABEL = 'devops/mcp-acceptance/v1';
const MAX_WAITING = 4000;

type Holder = Pick<Store, 'user' | 'operators'>;

/** A tool's definition, or without `tool` the server's instructions. All of it is other people's text. */
export interface Described {
  tool?: string;
  definition: unknown;
}

/** Something for a person to see. Its id stands for exactly this definition. */
export interface Change extends Described {
  id: string;
  ts: string;
  key: string;
  server: string;
  address: string;
  /** The project whose `blockers.md` lists it. */
  root: string;
  /** Only `orders` withholds nothing. */
  reason: 'changed' | 'new' | 'suspect' | 'orders';
  before?: unknown;
  /** The passages that look like an injection, and the other servers' tools that it gives orders about. */
  passages: string[];
  orders: string[];
}

const itemOf = ({ tool }: Pick<Described, 'tool'>): string =>
  tool === undefined ? 'instructions' : sha256Hex(tool).slice(0, 32);
const versionOf = (key: string, described: Described): string =>
  digest('devops/mcp-definition/v1', [key, itemOf(described), canonicalJson(described.definition)]);
const recordsIn = (user: Folder, folder: string): string[] =>
  user.list(folder).filter((name) => name.endsWith('.json'));

export class Pins {
  private readonly folder: string;

  constructor(
    private readonly holder: Holder,
    readonly key: string,
  ) {
    this.folder = `${SERVERS}/${key}`;
  }

  /** A damaged pin equals no definition. One whose acceptance no longer counts gives way to that of the first use. */
  pinOf(described: Described): { isSame: boolean; before?: unknown } | undefined {
    const { latest, first, acceptance } = this.read(described);
    const pin = acceptance && this.counts(acceptance) ? latest : first;
    return pin && { isSame: pin.version === versionOf(this.key, described), before: pin.definition };
  }

  /** Of two proxies that start at once, the first decides. */
  pinFirst(described: Described): void {
    this.holder.user.create(this.file('pinned', described), this.pinText(described));
  }

  isAccepted(described: Described): boolean {
    const version = versionOf(this.key, described);
    const stored = this.acceptanceOf(version);
    return stored?.version === version && this.counts(stored);
  }

  accept(change: Change, rationale: string, signer?: Signer): void {
    const { user, operators } = this.holder;
    const version = versionOf(this.key, change);
    operators?.require(signer);
    const { first } = this.read(change);
    user.replace(
      `${this.folder}/accepted/${version}.json`,
      record(endorsed(signer, LABEL, { ts: now(), version, rationale })),
    );
    user.replace(this.file('pinned', change), this.pinText(change, first));
    this.settle(change);
  }

  /** Servers show different tools to different clients, so each client has a first use of its own. Infinite once a list has ended. */
  pagesListedFor(client: string): number {
    const text = this.holder.user.read(this.clientFile(client));
    const pages = parseObject(text)?.pages;
    return text === undefined ? 0 : typeof pages === 'number' ? pages : Infinity;
  }

  noteListed(client: string, tools: readonly string[], listed: number): void {
    const pages = Number.isFinite(listed) ? listed : undefined;
    this.holder.user.replace(this.clientFile(client), record({ ts: now(), client, tools, pages }));
  }

  waitingFor(described: Described): Change | undefined {
    return parseObject(this.holder.user.read(this.file('waiting', described))) as Change | undefined;
  }

  /** Gives the change if it was not waiting already. */
  raise(fields: Omit<Change, 'id' | 'ts' | 'key'>): Change | undefined {
    const { user } = this.holder;
    const change = { id: this.idOf(fields), ts: now(), key: this.key, ...fields };
    const earlier = this.waitingFor(change);
    if (earlier?.id === change.id && earlier.reason === change.reason) return undefined;
    if (!earlier && user.list(`${this.folder}/waiting`).length >= MAX_WAITING) return undefined;
    user.replace(this.file('waiting', change), record(change));
    return change;
  }

  settle(described: Described): void {
    this.holder.user.remove(this.file('waiting', described));
  }

  idOf(described: Described): string {
    return `m-${versionOf(this.key, described).slice(0, 16)}`;
  }

  /** Accepting always replaces the pin, so a pin whose version has an acceptance rests on it. Any other is the first. */
  private read(described: Described): Partial<Record<'latest' | 'first' | 'acceptance', JsonObject>> {
    const text = this.holder.user.read(this.file('pinned', described));
    if (text === undefined) return {};
    const { definition, version, first } = parseObject(text) ?? {};
    const latest = { definition, version };
    const acceptance = this.acceptanceOf(version);
    return acceptance ? { latest, acceptance, first: isObject(first) ? first : undefined } : { latest, first: latest };
  }

  /** A damaged one is empty. */
  private acceptanceOf(version: unknown): JsonObject | undefined {
    if (typeof version !== 'string' || !/^[0-9a-f]{64}$/.test(version)) return undefined;
    const text = this.holder.user.read(`${this.folder}/accepted/${version}.json`);
    return text === undefined ? undefined : (parseObject(text) ?? {});
  }

  private counts(acceptance: JsonObject): boolean {
    return pinned(this.holder)?.endorse(LABEL, acceptance) ?? true;
  }

  private pinText({ tool, definition }: Described, first?: JsonObject): string {
    return record({ ts: now(), tool, definition, version: versionOf(this.key, { tool, definition }), first });
  }

  private file(kind: 'pinned' | 'waiting', described: Described): string {
    return `${this.folder}/${kind}/${itemOf(described)}.json`;
  }

  private clientFile(client: string): string {
    return `${this.folder}/clients/${sha256Hex(client).slice(0, 16)}.json`;
  }
}

/** Of every server, the oldest first. */
export function waitingChanges(holder: Holder): Change[] {
  const { user } = holder;
  const ofServer = (key: string): Change[] =>
    recordsIn(user, `${SERVERS}/${key}/waiting`)
      .map((name) => parseObject(user.read(`${SERVERS}/${key}/waiting/${name}`)) as Change | undefined)
      .flatMap((change) => (change?.key === key && change.id === new Pins(holder, key).idOf(change) ? change : []));
  return user
    .list(SERVERS)
    .flatMap(ofServer)
    .sort((a, b) => a.ts.localeCompare(b.ts));
}

/** The names of the tools that all other guarded servers have listed. */
export function toolsOfOthers(user: Folder, key?: string): string[] {
  return user
    .list(SERVERS)
    .filter((other) => other !== key)
    .flatMap((other) =>
      recordsIn(user, `${SERVERS}/${other}/clients`).map((name) => `${SERVERS}/${other}/clients/${name}`),
    )
    .flatMap((file) => parseObject(user.read(file))?.tools)
    .filter((name) => typeof name === 'string');
}

export function hasPins(user: Folder, key: string): boolean {
  return user.stat(`${SERVERS}/${key}`) !== undefined;
}

export function hasGuardedServer(user: Folder): boolean {
  return user.stat(SERVERS) !== undefined;
}
