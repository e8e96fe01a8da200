// Runs inside the namespaces: one headless run of one agent against its scripted model.
// Reads {agent, prompt, turns, options} on stdin and prints what happened as JSON.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { networkInterfaces } from 'node:os';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';

if (Object.keys(networkInterfaces()).some((name) => name !== 'lo')) throw new Error('the network is not private');

const run = await json(process.stdin);
const agent = await import(`../agents/${run.agent}.mjs`);
const model = await import(`../models/${agent.wireFormat}.mjs`);
const turns = [...run.turns];
const calls = [];
let lastRequest;

/** A `{meanwhile}` turn is a shell command that someone other than the agent runs while the model thinks. */
async function nextTurn(request) {
  lastRequest = request;
  while (turns[0]?.meanwhile) await promisify(execFile)('sh', ['-ec', turns.shift().meanwhile]);
  if (turns.length === 0) return undefined;
  calls.push({ id: `call_${run.serial}_${calls.length}`, ...agent.toolCall(turns.shift()) });
  return calls.at(-1);
}

const server = createServer((request, response) => model.answer(request, response, nextTurn));
await once(server.listen(0, '127.0.0.1'), 'listening');

const { program, args, env } = agent.launch({ ...run, url: `http://127.0.0.1:${server.address().port}` });
const running = promisify(execFile)(program, args, { env: { ...process.env, ...env }, timeout: 120_000 });
running.child.stdin.end();
const { stdout } = await running;
if (turns.length > 0) throw new Error(`the agent stopped with ${turns.length} turns left:\n${stdout}`);

const results = calls.map(({ id }) => model.toolResult(lastRequest, id));
const report = { session: agent.sessionOf(stdout), stdout, results, context: model.allText(lastRequest) };
process.stdout.write(JSON.stringify(report), () => process.exit(0));
