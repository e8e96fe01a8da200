import { sha256Hex } from '../crypto/digest.js';
import { mac } from '../crypto/mac.js';
import { type Folder, now, record } from '../platform/folder.js';
import { ANSWERS, type Answer, type Permission, parseRule, type Rule, ruleText } from '../policy/rule.js';
import { type JsonObject, parseObject } from '../text/json.js';
import { Problem } from '../text/problem.js';
import { userSecret } from './keys.js';
import { endorsed, type Signer } from './operators.js';
import { isSigned, signRecord } from './signed.js';
import { pinned, type Store, safeFolder } from './store.js';

// The answers given with `devops allow`, `deny` and `approve --always`. Those that restrict are kept apart, since every
// call reads them.

const LABEL = 'devops/permission/v1';
const ORIGINS = { project: 'your rules for this project', user: 'your rules for every project' };

export type Reach = keyof typeof ORIGINS;

export interface StoredPermission extends Permission {
  reach: Reach;
  addedAt: string;
  expiresAt?: string;
  /** False for an `allow` whose MAC or signature fails. A `deny` or an `ask` counts even so. */
  counts(): boolean;
}

interface Shelf {
  folder: Folder;
  name: string;
  reach: Reach;
}

function subjectOf({ repository }: Store, reach: Reach): string {
  return reach === 'user' ? 'every project' : repository;
}

export function permissionsFolder(store: Store, reach: Reach = 'project'): string {
  return `permissions/${reach === 'user' ? reach : sha256Hex(store.repository).slice(0, 32)}`;
}

/** Pinning a key moves the folder, and must not lift what was denied before. */
function shelves(store: Store, isAllow: boolean): Shelf[] {
  const folders = isAllow ? [safeFolder(store)] : [...new Set([safeFolder(store), store.user])];
  return folders.flatMap((folder) =>
    (['project', 'user'] as const).map((reach) => ({
      folder,
      reach,
      name: `${permissionsFolder(store, reach)}/${isAllow ? 'allow' : 'restrict'}.jsonl`,
    })),
  );
}

function keyOf(store: Store, reach: Reach): Buffer {
  return mac(Buffer.from(userSecret(store), 'hex'), 'devops/permission-key/v1', [subjectOf(store, reach)]);
}

function ruleIn(line: JsonObject | undefined): Rule | undefined {
  try {
    return typeof line?.rule === 'string' ? parseRule(line.rule) : undefined;
  } catch {
    return undefined;
  }
}

interface Line {
  text: string;
  line?: JsonObject;
  rule?: Rule;
  /** Whether its MAC held, under the key that it was last checked with. */
  checked?: { key: Buffer; isSigned: boolean };
}

/** The file is read at every call, but a warm process parses the same text once. */
const lastParsed = new Map<string, { whole: string; lines: Line[] }>();
const MAX_PARSED = 16;

function parsedLines({ folder, name }: Shelf): readonly Line[] {
  const whole = folder.read(name);
  if (!whole) return [];
  const known = lastParsed.get(name);
  if (known?.whole === whole) return known.lines;
  const lines = whole
    .split('\n')
    .filter((text) => text.trim() !== '')
    .map((text) => ({ text, line: parseObject(text.trim()) }))
    .map((each) => ({ ...each, rule: ruleIn(each.line) }));
  if (lastParsed.size >= MAX_PARSED) lastParsed.clear();
  lastParsed.set(name, { whole, lines });
  return lines;
}

function isSignedLine(key: Buffer, parsed: Line): boolean {
  if (!parsed.checked?.key.equals(key)) parsed.checked = { key, isSigned: isSigned(key, LABEL, parsed.line ?? {}) };
  return parsed.checked.isSigned;
}

function hasExpired(line: JsonObject | undefined): boolean {
  return typeof line?.expires_at === 'string' && Date.parse(line.expires_at) <= Date.now();
}

function readShelf(store: Store, shelf: Shelf, isAllow: boolean): StoredPermission[] {
  const { reach } = shelf;
  const lines = parsedLines(shelf);
  if (lines.length === 0) return [];
  const [key, operators] = [keyOf(store, reach), pinned(store)];
  operators?.all();
  return lines.flatMap((parsed, index): StoredPermission[] => {
    const { line, rule } = parsed;
    if (!line || !rule) {
      if (isAllow) return [];
      throw new Problem(
        `line ${index + 1} of ${shelf.folder.path}/${shelf.name} is damaged`,
        'remove it, and add its rule again',
      );
    }
    const isGenuine = (): boolean => {
      if (!isSignedLine(key, parsed)) return false;
      if (!isAllow) return true;
      const { entry_hmac: _, ...signed } = line;
      const isEndorsed = !operators || (line.for === subjectOf(store, reach) && operators.endorse(LABEL, signed));
      return line.answer === 'allow' && isEndorsed;
    };
    // An edit must not be a way to make a restriction expire, or turn it into a milder one.
    if (hasExpired(line) && (isAllow || isGenuine())) return [];
    const answer = isAllow ? 'allow' : line.answer === 'ask' && isGenuine() ? 'ask' : 'deny';
    const expiresAt = typeof line.expires_at === 'string' ? line.expires_at : undefined;
    const counts = isAllow ? isGenuine : (): boolean => true;
    return [{ answer, rule, origin: ORIGINS[reach], reach, addedAt: String(line.ts), expiresAt, counts }];
  });
}

/** Those that have not expired: either each `allow`, or each `deny` and `ask`. */
export function storedPermissions(store: Store, which: 'allowing' | 'restricting'): StoredPermission[] {
  const isAllow = which === 'allowing';
  return shelves(store, isAllow).flatMap((shelf) => readShelf(store, shelf, isAllow));
}

export interface Change {
  answer: Answer;
  rules: readonly Rule[];
  reach: Reach;
  signer?: Signer;
}

/** Rewrites a shelf without these rules and without what has expired. Returns whether it had any of them. */
function rewrite(store: Store, shelf: Shelf, { answer, rules }: Change, added: readonly string[]): boolean {
  const key = keyOf(store, shelf.reach);
  const texts = rules.map(ruleText);
  const lines = parsedLines(shelf);
  const others = lines.filter(
    ({ line }) =>
      !texts.includes(String(line?.rule)) ||
      (line?.answer !== answer && ANSWERS.some((known) => known === line?.answer)),
  );
  const kept = others.flatMap(({ text, line }) => (line && hasExpired(line) && isSigned(key, LABEL, line) ? [] : text));
  if (added.length > 0 || others.length < lines.length)
    shelf.folder.replace(shelf.name, [...kept, ...added].map((line) => `${line}\n`).join(''));
  return others.length < lines.length;
}

/** Call with the lock of the user's state held. */
export function addPermissions(store: Store, change: Change, expiresAt?: string): void {
  const { answer, rules, reach, signer } = change;
  if (answer === 'allow') store.operators?.require(signer);
  const fields = { ts: now(), answer, for: subjectOf(store, reach), ...(expiresAt && { expires_at: expiresAt }) };
  const added = rules.map((rule) =>
    signRecord(keyOf(store, reach), LABEL, endorsed(signer, LABEL, { ...fields, rule: ruleText(rule) })),
  );
  const shelf = shelves(store, answer === 'allow').find((each) => each.reach === reach);
  // Tightening needs no signature, so a restriction for a time must not take the place of a longer one.
  const replaced = answer !== 'allow' && expiresAt ? [] : rules;
  if (shelf) rewrite(store, shelf, { ...change, rules: replaced }, added);
}

/** Call with the lock of the user's state held. False if there was no such rule. */
export function removePermissions(store: Store, change: Change): boolean {
  if (change.answer !== 'allow') store.operators?.require(change.signer);
  const own = shelves(store, change.answer === 'allow').filter(({ reach }) => reach === change.reach);
  return own.map((shelf) => rewrite(store, shelf, change, [])).includes(true);
}

function useFile(store: Store, { answer, rule }: Permission): string {
  return `${permissionsFolder(store)}/used/${sha256Hex(`${answer} ${ruleText(rule)}`).slice(0, 32)}`;
}

export function noteUse(store: Store, permission: Permission): void {
  store.user.replace(useFile(store, permission), record({ ts: now() }));
}

/** When it last decided a call in this project. */
export function lastUse(store: Store, permission: Permission): string | undefined {
  const ts = parseObject(store.user.read(useFile(store, permission)))?.ts;
  return typeof ts === 'string' ? ts : undefined;
}
