import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { newCommand } from '../../src/control/owner.js';
import { decryptKey } from '../../src/crypto/key-file.js';
import { signCommand } from '../../src/state/commands.js';
import { operatorIn } from './operator.js';
import { PACKAGE, Sandbox } from './sandbox.js';

/** `devops control …` beside the test, which may have to answer it. It is ended with the test. */
export function control(box, args, { env = {}, input = '' } = {}) {
  const child = spawn(join(PACKAGE, 'bin/devops'), ['control', ...args], {
    cwd: box.project,
    env: { ...box.env, ...env },
  });
  child.stdin.on('error', () => undefined).end(input);
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) child[stream].on('data', (data) => (output[stream] += data));
  const closed = once(child, 'close').then(([status]) => ({ status, ...output }));
  const end = (signal = 'SIGKILL') => {
    child.kill(signal);
    return closed;
  };
  onTestFinished(() => end());
  return Object.assign(closed, { child, output, end });
}

/** The real relay, on a machine of its own. */
export async function relayIn(box = new Sandbox(), ...args) {
  const { child, end, output } = control(box, ['serve', '--json', '--port', '0', ...args]);
  const [line] = await once(createInterface(child.stdout), 'line');
  const { url, token_file } = JSON.parse(line);
  const token = box.read(token_file).trim();
  const ask = async (path, body, headers = { authorization: `Bearer ${token}` }) => {
    const sent = body && {
      method: 'POST',
      body: body.constructor === Object ? JSON.stringify(body) : body,
      duplex: 'half',
    };
    const response = await fetch(`${url}/workstation/${path}`, {
      headers: { ...headers, connection: 'close' },
      ...sent,
    });
    return { status: response.status, headers: response.headers, body: await response.json() };
  };
  return { box, url, token, ask, end, output };
}

/** A stand-in for a relay that misbehaves. `answer` gets the path and body, and returns the reply or nothing. */
export async function standInRelay(answer) {
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const reply = await answer(request.url.replace('/workstation/', ''), body ? JSON.parse(body) : undefined);
    response.end(typeof reply === 'string' ? reply : JSON.stringify(reply ?? {}));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, token: 'made-up-'.repeat(5) };
}

export function connect(box, { url, token }, ...args) {
  return control(box, ['connect', url, '--token-file', '-', '--json', ...args], { input: `\ufeff${token}\r\n` });
}

/** Makes `box` the workstation `build-1`, and returns its owner, whose key is on another machine. */
export async function ownerOf(box, relay) {
  const laptop = new Sandbox();
  const operator = operatorIn(laptop);
  box.devops(['operator', 'pin', operator.public_key, '--name', 'owner']);
  const [{ stdout }] = await Promise.all([connect(box, relay, '--persona', 'Build-1'), connect(laptop, relay)]);
  laptop.devops(['control', 'pair', 'build-1', JSON.parse(stdout).public_key]);
  const signer = { id: operator.id, key: decryptKey(laptop.read(operator.file), operator.passphrase) };
  return {
    laptop,
    operator,
    run: (...args) => control(laptop, args, { env: operator.env, input: `${operator.passphrase}\n` }),
    /** As the CLI signs, with any field changed first. */
    sign(kind, payload = {}, changes = {}, by = signer) {
      const { signature: _, ...fields } = newCommand(by, 'build-1', { kind, payload }, 60);
      return signCommand(by, { ...fields, ...changes });
    },
  };
}

/** One poll. Gives what became of each command: `applied`, or the reason for rejecting it. */
export async function pollOnce(box) {
  const { status, stdout, stderr } = await control(box, ['poll', '--once', '--json']);
  if (status !== 0) throw new Error(stderr);
  return stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line).reason ?? 'applied');
}
