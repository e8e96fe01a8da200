import { execFileSync } from 'node:child_process';
import { closeSync, constants, openSync, writeSync } from 'node:fs';
import { connect, type LookupFunction } from 'node:net';
import { join } from 'node:path';
import { DOOR, LOOPBACKS, linkOver, openPipe, portsIn, splice, TO_HUB, TO_RELAY } from './port-link.js';
import { Listeners } from './port-listeners.js';
import { listeningPorts } from './port-table.js';

// Runs inside the sandbox, beside one command, which waits until our output is closed. It offers the command's servers
// to the hub, and listens for those of other commands. If it fails, the command runs without.

const LOOK_MS = 100;
const PATIENCE_MS = 5000;

// So that `pkill node` passes it over.
process.title = 'devops-ports';
const folder = join(String(process.env.DEVOPS_SCRATCH), 'ports');
const door = openPipe(join(folder, DOOR), constants.O_WRONLY);
const declared = portsIn(process.env.DEVOPS_PORTS);
const name = Buffer.from(crypto.getRandomValues(new Uint8Array(8))).toString('hex');
const pipes = (endings: string[]): string[] => endings.map((ending) => join(folder, `${name}.${ending}`));
execFileSync('mkfifo', pipes([...TO_HUB, ...TO_RELAY]));

let patience: NodeJS.Timeout | undefined = setTimeout(() => process.exit(1), PATIENCE_MS);
function release(notice: string): void {
  if (!patience) return;
  clearTimeout(patience);
  patience = undefined;
  writeSync(1, notice);
  closeSync(1);
  // Or the next socket would become our output.
  openSync('/dev/null', 'w');
}

const lookup: LookupFunction = (_host, _options, found) => found(null, LOOPBACKS);
const mirrors = new Listeners((port, socket) => splice(socket, link.ask('connect', [port])));
const link = linkOver(
  pipes(TO_RELAY).map((pipe) => openPipe(pipe, constants.O_RDONLY)),
  // For reading too, since the hub has not opened them yet.
  pipes(TO_HUB).map((pipe) => openPipe(pipe, constants.O_RDWR)),
  {
    connect([port = 0], stream) {
      if (mirrors.has(port)) stream.destroy();
      else splice(stream, connect({ host: 'localhost', port, lookup, allowHalfOpen: true, noDelay: true }));
    },
    mirror(ports, stream) {
      const kept = mirrors.keep(ports);
      let notice = '';
      stream.on('data', (text) => (notice += text));
      stream.on('end', () => void kept.then(() => release(notice))).end();
    },
  },
  () => process.exit(0),
);
writeSync(door, `${name}\n`);
closeSync(door);

let offered = '';
function offer(): void {
  const listening = listeningPorts();
  const own = declared.filter((port) => listening.includes(port) && !mirrors.has(port));
  if (String(own) !== offered) link.ask('serving', own).resume().end();
  offered = String(own);
}
setInterval(() => mirrors.inTurn(offer), LOOK_MS);
