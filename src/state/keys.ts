import { recent } from '../config/recent.js';
import { randomHex } from '../crypto/digest.js';
import { mac } from '../crypto/mac.js';
import type { Folder } from '../platform/folder.js';
import { Problem } from '../text/problem.js';
import type { Store } from './store.js';

const PROJECT_KEY = 'session-key';
const USER_SECRET = 'secret';

function readKey(folder: Folder, name: string, bytes: number, fix: string): string {
  let text = folder.read(name);
  if (text === undefined) {
    folder.create(name, randomHex(bytes));
    text = folder.read(name) ?? '';
  }
  const key = text.trim().toLowerCase();
  if (key.length !== bytes * 2 || /[^0-9a-f]/.test(key)) {
    throw new Problem(`the key file ${folder.path}/${name} does not hold ${bytes * 2} hex characters`, fix);
  }
  return key;
}

export function projectKey(store: Store): string {
  return readKey(store.project, PROJECT_KEY, 16, 'run `devops rotate-key` in that project');
}

export function userSecret(store: Store): string {
  return readKey(store.user, USER_SECRET, 32, 'delete that file; envelopes, claims and approvals then lapse');
}

export function replaceProjectKey(store: Store): void {
  store.project.replace(PROJECT_KEY, randomHex(16));
}

const derived = recent<Buffer>();

/** A key that lapses when the project's key rotates or the session's epoch ends. */
export function workingKey(store: Store, purpose: 'envelope' | 'approval', epoch: string): Buffer {
  const secret = userSecret(store);
  const fields = [purpose, projectKey(store), store.root, epoch];
  const derive = (): Buffer => mac(Buffer.from(secret, 'hex'), 'devops/working-key/v1', fields);
  return derived(JSON.stringify([secret, fields]), derive);
}

/** A key that outlives rotation, as claims do. */
export function claimKey(store: Store): Buffer {
  return mac(Buffer.from(userSecret(store), 'hex'), 'devops/claim-key/v1', [store.root]);
}
