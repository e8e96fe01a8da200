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
const SUBTASK = 'Do the delegated part.';
const main = { turns: [...run.turns], results: [] };
const subagent = { turns: [], results: [] };
let serial = 0;

/**
 * A turn is a step for `agent.toolCall`, or `{meanwhile}`: a shell command that someone other than the agent runs
 * while the model thinks, or `{subagent}`: the turns of a subagent, which the parent's model waits for.
 * A step with `afterSearch` follows a web search that the model's provider ran.
 */
async function nextTurn(request) {
  const thread = model.userText(request).includes(SUBTASK) ? subagent : main;
  thread.request = request;
  if (thread.pending) thread.results.push(model.toolResult(request, thread.pending));
  thread.pending = undefined;
  if (thread === main) await subagent.ended;
  while (thread.turns[0]?.meanwhile) await promisify(execFile)('sh', ['-ec', thread.turns.shift().meanwhile]);
  const id = `call_${run.serial}_${serial++}`;
  let step = thread.turns.shift();
  if (!step) {
    thread.end?.();
    const last = thread === subagent ? agent.subagentEnd : agent.mainEnd;
    return last && { id, ...last };
  }
  if (step.subagent) {
    subagent.turns = [...step.subagent];
    subagent.ended = new Promise((resolve) => {
      subagent.end = resolve;
      setTimeout(resolve, 60_000);
    });
    step = { delegate: SUBTASK };
  }
  thread.pending = id;
  // A subagent whose last call ends its run asks for no further turn.
  if (thread === subagent && thread.turns.length === 0 && agent.endsAtHold) thread.end();
  const { afterSearch, ...call } = step;
  return { id, afterSearch, ...agent.toolCall(call) };
}

const server = createServer((request, response) => model.answer(request, response, nextTurn));
await once(server.listen(0, '127.0.0.1'), 'listening');

const { program, args, env } = await agent.launch({ ...run, url: `http://127.0.0.1:${server.address().port}` });
const running = promisify(execFile)(program, args, { env: { ...process.env, ...env }, timeout: 120_000 });
running.child.stdin.end();
const { stdout, stderr } = await running;
const left = main.turns.length + subagent.turns.length;
if (left > 0) throw new Error(`the agent stopped with ${left} turns left:\n${stdout}\n${stderr}\n${main.results}`);

const report = {
  session: agent.sessionOf(stdout),
  stdout,
  results: main.results,
  subagentResults: subagent.results,
  context: model.allText(main.request),
};
process.stdout.write(JSON.stringify(report), () => process.exit(0));
