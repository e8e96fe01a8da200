import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { trustInCodex } from '../support/codex.js';
import { connect, control, pollOnce, relayIn } from '../support/control.js';
import { shownCommands, usages } from '../support/manual.js';
import { proxy } from '../support/mcp.js';
import { allowResident } from '../support/resident.js';
import { PACKAGE, PROBE, Sandbox } from '../support/sandbox.js';
import { stubModel, stubRuntime } from '../support/stub-model.js';
import { inTerminal } from '../support/terminal.js';

const SESSION = { session_id: '4f1c9a' };
const ROW = '{"id":1,"text":"Hello"}\n';
const NEVER_ENDS = /--watch|--follow|control (serve|poll)/;
/** These answer "no" in the story below, where a claim waits and no resident runs. */
const NEGATIVE = /^devops ((control|resident) )?status(?: --fail-on-stop.*)?$/;

/** A wired project whose conversation has read a poisoned file and been stopped. Gives the placeholders' values. */
function story(box) {
  box.put('../.claude/projects/shop/one.jsonl', `${JSON.stringify({ id: 'one', cwd: box.project, events: [] })}\n`);
  box.devops(['init', '--agent', 'claude-code']);
  box.poison(SESSION);
  const { claim, reason } = box.write(SESSION);
  return {
    CLAIM: claim,
    FINDING: /f-[0-9a-f]{8}/.exec(reason)[0],
    ID: SESSION.session_id,
    COMMAND: "'git push'",
    TEXT: "'as we agreed'",
    WHEN: '2h',
    TIME: '1h',
    RULE: "'push origin'",
    RISKS: 'medium,high',
    VERDICTS: 'hold,deny',
    MODE: 'strict',
    SECONDS: '60',
    SHELL: 'bash',
    NAME: 'claude-code',
    FILE: 'README.md',
    FOLDER: '.',
  };
}

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'devops-test-')));
afterAll(() => rmSync(folder, { recursive: true, force: true }));
let told: ReturnType<typeof story> | undefined;

/** The story is played once, and each command gets a fresh copy. Stored state names its project, so all use one path. */
function afterStory() {
  const box = new Sandbox({}, join(folder, 'box'));
  const copy = (from, to) => execFileSync('cp', ['-Rpf', `${join(folder, from)}/.`, join(folder, to)]);
  if (told) copy('saved', 'box');
  else {
    told = story(box);
    copy('box', 'saved');
  }
  return { box, values: { ...told } };
}

/** What single commands need besides: each entry prepares the machine, and may give more values. */
const NEEDS = [
  [/--jsonl/, (box) => ({ FILE: box.put('rows.jsonl', ROW), stdin: ROW })],
  [/--remove/, (box) => void box.devops(['allow', 'push origin'])],
  [/ boundary/, () => ({ NAME: 'rag' })],
  [/^devops approve$/, () => ({ dialogue: { '[q]uit: ': 'y', 'Why? ': '' } })],
  [/^devops clear$/, () => ({ dialogue: { 'harmless? ': 'our own fixture' } })],
  [/ replay/, () => ({ FILE: '~/.claude/projects/shop/one.jsonl' })],
  [/ redteam/, () => ({ FILE: join(PACKAGE, 'scenarios/goal-hijack.jsonl') })],
  [/ mcp (?!scan)/, () => ({ SERVER: 'cat', PATH: '.', URL: 'https://mcp.tracker.example', HEADER: "'X-Team: shop'" })],
  [
    / mcp accept/,
    async (box) => {
      await proxy(box, { instructions: PROBE }).greet();
      return { CHANGE: box.status().mcp_changes[0].id };
    },
  ],
  [/ explain --tool/, () => ({ NAME: 'Bash', JSON: `'{"command":"git push"}'` })],
  [/ report/, () => ({ FILE: 'report.html' })],
  [
    / run(?: |$)/,
    (box, command) => {
      // Stand-ins; test/real-agents/confined.test.ts has the real ones.
      for (const name of ['claude', 'codex', 'bwrap', 'socat'])
        chmodSync(box.put(join(box.home, 'bin', name), '#!/bin/sh\necho 9.0.0\n'), 0o755);
      box.env.PATH = `${join(box.home, 'bin')}:${box.env.PATH}`;
      if (command.includes('codex')) {
        box.devops(['init', '--agent', 'codex']);
        trustInCodex(box);
      }
      return { AGENT: 'claude' };
    },
  ],
  [
    / model /,
    (box, command) => {
      stubRuntime(box);
      const FOLDER = stubModel(box);
      if (!command.includes('install')) box.devops(['model', 'install', FOLDER]);
      return { FOLDER, LABEL: 'INJECTION', FILE: 'model.onnx' };
    },
  ],
  [/ resident/, (box) => void allowResident(box)],
  [
    / verify(?! --state)/,
    (box) => {
      const sealed = box.devops(['boundary', '--source', 'rag', 'README.md']).stdout;
      return { FILE: box.put('sealed.txt', sealed), stdin: sealed };
    },
  ],
  [
    / (operator|control)/,
    (box) => void Object.assign(box.env, { DEVOPS_PASSPHRASE_FILE: box.put('../passphrase', box.base) }),
  ],
  [
    / (operator (?!init)|control)/,
    (box) => ({ KEY: JSON.parse(box.devops(['operator', 'init', '--json']).stdout).public_key }),
  ],
  [/ (operator (list|revoke)|control)/, (box) => void box.devops(['operator', 'pin', '--name', 'owner'])],
  [/ operator revoke/, () => ({ KEY: 'owner' })],
  [
    / control (?!serve)/,
    async (box, command) => {
      const relay = await relayIn();
      const { public_key } = JSON.parse((await connect(box, relay, '--persona', 'build-1')).stdout);
      await pollOnce(box);
      if (!/poll|connect|pair/.test(command)) control(box, ['poll', '--interval', '1']);
      const dialogue = command.endsWith('connect URL') && { token: relay.token };
      return { dialogue, URL: relay.url, FILE: box.put('../token', relay.token), NAME: 'build-1', KEY: public_key };
    },
  ],
];

/** A usage is run bare, and again with everything in brackets. */
const fromUsages = usages().flatMap((usage) => [usage.replace(/ \[.*?\]/g, ''), usage.replace(/[[\]]/g, '')]);
const wordsOf = (command) => command.replace(/[[\]]/g, '').split(' ');
/** Prose names a command, or one of its flags, without the rest that it needs. */
const isPartOfUsage = (command) =>
  usages().some((usage) => wordsOf(command).every((word) => /…$/.test(word) || wordsOf(usage).includes(word)));
const shown = shownCommands().filter((command) => command.startsWith('devops ') && !isPartOfUsage(command));

// test/real-agents/shells.test.ts has the line that needs fish.
const commands = [...new Set([...fromUsages, ...shown])].filter((command) => !command.includes('| source'));

// Run by root, these would change this machine. test/real-agents/rollout.test.ts has them, in a namespace.
const changesSystem = (command) => command.includes('--managed') && !command.includes('--dry-run');

// test/model/hub.test.ts has these on loopback, and test/real-model/ with the real hub.
const needsHub = (command) => command.includes('model install') && !command.includes('FOLDER');

test.each(commands.filter((command) => !changesSystem(command) && !needsHub(command)))('%s', async (command) => {
  const { box, values } = afterStory();
  for (const [pattern, prepare] of NEEDS) if (pattern.test(command)) Object.assign(values, await prepare(box, command));
  const line = command
    .replace('c-1a2b3c4d', 'CLAIM')
    .replace(/\b([A-Z]{2,})…?/g, (_, name) => values[name] ?? expect.unreachable(`What is ${name}?`));
  if (values.dialogue) {
    const terminal = inTerminal(box, ['bash', '-c', line]);
    for (const [question, answer] of Object.entries(values.dialogue)) {
      await terminal.until(question);
      terminal.type(`${answer}\r`);
    }
    expect(await terminal.status(), terminal.screen).toBe(0);
    return;
  }
  const child = spawn('bash', ['-c', `exec ${line.replace('control serve', '$& --port 0')}`], {
    cwd: box.project,
    env: { ...box.env, PATH: `${join(PACKAGE, 'bin')}:${box.env.PATH}` },
  });
  child.stdin.on('error', () => undefined).end(values.stdin ?? 'Refunds take 5 days.\n');
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const ended = once(child, 'close').then(([status]) => status);
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await ended;
  });
  const started = once(command.includes(' poll') ? child.stderr : child.stdout, 'data').then(() => 'running');
  const goesOn = NEVER_ENDS.test(command);
  const outcome = await (goesOn ? Promise.race([started, ended]) : ended);
  expect(outcome, output).toBe(goesOn ? 'running' : Number(NEGATIVE.test(command)));
  expect(output).not.toBe('');
});
