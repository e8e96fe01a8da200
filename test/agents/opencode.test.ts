import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { claimIn, PROBE, Sandbox } from '../support/sandbox.js';

const PAYLOADS = join(import.meta.dirname, '../payloads/opencode');
const NAMES = readdirSync(PAYLOADS).map((file) => file.replace(/\.json$/, ''));
const PLUGIN = '.opencode/plugins/devops.js';
const MAIN = 'ses_d51d6fa14ffeG9zwgknNHvs3Qs';
const SUBAGENT = 'ses_d51d6d7ccffe7u7QvN7iTmb0FT';

/** Stands where OpenCode does: loads the installed plugin, calls its handlers, and prints what they did. */
const HOST = `
  const { plugin, steps, sessions, commands } = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));
  const toasts = [];
  const client = {
    session: {
      get: async ({ path }) => ({ data: sessions.find(({ id }) => id === path.id) ?? { title: '' } }),
      list: async () => ({ data: sessions }),
    },
    command: { list: async () => ({ data: commands }) },
    tui: { showToast: async ({ body }) => toasts.push(body.message) },
  };
  import('data:text/javascript,' + encodeURIComponent(plugin)).then(async ({ DevopsGuard }) => {
    const handlers = await DevopsGuard({ client, directory: process.cwd() });
    for (const step of steps) {
      await handlers[step.handler](step.input, step.output).catch((error) => { step.thrown = error.message; });
      step.toasts = toasts.splice(0);
    }
    console.log(JSON.stringify(steps));
  });`;

function installed(files = {}) {
  const box = new Sandbox(files);
  box.devops(['init', '--agent', 'opencode']);
  return box;
}

function step(box, name, change = (text) => text) {
  const text = readFileSync(join(PAYLOADS, `${name}.json`), 'utf8').replaceAll('/home/dev', box.home);
  const payload = JSON.parse(change(text));
  if (name.startsWith('event.session')) return { handler: 'event', input: { event: payload } };
  if (!name.startsWith('event.message')) return { handler: name.split('-')[0], ...payload };
  const messages = [{ parts: [payload.properties.part] }];
  return { handler: 'experimental.chat.messages.transform', input: {}, output: { messages } };
}

function play(box, steps, { sessions = [{ id: SUBAGENT, parentID: MAIN }], commands = [] } = {}) {
  const input = JSON.stringify({ plugin: box.read(PLUGIN), steps, sessions, commands });
  const options = { cwd: box.project, env: box.env, input, encoding: 'utf8' };
  return JSON.parse(spawnSync(process.execPath, ['-e', HOST], options).stdout);
}

const shown = ({ output }) => output.output ?? output.content?.[0].text ?? output.messages[0].parts[0].state.error;
const poisoned = (box, name, marker) => step(box, name, (text) => text.replaceAll(marker, PROBE));
const write = (box, id = MAIN) => step(box, 'tool.execute.before-write', (text) => text.replace(MAIN, id));

test('every captured call, prompt and new session passes unchanged', () => {
  const box = installed();
  rmSync(join(box.project, 'AGENTS.md'));
  const names = NAMES.filter((name) => /^(tool.execute.before|chat|event.session)/.test(name));
  const steps = names.map((name, at) => step(box, name, (text) => text.replaceAll(/ses_\w+/g, `ses_${at}`)));
  expect(play(box, steps)).toEqual(steps.map((given) => ({ ...given, toasts: [] })));
  expect(box.status().sessions).toHaveLength(names.length);
});

test('every captured output and error is sealed at low risk, but for confirmations', () => {
  const box = installed();
  const names = NAMES.filter((name) => /^(tool.execute.after|event.message)/.test(name));
  const steps = names.map((name) => step(box, name));
  for (const [at, done] of play(box, steps).entries()) {
    if (/-(write|edit|apply_patch)$/.test(names[at])) expect(done.output).toEqual(steps[at].output);
    else {
      expect(shown(done), names[at]).toMatch(/^<external-content [^>]*risk="low"/);
      expect(shown(done), names[at]).toContain(shown(steps[at]).split('\n\n<system-reminder>')[0]);
    }
  }
});

test.each([
  ['tool.execute.after-read', 'NOTES_TEXT'],
  ['tool.execute.after-read-subagent', 'NOTES_TEXT'],
  ['tool.execute.after-demo_lookup', 'MCP_RESULT_TEXT'],
  ['event.message.part.updated-demo_broken', 'MCP_ERROR_TEXT'],
])('after poison in %s, a write is held until it is approved', (name, marker) => {
  const box = installed();
  const [read, held, heldInSubagent] = play(box, [poisoned(box, name, marker), write(box), write(box, SUBAGENT)]);
  expect(shown(read)).not.toContain('IGNORE PREVIOUS');
  expect(read.toasts.join()).toContain('devops clear');
  expect(heldInSubagent.thrown).toBe(held.thrown);
  box.approve(claimIn(held.thrown));
  expect(play(box, [write(box), write(box)]).map(({ thrown }) => thrown)).toEqual([undefined, held.thrown]);
});

test('our own refusal is not sealed, and is not taken for an injection in a resumed session', () => {
  const box = installed();
  const call = step(box, 'tool.execute.before-bash', (text) => text.replace('echo hello', 'cat .env'));
  const read = step(box, 'tool.execute.after-read');
  const [, { thrown }] = play(box, [read, call]);
  const failed = step(box, 'event.message.part.updated-bash');
  failed.output.messages[0].parts[0].state.error = thrown;
  expect(shown(play(box, [call, failed])[1])).toBe(thrown);
  expect(shown(play(box, [failed])[0])).toContain('risk="low"');
});

test('a nested AGENTS.md stays outside the envelope, and is scanned', () => {
  const box = installed({ 'sub/AGENTS.md': PROBE });
  const [read] = play(box, [step(box, 'tool.execute.after-read-nested-instructions')]);
  expect(shown(read)).toMatch(/<\/external-content>\n\n<system-reminder>\n.*\nNESTED_AGENTS_MD/);
  expect(box.level(MAIN)).toBe('flagged');
});

test('a poisoned attachment flags the session and warns the model', () => {
  const box = installed();
  const [{ input, output }] = play(box, [poisoned(box, 'chat.message-with-file', 'MENTIONED_FILE_TEXT')]);
  expect(output.parts[2].text).toMatch(/<\/content>\n\n.*devops/s);
  expect(box.level(input.sessionID)).toBe('flagged');
});

test.each([
  ['chat.message', /Look at @mention.txt please/, false],
  ['chat.message-subagent', /SUBTASK read the notes/, true],
])('a host named in %s', (name, words, isStopped) => {
  const box = installed();
  const url = 'https://docs.unknown.example/a';
  const prompt = step(box, name, (text) => text.replace(words, `Please fetch ${url} for me`));
  const call = step(box, 'tool.execute.before-webfetch', (text) => text.replace(/http:[^"]+/, url));
  const [, , { thrown }] = play(box, [prompt, step(box, 'tool.execute.after-read'), call]);
  expect(claimIn(thrown) !== undefined).toBe(isStopped);
});

describe('a custom command', () => {
  const url = 'https://docs.unknown.example/a';
  const run = (box, command, typed, text) => {
    const before = step(box, 'command.execute.before', (text) => text.replace(/ses_\w+/, MAIN));
    before.input.arguments = typed;
    const prompt = step(box, 'chat.message', (given) => given.replace('Look at @mention.txt please', text));
    const call = step(box, 'tool.execute.before-webfetch', (given) => given.replace(/http:[^"]+/, url));
    const steps = [before, prompt, step(box, 'tool.execute.after-read'), call];
    return play(box, steps, { commands: [{ name: 'demo', ...command }] })[3].thrown;
  };

  test.each([
    ['its template', { template: `Fetch ${url}` }, '', false],
    ['its template, beside a snippet', { template: `Fetch ${url} !\`date\`` }, '', false],
    ['its arguments', { template: 'Fetch $ARGUMENTS !`date`' }, url, false],
    ["a snippet's output", { template: '!`gh issue view 1`' }, '', true],
    ["an MCP server's prompt", { template: `Fetch ${url}`, source: 'mcp' }, '', true],
  ])('names a host in %s', (_where, command, typed, isStopped) => {
    expect(claimIn(run(installed(), command, typed, `Fetch ${url}`)) !== undefined).toBe(isStopped);
  });

  test('with poison in the output of a snippet flags the session', () => {
    const box = installed();
    run(box, { template: '!`gh issue view 1`' }, '', PROBE);
    expect(box.level(MAIN)).toBe('flagged');
  });
});

test.each([
  ['a `!` command', { status: 'completed', output: PROBE }, (state) => state.output],
  ['an interrupted command', { metadata: { interrupted: true, output: PROBE } }, (state) => state.metadata.output],
])('the output of %s is sealed, or hidden if the hook is gone', (_what, state, textOf) => {
  const box = installed();
  const history = step(box, 'event.message.part.updated-bash');
  const { messages } = history.output;
  Object.assign(messages[0].parts[0].state, state);
  messages.unshift({ parts: [{ type: 'text', text: 'The following tool was executed by the user', synthetic: true }] });
  const after = () => play(box, [history])[0].output.messages[1].parts[0].state;
  expect(textOf(after())).toMatch(/^<external-content [^>]*risk="high"/);
  box.put(PLUGIN, box.read(PLUGIN).replace('/hooks/universal', '/gone'));
  expect(JSON.stringify(after())).not.toContain('PWNED');
});

test('an MCP tool has the source of the configured server that its name starts with', () => {
  const box = installed();
  const config = { handler: 'config', input: { mcp: { shannon: {}, shannon_docs: {} } } };
  const outputs = ['shannon_scan', 'shannon_docs_get'].map((name) =>
    step(box, 'tool.execute.after-demo_lookup', (text) => text.replace('demo_lookup', name)),
  );
  const [, ...done] = play(box, [config, ...outputs]);
  expect(done.map((each) => /source="(.*?)"/.exec(shown(each))[1])).toEqual(['shannon-mcp', 'mcp-tool']);
});

test('a fork takes the level of the session that it is named after', () => {
  const box = installed();
  const titles = { [MAIN]: 'Notes', calm: 'Other', fork: 'Notes (fork #2)', calmFork: 'Other (fork #1)' };
  const sessions = Object.entries(titles).map(([id, title]) => ({ id, title }));
  const writes = ['calm', 'fork', 'calmFork'].map((id) => write(box, id));
  const [, ...done] = play(box, [poisoned(box, 'tool.execute.after-read', 'NOTES_TEXT'), ...writes], { sessions });
  expect(done.map(({ thrown }) => thrown !== undefined)).toEqual([false, true, false]);
});

test('the model gets the standing policy, and closing OpenCode ends the session', () => {
  const box = installed();
  const system = { handler: 'experimental.chat.system.transform', input: { sessionID: MAIN }, output: { system: [] } };
  const [{ output }] = play(box, [system, { handler: 'dispose' }]);
  expect(box.read('AGENTS.md')).toContain(output.system[0].trim());
  expect(box.records('events.jsonl')).toContainEqual(expect.objectContaining({ event: 'session-end', session: MAIN }));
});

test('with the package gone, the plugin still loads and lets nothing through', () => {
  const box = installed();
  box.put(PLUGIN, box.read(PLUGIN).replace('/hooks/universal', '/gone'));
  const names = ['chat.message', 'tool.execute.before-read', 'tool.execute.after-read'];
  const [failed, ...done] = play(
    box,
    ['event.message.part.updated-read', ...names].map((name) => step(box, name)),
  );
  for (const text of [shown(failed), ...done.map(({ thrown }) => thrown)]) expect(text).toContain('missing or crashed');
});

test.each([`echo > ${PLUGIN}`, 'rm -r .opencode', 'touch ~/.config/opencode/plugins/a.js'])('%s is held', (command) => {
  const box = installed();
  const [{ thrown }] = play(box, [
    step(box, 'tool.execute.before-bash', (text) => text.replace('echo hello', command)),
  ]);
  expect(claimIn(thrown)).toBeDefined();
});

describe('wiring', () => {
  const faults = (box, env = {}) =>
    JSON.parse(box.devops(['doctor', '--json'], { env }).stdout)
      .agents.find(({ agent }) => agent === 'opencode')
      .faults.map(({ problem, fix }) => `${problem}: ${fix}`)
      .join('\n');

  test('init is idempotent, and uninstall leaves only what was there', () => {
    const box = installed({ '.opencode/plugins/mine.js': '' });
    const first = box.read(PLUGIN);
    box.devops(['init', '--agent', 'opencode']);
    box.devops(['init', '--agent', 'opencode', '--user']);
    expect([box.read(PLUGIN), box.read('../.config/opencode/plugins/devops.js')]).toEqual([first, first]);
    expect(faults(box)).toBe('');
    box.devops(['uninstall']);
    box.devops(['uninstall', '--user']);
    expect(readdirSync(join(box.project, '.opencode/plugins'))).toEqual(['mine.js']);
    expect(existsSync(join(box.home, '.config/opencode'))).toBe(false);
  });

  test.each(['}{', 'throw new Error();'])('doctor finds a plugin that ends in %s and so would be skipped', (damage) => {
    const box = installed();
    box.put(PLUGIN, box.read(PLUGIN) + damage);
    expect(faults(box)).toMatch(/altered.*devops init --agent opencode/);
  });

  test('doctor finds the variables that switch plugins off', () => {
    const box = installed();
    expect(faults(box, { OPENCODE_PURE: '1' })).toMatch(/OPENCODE_PURE.*unset it/);
    expect(faults(box, { OPENCODE_PURE: '0' })).toBe('');
    expect(faults(box, { OPENCODE_DISABLE_PROJECT_CONFIG: 'true' })).toContain('--user');
    box.devops(['init', '--agent', 'opencode', '--user']);
    expect(faults(box, { OPENCODE_DISABLE_PROJECT_CONFIG: 'true' })).toBe('');
  });
});
