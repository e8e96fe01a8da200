import { digest, sha256Hex } from '../crypto/digest.js';
import { mac } from '../crypto/mac.js';
import { type Folder, now, record, recordsHolding } from '../platform/folder.js';
import { parseObject } from '../text/json.js';
import { redact } from '../text/secrets.js';
import { workingKey } from './keys.js';
import type { Exposure } from './marks.js';
import type { Session } from './session.js';
import { safeFolder } from './store.js';

const MAX_SEEN_BYTES = 2 * 1024 * 1024;

export interface Request {
  push: boolean;
  pullRequest: boolean;
  /** Such as `change claude.md`. */
  orders: readonly string[];
}

export const NO_REQUEST: Request = { push: false, pullRequest: false, orders: [] };

/** A call that was put to the person in the agent's own prompt. */
export interface Question {
  claim: string;
  scopes: string[];
}

function short(address: string): string {
  return sha256Hex(address).slice(0, 12);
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

  request(): Request {
    const stored = parseObject(this.folder.read(this.file('request.json')));
    return {
      push: stored?.push === true,
      pullRequest: stored?.pull_request === true,
      orders: Array.isArray(stored?.orders) ? stored.orders : [],
    };
  }

  setRequest({ push, pullRequest, orders }: Request): void {
    if (push || pullRequest || orders.length > 0)
      this.folder.replace(
        this.file('request.json'),
        record({ ts: now(), push, pull_request: pullRequest, orders: orders.map(redact) }),
      );
    else this.folder.remove(this.file('request.json'));
  }

  noteNamed(address: string): void {
    this.folder.mark(this.file(`named/${digest('devops/address/v1', [address])}`), '');
  }

  wasNamed(address: string): boolean {
    return this.folder.stat(this.file(`named/${digest('devops/address/v1', [address])}`)) !== undefined;
  }

  /** Named under the approval key, so that a yes lapses whenever approvals do, and when an operator's key is revoked. */
  private scopeFile(scope: string): string {
    const key = workingKey(this.session.store, 'approval', this.session.epoch());
    const revoked = this.session.store.operators?.all().flatMap(({ id, revoked_at }) => (revoked_at ? id : [])) ?? [];
    return this.file(`scopes/${mac(key, 'devops/scope/v1', [scope, ...revoked]).toString('hex')}`);
  }

  remember(scope: string): void {
    this.folder.mark(this.scopeFile(scope), record({ ts: now() }));
  }

  forget(scope: string): void {
    this.folder.remove(this.scopeFile(scope));
  }

  remembers(scope: string): boolean {
    return this.folder.stat(this.file('scopes')) !== undefined && this.folder.stat(this.scopeFile(scope)) !== undefined;
  }

  noteQuestion(callId: string, question: Question): void {
    this.folder.replace(this.file(`questions/${short(callId)}`), record(question));
  }

  takeQuestion(callId: string): Question | undefined {
    const name = this.file(`questions/${short(callId)}`);
    const stored = parseObject(this.folder.read(name));
    if (!stored) return undefined;
    this.folder.remove(name);
    return stored as unknown as Question;
  }

  noteSeen(from: Exposure, addresses: readonly string[]): void {
    if (addresses.length === 0) return;
    const { user } = this.session.store;
    const name = this.file('seen.jsonl');
    if ((user.stat(name)?.size ?? 0) > MAX_SEEN_BYTES) user.rename(name, this.file('seen.old.jsonl'));
    user.appendLine(name, record({ ...from, addresses: addresses.map(short).join(' ') }));
  }

  /** The first of these addresses that came from content, and that content. */
  firstSeen(addresses: readonly string[]): { address: string; from: Exposure } | undefined {
    if (addresses.length === 0) return undefined;
    const { user } = this.session.store;
    const files = ['seen.old.jsonl', 'seen.jsonl'].map((name) => user.read(this.file(name)) ?? '');
    for (const address of addresses) {
      for (const lines of files) {
        const [line] = recordsHolding(lines, short(address));
        if (line) return { address, from: { tool: String(line.tool), origin: String(line.origin) } };
      }
    }
    return undefined;
  }
}
