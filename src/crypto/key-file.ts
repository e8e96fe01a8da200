import { createCipheriv, createPrivateKey, type KeyObject, randomBytes, scryptSync } from 'node:crypto';

// Node.js writes PKCS #8 with 2,048 rounds of PBKDF2 and has no option for more, but it reads the scrypt form of RFC 7914.

/** OpenSSL reads no file that needs over 32 MB, so the rest of the cost is in `p`. */
const COST = { N: 2 ** 14, r: 8, p: 8 };
const [INTEGER, BYTES, OID, SEQUENCE] = [0x02, 0x04, 0x06, 0x30];
const PBES2 = '2a864886f70d01050d';
const SCRYPT = '2b06010401da47040b';
const AES_256_CBC = '60864801650304012a';

/** One DER element of under 256 bytes. */
function der(tag: number, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  return Buffer.concat([Buffer.from(body.length < 128 ? [tag, body.length] : [tag, 0x81, body.length]), body]);
}

function algorithm(oid: string, parameters: Buffer): Buffer {
  return der(SEQUENCE, der(OID, Buffer.from(oid, 'hex')), parameters);
}

function pem(kind: string, base64: string): string {
  return `-----BEGIN ${kind}-----\n${base64.replace(/.{1,64}/g, '$&\n')}-----END ${kind}-----\n`;
}

export function publicKeyFile(publicKey: string): string {
  return pem('PUBLIC KEY', publicKey);
}

export function encryptKey(privateKey: KeyObject, passphrase: string): string {
  const [salt, iv] = [randomBytes(16), randomBytes(16)];
  const cipher = createCipheriv('aes-256-cbc', scryptSync(passphrase, salt, 32, COST), iv);
  const secret = der(BYTES, cipher.update(privateKey.export({ type: 'pkcs8', format: 'der' })), cipher.final());
  const costs = [[COST.N >> 8, 0], [COST.r], [COST.p]].map((bytes) => der(INTEGER, Buffer.from(bytes)));
  const derivation = algorithm(SCRYPT, der(SEQUENCE, der(BYTES, salt), ...costs));
  const scheme = algorithm(PBES2, der(SEQUENCE, derivation, algorithm(AES_256_CBC, der(BYTES, iv))));
  return pem('ENCRYPTED PRIVATE KEY', der(SEQUENCE, scheme, secret).toString('base64'));
}

/** Undefined for a wrong passphrase or a damaged file, which cannot be told apart. */
export function decryptKey(file: string, passphrase: string): KeyObject | undefined {
  try {
    return createPrivateKey({ key: file, passphrase });
  } catch {
    return undefined;
  }
}
