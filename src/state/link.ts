import { createPrivateKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import { PUBLIC_KEY } from '../crypto/ed25519.js';
import { type Folder, now, record, STATE_VERSION } from '../platform/folder.js';
import { isObject, type JsonObject, parseObject } from '../text/json.js';
import { Problem } from '../text/problem.js';
import type { Operators } from './operators.js';

const LINK = 'relay.json';
const PAIRED = 'workstations.json';
const OWN_KEY = 'workstation.pem';
const CONTACT = 'last-poll.json';

/** How this machine reaches its relay. */
export interface Link {
  url: string;
  token: string;
  /** What owners call this machine, if it takes commands. */
  persona?: string;
}

function readFile(folder: Folder, name: string, isSound: (stored: JsonObject) => boolean): JsonObject | undefined {
  const text = folder.read(name);
  if (text === undefined) return undefined;
  const stored = parseObject(text.trimStart());
  if (stored?.v === STATE_VERSION && isSound(stored)) return stored;
  throw new Problem(`${folder.path}/${name} is damaged`, 'delete it, and connect or pair again');
}

export function readLink({ folder }: Operators): Link | undefined {
  const isSound = ({ url, token, persona = '' }: JsonObject): boolean =>
    [url, token, persona].every((field) => typeof field === 'string');
  return readFile(folder, LINK, isSound) as Link | undefined;
}

export function requireLink(operators: Operators): Link {
  const link = readLink(operators);
  if (link) return link;
  throw new Problem(
    'no relay is connected',
    'run `devops control connect URL`, or add --local to steer the agents of this machine',
  );
}

export function saveLink({ folder }: Operators, link: Link): void {
  folder.replace(LINK, `${record(link)}\n`);
}

export function removeLink({ folder }: Operators): void {
  folder.remove(LINK);
}

/** The public key of each workstation whose reports this machine believes, by persona. */
export function pairedKeys({ folder }: Operators): Map<string, string> {
  const isSound = ({ keys }: JsonObject): boolean =>
    isObject(keys) && Object.values(keys).every((key) => typeof key === 'string' && PUBLIC_KEY.test(key));
  return new Map(Object.entries(readFile(folder, PAIRED, isSound)?.keys ?? {}));
}

export function pair(operators: Operators, persona: string, publicKey: string): void {
  const keys = Object.fromEntries(pairedKeys(operators).set(persona, publicKey));
  operators.folder.replace(PAIRED, `${record({ keys })}\n`);
}

/** Made on first use. It signs reports and acknowledgements, and lets no call through. */
export function workstationKey({ folder }: Operators): KeyObject {
  if (!folder.stat(OWN_KEY))
    folder.create(OWN_KEY, String(generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' })));
  const file = folder.read(OWN_KEY) ?? '';
  try {
    return createPrivateKey(file.trim());
  } catch {
    throw new Problem(`${folder.path}/${OWN_KEY} is damaged`, 'delete it, and connect and pair again');
  }
}

export function noteContact(user: Folder): void {
  user.replace(CONTACT, record({ ts: now() }));
}

/** When the poller last reached the relay, to within a minute. */
export function lastContact(user: Folder): string | undefined {
  const ts = parseObject(user.read(CONTACT))?.ts;
  return typeof ts === 'string' ? ts : undefined;
}
