import { generateKeyPairSync } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import { newOperator, pinKey, revokeKey } from '../control/pin-keys.js';
import { keyId, PUBLIC_KEY, publicKeyOf } from '../crypto/ed25519.js';
import { encryptKey, publicKeyFile } from '../crypto/key-file.js';
import { Operators } from '../state/operators.js';
import { visibleLine } from '../text/display.js';
import { Problem } from '../text/problem.js';
import { nameOfInput, readInput } from './input.js';
import { paint, printJson } from './output.js';
import { MAX_KEY_BYTES, passphrase, privateKeyPath, signerIfPinned } from './signer.js';

const MIN_PASSPHRASE = 12;

interface Options {
  name?: string;
  json?: boolean;
}

async function init({ json }: Options): Promise<void> {
  const path = privateKeyPath();
  if (existsSync(path))
    throw new Problem(`${path} exists already`, 'move it away, or name another file in DEVOPS_OPERATOR_KEY');
  const phrase = await passphrase(true);
  if ([...phrase.trim()].length < MIN_PASSPHRASE)
    throw new Problem(`the passphrase is shorter than ${MIN_PASSPHRASE} characters`, 'use a few unrelated words');
  const { privateKey } = generateKeyPairSync('ed25519');
  const publicKey = publicKeyOf(privateKey);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, encryptKey(privateKey, phrase), { flag: 'wx', mode: 0o600 });
  writeFileSync(`${path}.pub`, publicKeyFile(publicKey), { mode: 0o600 });
  if (json) return printJson({ id: keyId(publicKey), public_key: publicKey, file: path });
  console.log(
    `${paint.green('Made')} the key ${keyId(publicKey)} in ${visibleLine(path)}. It counts once it is pinned.`,
  );
  console.log(`On each machine where agents run:\n  devops operator pin ${publicKey}`);
}

async function publicKeyIn(given: string): Promise<string> {
  if (PUBLIC_KEY.test(given.trim())) return given.trim();
  const key = (await readInput(given, MAX_KEY_BYTES)).replace(/-----(?:BEGIN|END) PUBLIC KEY-----|^#.*|\s/gm, '');
  if (PUBLIC_KEY.test(key)) return key;
  throw new Problem(
    `${nameOfInput(given)} does not hold one Ed25519 public key in PEM form`,
    'give the line that `devops operator init` printed, or its .pub file',
  );
}

async function pin(given: string | undefined, { name, json }: Options): Promise<void> {
  const publicKey = await publicKeyIn(given ?? `${privateKeyPath()}.pub`);
  const operators = new Operators();
  const isFirst = !operators.arePinned;
  let operator = operators.find(keyId(publicKey));
  if (!operator) {
    const { id } = newOperator(operators, publicKey, name);
    operator = pinKey(
      publicKey,
      name,
      operators.active().length > 0 ? await signerIfPinned(`To pin: ${id}`) : undefined,
    );
  }
  if (json) return printJson({ pinned: operator });
  console.log(
    `${paint.green('Pinned')} ${operator.id} as ${operator.name}. approve, allow, clear, trust and mcp accept need a pinned key.`,
  );
  if (isFirst)
    console.log(
      'Earlier approvals, allow rules, clearances, trust and accepted MCP definitions are unsigned and no longer count: see `devops status`.',
    );
}

function list({ json }: Options): void {
  const operators = new Operators().all();
  if (json) {
    printJson({ operators });
    return;
  }
  if (operators.length === 0) console.log('No key is pinned. Make one with `devops operator init`.');
  for (const { id, name, pinned_at, revoked_at } of operators)
    console.log(visibleLine(`${id}  ${name}  ${revoked_at ? `revoked ${revoked_at}` : `active since ${pinned_at}`}`));
}

async function revoke(typed: string, { json }: Options): Promise<void> {
  const operators = new Operators();
  const found = operators.find(typed.trim()) ?? operators.find(typed.trim().toLowerCase());
  if (!found) {
    console.error(`devops: no active key is called ${visibleLine(typed)}. \`devops operator list\` shows them.`);
    process.exitCode = 1;
    return;
  }
  const revoked = revokeKey(found, await signerIfPinned(`To revoke: ${found.id} (${found.name})`));
  if (json) return printJson({ revoked });
  console.log(
    `${paint.green('Revoked')} ${revoked.id}. Its approvals, allow rules, clearances, trust, accepted MCP definitions and commands no longer count.`,
  );
  if (operators.active().length === 1) console.log('No key is active, so nothing can be approved. Pin a new one now.');
}

export function register(program: Command): void {
  const operator = program
    .command('operator')
    .summary('make approvals need a passphrase')
    .description(
      'Make approvals need a key with a passphrase, which the agent does not have. Whoever holds such a key is an operator; to pin a key is to tell this machine to accept it.',
    )
    .addHelpText(
      'after',
      `
Example:
  devops operator init && devops operator pin

DEVOPS_OPERATOR_KEY names another private key. For scripts, DEVOPS_PASSPHRASE_FILE names a file
with the passphrase, or - for stdin. If the only key is lost, delete operators/pins.json in your
devops configuration folder, and pin a new one.`,
    );
  const command = (usage: string, description: string, example: string): Command =>
    operator
      .command(usage)
      .description(description)
      .option('--json', 'print JSON')
      .addHelpText('after', `\nExample:\n  devops operator ${example}`);
  command('init', 'make a key, encrypted with a passphrase', 'init').action(init);
  command('pin [key]', 'accept a public key or its file; by default, your own', 'pin key.pem.pub --name laptop')
    .option('--name <name>', 'what to call it')
    .action(pin);
  command('list', 'show the pinned keys', 'list --json').action(list);
  command('revoke <key>', 'void a key, by id or name, and all that it signed', 'revoke laptop').action(revoke);
}
