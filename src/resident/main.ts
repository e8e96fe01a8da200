import { once } from 'node:events';
import { statSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { basename, dirname, join } from 'node:path';
import { randomHex } from '../crypto/digest.js';
import { DiskFolder } from '../platform/disk-folder.js';
import { packageRoot, userStateDir } from '../platform/places.js';
import { keepHelper } from '../pretrained/consult.js';
import { type Resident, serveConnection } from './connection.js';
import { findResident, LOOPBACK, publish, readEndpoint, residentFile } from './endpoint.js';

const CHECK_MS = 1000;
/** A resident that is merely busy answers within this. */
const RIVAL_WAIT_MS = 5000;
const MAX_CONNECTIONS = 512;

/** Changes whenever the package is rebuilt, upgraded or removed. */
function packageStamp(): string {
  return ['dist/resident.cjs', 'dist/hook.cjs', 'package.json']
    .map((name) => statSync(join(packageRoot(), name), { throwIfNoEntry: false }))
    .map((stats) => `${stats?.ino} ${stats?.ctimeMs}`)
    .join();
}

async function main(idleMs: number): Promise<void> {
  const stamp = packageStamp();
  // Requests bring their own environment, so our own folder is fixed now.
  const user = new DiskFolder(dirname(userStateDir()), basename(userStateDir()));
  const [endpointFile, marker] = [residentFile('endpoint'), residentFile('starting')];
  // With no marker, the folder was deleted while we started, and must not come back.
  // Beside a rival the marker stays, or a hook that cannot use that one would start another at every call.
  if ((await findResident(user, RIVAL_WAIT_MS)) || !user.stat(marker)) return;

  keepHelper();
  const secrets = { hello: randomHex(16), proof: randomHex(16) };
  const isPublished = (): boolean => readEndpoint(user)?.hello === secrets.hello;
  let lastUsed = performance.now();
  const resident: Resident = {
    secrets,
    isCurrent(isForHook) {
      if (isForHook) lastUsed = performance.now();
      const isWanted = isForHook || (performance.now() - lastUsed <= idleMs && isPublished());
      if (!isWanted || packageStamp() !== stamp) resident.retire();
      return server.listening;
    },
    // Replies under way are finished first.
    retire() {
      clearInterval(check);
      server.close();
      if (isPublished()) user.remove(endpointFile);
    },
  };
  const server = createServer({ noDelay: true }, (socket) => serveConnection(socket, resident));
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(0, LOOPBACK), 'listening');
  publish(user, { ...secrets, pid: process.pid, port: (server.address() as AddressInfo).port });
  user.remove(marker);

  const check = setInterval(() => resident.isCurrent(false), CHECK_MS);
  process.once('SIGTERM', resident.retire);
}

void main(Number(process.argv[2]) * 1000);
