import { once } from 'node:events';
import { connect } from 'node:net';
import { hostname } from 'node:os';
import { digest } from '../crypto/digest.js';
import type { Folder } from '../platform/folder.js';
import { packageRoot } from '../platform/places.js';

export const LOOPBACK = '127.0.0.1';
const VERSION = '1';

/** Where a resident listens. Only its user can read the two secrets, and they last for one run. */
export interface Endpoint {
  pid: number;
  port: number;
  /** What a hook says first. */
  hello: string;
  /** What the resident answers. */
  proof: string;
}

/** One for each install, and for each machine that shares the home folder. */
export function residentFile(ending: 'endpoint' | 'starting'): string {
  return `resident/${digest('devops/resident/v1', [hostname(), packageRoot()]).slice(0, 16)}.${ending}`;
}

/** Lines rather than JSON, because a shell reads them. */
export function publish(user: Folder, { pid, port, hello, proof }: Endpoint): void {
  user.replace(
    residentFile('endpoint'),
    `${VERSION} ${pid} ${port} ${hello} ${proof}\n${hostname()}\n${packageRoot()}\n`,
  );
}

export function readEndpoint(user: Folder): Endpoint | undefined {
  const fields = /^(\d+) (\d{1,9}) (\d{1,5}) (\w+) (\w+)\n/.exec(user.read(residentFile('endpoint')) ?? '');
  const [, version, pid, port, hello = '', proof = ''] = fields ?? [];
  return version === VERSION && Number(port) <= 65_535
    ? { pid: Number(pid), port: Number(port), hello, proof }
    : undefined;
}

export async function answers({ port, hello, proof }: Endpoint, waitMs: number): Promise<boolean> {
  const socket = connect(port, LOOPBACK).setTimeout(waitMs, () => socket.destroy());
  socket.write(`${hello} 0\n`);
  const [heard] = await Promise.race([once(socket, 'data'), once(socket, 'close')]).catch(() => []);
  socket.destroy();
  return String(heard) === `${proof}\n`;
}

/** The resident of this install, if one proves itself in time. */
export async function findResident(user: Folder, waitMs: number): Promise<Endpoint | undefined> {
  const endpoint = readEndpoint(user);
  return endpoint && (await answers(endpoint, waitMs)) ? endpoint : undefined;
}
