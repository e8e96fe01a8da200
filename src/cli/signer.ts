import { resolve } from 'node:path';
import { keyId, publicKeyOf } from '../crypto/ed25519.js';
import { decryptKey } from '../crypto/key-file.js';
import { readBytes } from '../platform/read.js';
import { Operators, type Signer } from '../state/operators.js';
import { decode } from '../text/decode.js';
import { Problem } from '../text/problem.js';
import { askSecret, readSecret } from './secret.js';

export const MAX_KEY_BYTES = 16 * 1024;
const FOR_SCRIPTS = 'use a terminal, or name a file that holds it in DEVOPS_PASSPHRASE_FILE';

export const SIGNATURE_COVERS =
  "You sign a call's tool, folder, session and input. Its summary, level and blame are notes that no signature covers.";

export function privateKeyPath(): string {
  return resolve(process.env.DEVOPS_OPERATOR_KEY || `${new Operators().folder.path}/key.pem`);
}

export async function passphrase(isNew = false): Promise<string> {
  const file = process.env.DEVOPS_PASSPHRASE_FILE;
  if (file) return readSecret(file);
  const typed = await askSecret("operator key's passphrase", FOR_SCRIPTS);
  if (isNew && typed !== (await askSecret('same passphrase again', FOR_SCRIPTS)))
    throw new Problem('the two passphrases differ', 'run the command again');
  return typed;
}

/** `preamble` tells the person what they are about to sign. It goes to stderr, to keep JSON output whole. */
export async function unlockSigner(preamble?: string): Promise<Signer> {
  const path = privateKeyPath();
  const bytes = readBytes(path, MAX_KEY_BYTES);
  if (!bytes) {
    throw new Problem(
      `this needs an operator's signature, and there is no private key at ${path}`,
      'name your key in DEVOPS_OPERATOR_KEY, or see `devops operator --help`',
    );
  }
  const file = decode(bytes, path).trim();
  if (!file.includes('-----BEGIN ENCRYPTED PRIVATE KEY-----'))
    throw new Problem(`${path} is not an encrypted PKCS #8 key`, 'make one with `devops operator init`');
  if (preamble) console.error(preamble);
  const key = decryptKey(file, await passphrase());
  if (!key)
    throw new Problem(`the passphrase does not open ${path}`, 'try again, or restore that file if it is damaged');
  if (key.asymmetricKeyType !== 'ed25519')
    throw new Problem(`${path} is not an Ed25519 key`, 'make one with `devops operator init`');
  return { id: keyId(publicKeyOf(key)), key };
}

/** Nobody, where no key is pinned. Otherwise a pinned operator, or an error. */
export async function signerIfPinned(preamble?: string): Promise<Signer | undefined> {
  const operators = new Operators();
  if (operators.all().length === 0) return undefined;
  const signer = await unlockSigner(preamble);
  operators.require(signer);
  return signer;
}
