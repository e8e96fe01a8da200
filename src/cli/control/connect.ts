import type { Command } from 'commander';
import { askRelay } from '../../control/client.js';
import { PUBLIC_KEY, publicKeyOf } from '../../crypto/ed25519.js';
import { pair, readLink, removeLink, saveLink, workstationKey } from '../../state/link.js';
import { logControl } from '../../state/logs.js';
import { Operators } from '../../state/operators.js';
import { userFolder } from '../../state/store.js';
import { visibleLine } from '../../text/display.js';
import { tried } from '../../text/outcome.js';
import { Problem } from '../../text/problem.js';
import { paint, printJson } from '../output.js';
import { askSecret, readSecret } from '../secret.js';
import { personaName, subcommand } from './options.js';

interface Options {
  persona?: string;
  tokenFile?: string;
  json?: boolean;
}

async function connect(typed: string, { persona: named, tokenFile, json }: Options): Promise<void> {
  const operators = new Operators();
  // A new token or address must not end the taking of commands.
  const persona = named ?? tried(() => readLink(operators)).value?.persona;
  const token = tokenFile ? await readSecret(tokenFile) : await askSecret("relay's token", 'use --token-file');
  const link = { url: typed.trim(), token: token.trim(), persona };
  await askRelay(link, `commands?persona_id=${encodeURIComponent(persona ?? '')}`);
  const publicKey = persona && publicKeyOf(workstationKey(operators));
  if (persona && publicKey) pair(operators, persona, publicKey);
  saveLink(operators, link);
  logControl(userFolder(), 'connected', { url: link.url, persona_id: persona });
  if (json) return printJson({ url: link.url, persona_id: persona ?? null, public_key: publicKey ?? null });
  console.log(`${paint.green('Connected')} to ${visibleLine(link.url)}${persona ? ` as ${persona}` : ''}.`);
  if (!persona) return console.log('To take commands on this machine too, connect with --persona NAME.');
  if (!operators.arePinned) console.log("Pin the owner's key here: devops operator pin KEY");
  console.log('Keep this running here: devops control poll');
  console.log(`On the owner's machine, if it is another:\n  devops control pair ${persona} ${publicKey}`);
}

function pairWith(persona: string, typed: string, { json }: Options): void {
  const publicKey = typed.trim();
  if (!PUBLIC_KEY.test(publicKey))
    throw new Problem("that is not a workstation's key", 'copy the line that `devops control connect` printed there');
  pair(new Operators(), persona, publicKey);
  logControl(userFolder(), 'paired', { persona_id: persona, public_key: publicKey });
  if (json) printJson({ persona_id: persona, public_key: publicKey });
  else console.log(`${paint.green('Paired')} with ${persona}. See it with: devops control status --persona ${persona}`);
}

function disconnect({ json }: Options): void {
  removeLink(new Operators());
  logControl(userFolder(), 'disconnected', {});
  if (json) printJson({ url: null });
  else console.log('No relay is connected now. A stop or pause stays until: devops control resume --local');
}

export function register(control: Command): void {
  subcommand(control, 'connect <url>', 'tell this machine its relay', 'connect http://127.0.0.1:7433 --persona build-1')
    .option('--persona <name>', 'take commands here, under this name', personaName)
    .option('--token-file <file>', "the relay's token, or - for stdin; without it, you are asked")
    .action(connect);
  subcommand(control, 'pair', "on the owner's machine: accept a workstation's key", 'pair build-1 MCowBQYDK2VwAyEA…')
    .argument('<persona>', "the workstation's name", personaName)
    .argument('<key>', 'as `connect` printed it there')
    .action(pairWith);
  subcommand(control, 'disconnect', 'forget the relay and its token', 'disconnect').action(disconnect);
}
