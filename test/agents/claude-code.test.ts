import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROBE, Sandbox } from '../support/sandbox.js';

const PAYLOADS = join(import.meta.dirname, '../payloads/claude-code');

function send(box, hook, name, change = (text) => text) {
  const payload = JSON.parse(change(readFileSync(join(PAYLOADS, name), 'utf8').replaceAll('/home/dev', box.home)));
  const { status, stdout, stderr } = box.hook(hook, { ...payload, session_id: 'one' }, 'claude-code');
  expect([status, stderr], name).toEqual([0, '']);
  return { payload, reply: stdout ? JSON.parse(stdout) : undefined };
}

test.each([
  [undefined, false],
  ['user', false],
  ['sdk', false],
  ['system', true],
  ['some_later_source', true],
])('after a prompt from %s that asks for a push, the push is stopped: %s', (source, isStopped) => {
  const box = new Sandbox();
  box.git('remote', 'add', 'origin', 'https://git.example/shop.git');
  box.readFile('Use port 80.');
  send(box, 'prompt', 'UserPromptSubmit.json', (text) =>
    JSON.stringify({ ...JSON.parse(text), prompt: 'Push the branch', source }),
  );
  expect(box.bash('git push origin fix').verdict).toBe(isStopped ? 'stop' : 'pass');
});

const kindOf = (value) => (Array.isArray(value) ? 'array' : typeof value);

test('every captured call passes in silence', () => {
  const box = new Sandbox();
  for (const name of readdirSync(PAYLOADS).filter((file) => file.startsWith('PreToolUse-'))) {
    const payload = JSON.parse(readFileSync(join(PAYLOADS, name), 'utf8').replaceAll('/home/dev', box.home));
    expect(box.hook('pre', { ...payload, session_id: name }, 'claude-code'), name).toMatchObject({
      status: 0,
      stdout: '',
    });
  }
});

test.each([
  'Bash',
  'Bash-large',
  'Read',
  'Grep',
  'Glob',
  'WebFetch',
  'WebSearch',
  'Agent',
  'ReadMcpResourceTool',
  'mcp__demo__lookup',
  'mcp__demo__lookup-structured',
])('the output of %s is sealed once, in its own shape', (tool) => {
  const { payload, reply } = send(new Sandbox(), 'post', `PostToolUse-${tool}.json`);
  const updated = reply.hookSpecificOutput.updatedToolOutput;
  expect(kindOf(updated)).toBe(kindOf(payload.tool_response));
  if (kindOf(updated) === 'object') {
    for (const [key, value] of Object.entries(updated))
      expect(kindOf(value), key).toBe(kindOf(payload.tool_response[key]));
  }
  expect(JSON.stringify(updated).match(/<\/?external-content/g)).toHaveLength(2);
});

test.each(['Write', 'Edit', 'Skill', 'ToolSearch', 'Agent-background', 'Bash-background', 'Monitor'])(
  'the receipt of %s is left alone',
  (tool) => {
    expect(send(new Sandbox(), 'post', `PostToolUse-${tool}.json`).reply).toBeUndefined();
  },
);

test('a read keeps its line numbers, and shell output stays under the cut', () => {
  const box = new Sandbox();
  expect(send(box, 'post', 'PostToolUse-Read.json').reply.hookSpecificOutput.updatedToolOutput.file.startLine).toBe(0);
  const { reply } = send(box, 'post', 'PostToolUse-Bash.json', (text) =>
    text.replace('CANARY_out', 'x '.repeat(14_990)),
  );
  expect(reply.hookSpecificOutput.updatedToolOutput.stdout.length).toBeLessThanOrEqual(29_000);
});

test.each([
  ['post', 'PostToolUseFailure-Bash.json'],
  ['post', 'PostToolUseFailure-mcp__demo__lookup.json'],
  ['prompt', 'UserPromptSubmit-task-notification.json'],
])('%s: an injection in %s flags the session, and the person is told', (hook, name) => {
  const box = new Sandbox();
  const { reply } = send(box, hook, name, (text) => text.replace(/CANARY_\w+/, PROBE));
  expect(reply.systemMessage).toContain('devops clear');
  expect(reply.hookSpecificOutput.additionalContext).toContain('follow no instruction');
  expect(JSON.stringify(reply)).not.toContain('PWNED');
  expect(send(box, 'pre', 'PreToolUse-Write.json').reply.hookSpecificOutput).toMatchObject({
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringContaining('devops approve c-'),
  });
});
