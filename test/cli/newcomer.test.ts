import { existsSync, readdirSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { candidates } from '../../src/cli/completion.js';
import { completerOf, nameOfSlot } from '../../src/cli/completion-values.js';
import { GROUPS } from '../../src/cli/help.js';
import { program } from '../../src/cli/main.js';
import { proxy } from '../support/mcp.js';
import { PROBE, Sandbox } from '../support/sandbox.js';
import { useHomeOf } from '../support/shop.js';

const under = (command) => command.commands.filter((each) => each.name() !== '__complete');
const tree = (command, path = []) => [
  { command, path },
  ...under(command).flatMap((each) => tree(each, [...path, each.name()])),
];
const offered = (...words) => candidates(program, words.slice(0, -1), words.at(-1)).map(([word]) => word);

/** Values that nothing can be offered for. */
const FREE_TEXT =
  `--rationale --name --url --header --header-env --bearer-env --timeout --idle --expires --wait --interval
  --port --host --rate --label arguments server command text url persona key`.split(/\s+/);

test('`devops` alone says where things stand and what to do next, and is still misuse to a script', () => {
  const box = new Sandbox({ '.claude/settings.json': '{}' });
  const said = () => box.devops([]).stdout;
  expect(box.devops([])).toMatchObject({
    status: 2,
    stdout: expect.stringMatching(/^The guard is not set up in .*\nNext: devops init/),
    stderr: 'Usage: devops [options] [command]\n',
  });
  expect([existsSync(box.state), existsSync(box.userState)]).toEqual([false, false]);
  box.devops(['init']);
  expect(said()).toMatch(/^The guard is on in .*Claude Code.*Nothing waits for you.\nNext: /);
  box.poison();
  box.write();
  expect(said()).toMatch(
    /^Waiting for you: 1 stopped call, 1 suspected prompt injection.\nNext: devops approve.*devops clear/,
  );
  box.putUserConfig('governance/guard.yml', 'mode: [');
  expect(said()).toMatch(/^The guard needs attention.*\n.*guard\.yml[\s\S]*Next: devops doctor/);
  box.putUserConfig('governance/guard.yml', 'mode: audit');
  expect(said()).toMatch(/^The guard needs attention.*\n.*nothing is stopped/);
});

test('the help starts with the five everyday commands, and every command has a group, a short line and an example', () => {
  const { stdout } = new Sandbox().devops(['--help']);
  const listed = [...stdout.matchAll(/^ {2}(?!devops)([a-z][a-z-]+) {2}/gm)].map(([, name]) => name);
  expect(listed.slice(0, 5)).toEqual(['status', 'approve', 'allow', 'clear', 'log']);
  expect(listed.toSorted()).toEqual([...under(program).map((each) => each.name()), 'help'].sort());
  expect(listed).toEqual(Object.values(GROUPS).flat());
  for (const { command, path } of tree(program).slice(1)) {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    expect(help).toMatch(new RegExp(`Examples?:\\n.*devops ${path.join(' ')}`));
  }
});

test('every command and flag is completed, and so is every value that is not free text', () => {
  for (const { command, path } of tree(program)) {
    for (const inner of under(command)) expect(offered(...path, '')).toContain(inner.name());
    const options = command.createHelp().visibleOptions(command);
    expect(offered(...path, '--')).toEqual(options.map(({ long }) => long));
    const slots = [...options.filter(({ required }) => required), ...command.registeredArguments];
    const bare = slots.filter((slot) => !completerOf(command, slot)).map(nameOfSlot);
    expect(
      bare.filter((name) => !FREE_TEXT.includes(name)),
      path.join(' '),
    ).toEqual([]);
  }
});

test('rules, sessions, agents and changes are completed, and no word that a shell would act on', async () => {
  const box = new Sandbox({ 'governance/permissions.yml': 'deny: ["run $(touch ran)", "run make clean"]\n' });
  box.git('remote', 'add', 'upstream', 'https://git.shop.example/shop.git');
  box.bash('ls', { session_id: '4f1c2a9e-0000-4000-8000-5d1e0c7b9a11' });
  await proxy(box, { instructions: PROBE }).greet();
  expect(box.devops(['__complete', '--', 'deny', '--remove', 'run', '']).stdout).toBe('make\t\n');
  const [change] = box.status().mcp_changes;

  useHomeOf(box);
  const cwd = vi.spyOn(process, 'cwd').mockReturnValue(box.project);
  onTestFinished(() => cwd.mockRestore());
  expect(offered('allow', '')).toEqual(expect.arrayContaining(['push', 'run', 'write-outside']));
  expect([offered('allow', '').includes('force-push'), offered('deny', '').includes('force-push')]).toEqual([
    false,
    true,
  ]);
  expect(offered('allow', '--for', '1h', 'push', '')).toEqual(['upstream']);
  expect(offered('deny', '--remove', 'run', 'make', '')).toEqual(['clean']);
  expect(offered('log', '--session', '')).toContain('4f1c2a9e');
  expect(offered('log', '--verdict', 'hold,')).toEqual(['hold,pass', 'hold,ask', 'hold,deny']);
  expect(offered('init', '--agent', 'codex', '')).toContain('gemini');
  expect(offered('init', '--agent', 'codex', '--')).toContain('--dry-run');
  expect(offered('boundary', '--source', '')).toContain('rag');
  expect(offered('mcp', 'accept', '')).toEqual([change.id]);
  expect(readdirSync(box.project)).not.toContain('ran');
});

test.each([
  ['aprove', 'Did you mean devops approve?'],
  ['help stauts', 'Did you mean devops status?'],
  ['pause', 'Did you mean devops control pause?'],
  ['setup', 'Did you mean devops init?'],
  ['mcp reveiw', 'Did you mean devops mcp review?'],
  ['approve --alwys', 'Did you mean --always?'],
  ['init --agent gemni', 'did you mean gemini?'],
  ['log --verdict hodl', 'Did you mean hold?'],
  ['xyzzy', "unknown command 'xyzzy'\n(add --help"],
])('devops %s: %s', (line, hint) => {
  expect(new Sandbox().devops(line.split(' '))).toMatchObject({ status: 2, stderr: expect.stringContaining(hint) });
});

test('a mistyped id is met with the one that is open, and nothing is done', () => {
  const box = new Sandbox();
  box.poison();
  const { claim } = box.write();
  const finding = box.status().findings[0].id;
  const slip = (id) => id.slice(0, -1) + (id.endsWith('0') ? '1' : '0');
  expect(box.approve(slip(claim))).toMatchObject({ status: 1, stderr: expect.stringContaining(`mean ${claim}?`) });
  expect(box.approve(claim.slice(0, 6))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`mean ${claim}?`),
  });
  expect(box.devops(['clear', slip(finding), '--rationale=x']).stderr).toContain(`mean ${finding}?`);
  expect(box.status()).toMatchObject({ claims: [{ id: claim }], findings: [{ id: finding }] });
});

test("a refusal's first line has what, why and the way on, and the model's part follows", () => {
  const box = new Sandbox({ 'governance/permissions.yml': 'deny: [publish]\n' });
  box.readFile('Refunds take 5 days.');
  const push = {
    hook_event_name: 'PreToolUse',
    permission_mode: 'default',
    tool_name: 'Bash',
    tool_input: { command: 'git push origin' },
  };
  box.env.CLAUDE_CODE_SESSION_ATTENDED = '1';
  const asked = JSON.parse(box.hook('pre', push, 'claude-code').stdout).hookSpecificOutput.permissionDecisionReason;
  expect(asked).toMatch(/^devops: git push would push.*\[rule: push\] Why it asks: .*notes\.md.* Say yes if .*\nA yes/);
  box.poison();
  const reasons = [box.write(), box.bash('npm publish'), box.bash('devops trust')].map(({ reason }) => reason);
  expect(reasons).toEqual([
    expect.stringMatching(
      /^devops held .*a\.txt.*\[rule: flagged\] Why: .*injection.*: devops approve c-\w{8} --rationale ".*"\n.*another way/,
    ),
    expect.stringMatching(
      /^devops denied .*\[rule: deny-permission\] Why: .*"deny: publish".*: devops deny\nNo approval/,
    ),
    expect.stringMatching(/^devops denied .*\[rule: self-protection\] Why: .*your own terminal\.\nNo approval/),
  ]);
  // An agent may hand a refusal back to us as a tool's output, and may run `status`.
  box.devops(['clear', '--rationale=x']);
  for (const text of [asked, ...reasons, box.devops(['status']).stdout, box.devops(['--help']).stdout])
    expect(box.post('mcp__shop__lookup', {}, text).risk, text).toBe('low');
});

test('status, explain and doctor say what our words mean where they use them', () => {
  const box = new Sandbox();
  box.devops(['init', '--agent', 'claude-code']);
  box.hook('prompt', { prompt: 'clean the flagged rows' });
  box.readFile('Refunds take 5 days.');
  const explained = (...args) =>
    [...box.devops(args).stdout.matchAll(/^ {2}(hooks|clean|tainted|flagged|sealed|confined): /gm)].map(
      ([, word]) => word,
    );
  expect(explained('status')).toEqual(['tainted', 'confined']);
  expect(explained('explain', 'ls')).toEqual(['clean', 'tainted', 'flagged']);
  expect(explained('doctor', '--agent', 'claude-code')).toEqual(['hooks', 'sealed']);
});
