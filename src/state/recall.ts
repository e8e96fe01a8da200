import { digest, sha256Hex } from '../crypto/digest.js';
import { mac } from '../crypto/mac.js';
import { NO_WISHES, type Wishes } from '../intent/request.js';
import { type Folder, now, record } from '../platform/folder.js';
import type { History } from '../policy/facts.js';
import { type Scope, scopeText, storedScopes } from '../policy/scopes.js';
import { parseObject } from '../text/json.js';
import { redact } from '../text/secrets.js';
import { workingKey } from './keys.js';
import type { Session } from './session.js';
import { safeFolder } from './store.js';
import { markSurely } from './unstored.js';

const MAX_VERBATIM_BYTES = 2 * 1024 * 1024;
const MAX_VERBATIM_PARTS = 5000;
/** Stored among the scopes, so that it lapses with them. */
const NO_PUSH = 'no push';
const WORDS_LOST = 'request.lost';

/** A call that was put to the person in the agent's own prompt. */
export interface Question {
  claim: string;
  scopes: Scope[];
  /** What "always" would have added. */
  rules: string[];
}

function verbatimDigest(host: string | undefined, part: string): string {
  return sha256Hex(`${host ?? ''} ${part}`).slice(0, 16);
}

function namedFile(address: string): string {
  return digest('devops/address/v1', [address]);
}

/**
 * What keeps the gate quiet in one conversation. It is never kept in the project, since all of it can let a call
 * through, and by digest, since addresses are personal data.
 */
export class Recall {
  constructor(private readonly session: Session) {}

  private get folder(): Folder {
    return safeFolder(this.session.store);
  }

  private file(name: string): string {
    return `${this.session.folder}/${name}`;
  }

  private wishes(): Wishes {
    const stored = parseObject(this.folder.read(this.file('request.json')));
    return {
      push: stored?.push === true,
      pullRequest: stored?.pull_request === true,
      pushTargets: Array.isArray(stored?.push_targets) ? stored.push_targets : [],
      orders: Array.isArray(stored?.orders) ? stored.orders : [],
    };
  }

  setWishes({ push, pullRequest, pushTargets, orders }: Wishes): void {
    if (push || pullRequest || orders.length > 0)
      this.folder.replace(
        this.file('request.json'),
        record({
          ts: now(),
          push,
          pull_request: pullRequest,
          push_targets: pushTargets.map(redact),
          orders: orders.map(redact),
        }),
      );
    else this.folder.remove(this.file('request.json'));
  }

  /** Words that could not be recorded may have taken back any wish, and forbidden pushing. */
  noteWordsLost(): void {
    markSurely(this.session.store, this.file(WORDS_LOST), '');
  }

  /** Writes down what the loss stood for, so that later words can change it. */
  settleLostWords(): void {
    if (!this.session.marks.has(WORDS_LOST)) return;
    this.setWishes(NO_WISHES);
    this.setPushForbidden(true);
    this.session.store.user.remove(this.file(WORDS_LOST));
  }

  noteNamed(address: string): void {
    this.folder.mark(this.file(`named/${namedFile(address)}`), '');
  }

  /** Named under the approval key, so that a yes lapses whenever approvals do, and when an operator's key is revoked. */
  private scopeNamer(epoch: string): (text: string) => string {
    const key = workingKey(this.session.store, 'approval', epoch);
    const revoked = this.session.store.operators?.all().flatMap(({ id, revoked_at }) => (revoked_at ? id : [])) ?? [];
    return (text) => mac(key, 'devops/scope/v1', [text, ...revoked]).toString('hex');
  }

  private scopeFile(text: string): string {
    return this.file(`scopes/${this.scopeNamer(this.session.epoch())(text)}`);
  }

  remember(scope: Scope): void {
    this.folder.mark(this.scopeFile(scopeText(scope)), record({ ts: now() }));
  }

  setPushForbidden(isForbidden: boolean): void {
    if (isForbidden) this.folder.mark(this.scopeFile(NO_PUSH), record({ ts: now() }));
    else this.folder.remove(this.scopeFile(NO_PUSH));
  }

  noteQuestion(callId: string, { claim, scopes, rules }: Question): void {
    this.folder.replace(
      this.file(`questions/${sha256Hex(callId).slice(0, 12)}`),
      record({ claim, scopes: scopes.map(scopeText), rules }),
    );
  }

  takeQuestion(callId: string): Question | undefined {
    const name = this.file(`questions/${sha256Hex(callId).slice(0, 12)}`);
    const stored = parseObject(this.folder.read(name));
    if (!stored) return undefined;
    this.folder.remove(name);
    const texts = (list: unknown): string[] => (Array.isArray(list) ? list.map(String) : []);
    return { claim: String(stored.claim), scopes: storedScopes(texts(stored.scopes)), rules: texts(stored.rules) };
  }

  /** `host` is where the text came from, or undefined for the user. Past the limit, nothing more is vouched for. */
  noteVerbatim(host: string | undefined, parts: readonly string[]): void {
    const name = this.file('verbatim.jsonl');
    if (parts.length === 0 || (this.folder.stat(name)?.size ?? 0) > MAX_VERBATIM_BYTES) return;
    const digests = parts.slice(0, MAX_VERBATIM_PARTS).map((part) => verbatimDigest(host, part));
    this.folder.appendLine(name, record({ parts: digests.join(' ') }));
  }

  /** Reads all of it, so that a decision need read nothing. */
  load(): Pick<History, 'wishes' | 'isPushForbidden' | 'wasNamed' | 'remembers' | 'isVerbatim'> {
    const [named, scopes] = [
      new Set(this.folder.list(this.file('named'))),
      new Set(this.folder.list(this.file('scopes'))),
    ];
    const epoch = scopes.size > 0 ? this.session.currentEpoch() : undefined;
    const nameOf = epoch === undefined ? undefined : this.scopeNamer(epoch);
    const holds = (text: string): boolean => nameOf !== undefined && scopes.has(nameOf(text));
    const verbatim = this.folder.read(this.file('verbatim.jsonl')) ?? '';
    const isLost = this.session.marks.has(WORDS_LOST);
    return {
      wishes: isLost ? NO_WISHES : this.wishes(),
      isPushForbidden: isLost || holds(NO_PUSH),
      wasNamed: (address) => named.has(namedFile(address)),
      remembers: (scope) => holds(scopeText(scope)),
      isVerbatim: (host, part) => [host, undefined].some((from) => verbatim.includes(verbatimDigest(from, part))),
    };
  }
}
