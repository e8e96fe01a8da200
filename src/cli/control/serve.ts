import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Command } from 'commander';
import { isPrivateEnough } from '../../config/settings.js';
import { Mailbox } from '../../control/mailbox.js';
import { DiskFolder } from '../../platform/disk-folder.js';
import { userStateDir } from '../../platform/places.js';
import { codeOf, realPath } from '../../platform/read.js';
import { visibleLine } from '../../text/display.js';
import { explainError, Problem } from '../../text/problem.js';
import { printJson } from '../output.js';
import { between, subcommand, untilSignalled } from './options.js';

interface Options {
  host: string;
  port: number;
  rate: number;
  data?: string;
  json?: boolean;
}

function warn(text: string): void {
  console.error(`devops: ${visibleLine(text)}`);
}

async function serve({ host, port, rate, data, json }: Options): Promise<void> {
  // To Node.js, no host means every interface.
  if (!host.trim()) throw new Problem('--host is blank', 'name an address, or leave it out for loopback');
  const { startRelay } = await import('../../control/relay.js');
  const folder = new DiskFolder(realPath(data ?? join(userStateDir(), 'relay')), '.');
  const mailbox = new Mailbox(folder);
  for (const file of mailbox.damaged) warn(`${file} is damaged, and is left out.`);
  const signal = untilSignalled();
  const onError = (error: Error): void => warn(explainError(error));
  const server = await startRelay(mailbox, { host, port, rate, onError }).catch((error: unknown) => {
    throw new Problem(`cannot listen on ${host}, port ${port} (${codeOf(error)})`, 'choose another --host or --port');
  });
  const bound = server.address() as AddressInfo;
  const url = `http://${bound.family === 'IPv6' ? `[${bound.address}]` : bound.address}:${bound.port}`;
  const tokenFile = join(folder.path, 'token');
  if (!isPrivateEnough(url) || /^(?:0\.0\.0\.0|::)$/.test(bound.address))
    warn('other machines can reach this port, and it has no TLS. Put a TLS proxy in front of it.');
  if (json) printJson({ url, token_file: tokenFile }, 0);
  else console.log(`The relay listens at ${url}. Its token is in ${visibleLine(tokenFile)}`);
  if (!signal.aborted) await once(signal, 'abort');
  server.close();
  server.closeAllConnections();
}

export function register(control: Command): void {
  subcommand(control, 'serve', 'run the relay between owners and workstations', 'serve --port 7433')
    .option('--host <address>', 'where to listen', '127.0.0.1')
    .option('--port <number>', '0 takes any free one', between(0, 65_535), 7433)
    .option('--rate <number>', 'requests a minute from one workstation', between(1, 1_000_000), 600)
    .option('--data <folder>', 'where to keep the token, commands and reports')
    .action(serve);
}
