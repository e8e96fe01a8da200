import type { KeyObject } from 'node:crypto';
import { canonicalJson } from '../crypto/canonical.js';
import { isSignatureOf, keyId, PUBLIC_KEY, signText } from '../crypto/ed25519.js';
import { OPERATOR_FOLDER } from '../effects/paths.js';
import { DiskFolder } from '../platform/disk-folder.js';
import { type Folder, STATE_VERSION } from '../platform/folder.js';
import { userConfigDir } from '../platform/places.js';
import { type JsonObject, parseObject } from '../text/json.js';
import { Problem } from '../text/problem.js';

const PINS = 'pins.json';
export const OPERATOR_NAME = /^(?!k-)[\w.@+-]{1,64}$/;

export interface Operator {
  id: string;
  name: string;
  public_key: string;
  pinned_at: string;
  revoked_at?: string;
}

/** An operator's private key, unlocked. */
export interface Signer {
  id: string;
  key: KeyObject;
}

function statement(label: string, fields: object): string {
  return `${label}\n${canonicalJson(fields)}`;
}

/** The fields of a record, with an operator's signature over all of them if there is a signer. */
export function endorsed<Fields extends object>(signer: Signer | undefined, label: string, fields: Fields): Fields {
  if (!signer) return fields;
  const signed = { v: STATE_VERSION, ...fields, operator: signer.id };
  return { ...signed, signature: signText(signer.key, statement(label, signed)) };
}

function operatorIn(entry: unknown): Operator | undefined {
  const { name, public_key, pinned_at, revoked_at } = Object(entry);
  const isSound =
    [name, public_key, pinned_at].every((field) => typeof field === 'string') &&
    OPERATOR_NAME.test(name) &&
    PUBLIC_KEY.test(public_key) &&
    (revoked_at === undefined || typeof revoked_at === 'string');
  return isSound ? { id: keyId(public_key), name, public_key, pinned_at, revoked_at } : undefined;
}

/** The pinned keys, read once. Their folder is in the user's configuration, apart from all state. */
export class Operators {
  readonly folder: Folder = new DiskFolder(userConfigDir(), OPERATOR_FOLDER);
  private exists: boolean | undefined;
  private listed: Operator[] | undefined;

  /** Any file of that name counts, so neither damage nor revoking every key leads back to MACs alone. */
  get arePinned(): boolean {
    this.exists ??= this.folder.stat(PINS) !== undefined;
    return this.exists;
  }

  all(): Operator[] {
    this.listed ??= this.arePinned ? this.read() : [];
    return this.listed;
  }

  active(): Operator[] {
    return this.all().filter(({ revoked_at }) => revoked_at === undefined);
  }

  find(idOrName: unknown): Operator | undefined {
    return this.active().find(({ id, name }) => id === idOrName || name === idOrName);
  }

  /** Whether a key that is pinned now signed this record. */
  endorse(label: string, { signature, ...fields }: JsonObject = {}): boolean {
    const operator = this.find(fields.operator);
    return operator !== undefined && isSignatureOf(operator.public_key, statement(label, fields), signature);
  }

  /** Refuses to go on with a record that would not count. */
  require(signer: Signer | undefined): void {
    if (!this.arePinned || this.find(signer?.id)) return;
    throw new Problem(
      signer ? `the key ${signer.id} is not pinned here, or was revoked` : "this needs an operator's signature",
      'run the devops command with a key that `devops operator list` shows as active',
    );
  }

  save(operators: readonly Operator[]): void {
    this.folder.replace(PINS, `${JSON.stringify({ v: STATE_VERSION, operators }, null, 2)}\n`);
    this.exists = this.listed = undefined;
  }

  private read(): Operator[] {
    const { v, operators } = parseObject(this.folder.read(PINS)?.trimStart()) ?? {};
    const entries = v === STATE_VERSION && Array.isArray(operators) ? operators.map(operatorIn) : [];
    if (entries.length > 0 && entries.every((entry) => entry !== undefined)) return entries;
    throw new Problem(
      `${this.folder.path}/${PINS} is damaged: it is not a version 1 list of operators`,
      'restore that file, or delete it and run `devops operator pin` again',
    );
  }
}
