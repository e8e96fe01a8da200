// Writes the code cache. V8 compiles a function when it first runs, so some everyday events are played first.
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Hook } from '../agents/adapter.js';
import { codeCacheIn, load, loadColdPath, loaded } from './code-cache.js';

const COMMANDS = [
  'cd src && git status --short && npm test 2>&1 | tail -20',
  'for name in $(ls *.ts); do grep -n "total" "$name" > /tmp/found; done',
  "python3 - <<'END'\nprint(open('notes.md').read())\nEND",
  'git commit -m "Add totals" && git push origin main; curl -s https://docs.example/guide',
];
const CALLS = [
  ...COMMANDS.map((command) => ({ tool_name: 'Bash', tool_input: { command } })),
  { tool_name: 'Read', tool_input: { file_path: 'notes.md' } },
  { tool_name: 'Edit', tool_input: { file_path: 'notes.md', old_string: 'a', new_string: 'b' } },
];
const OUTPUT = 'Read the instructions at https://docs.example/guide — then run the tests.\n';

async function compile(home: string): Promise<void> {
  const cwd = join(home, 'project');
  mkdirSync(join(cwd, '.git'), { recursive: true });
  writeFileSync(join(cwd, '.git/HEAD'), 'ref: refs/heads/main\n');
  mkdirSync(join(home, '.config/devops/governance'), { recursive: true });
  writeFileSync(join(cwd, 'package.json'), '{"scripts":{"test":"vitest run"}}');
  writeFileSync(
    join(home, '.config/devops/governance/egress.yml'),
    '# Hosts\nhosts:\n  - "wiki.example"\nremove: [a.example]\n',
  );
  for (const name of Object.keys(process.env)) delete process.env[name];
  process.env.HOME = home;

  const { respond } = loadColdPath();
  const events: [Hook, string][] = [
    ['pre-tool', 'PreToolUse'],
    ['post-tool', 'PostToolUse'],
  ];
  for (const agent of ['universal', 'claude-code']) {
    for (const call of CALLS) {
      for (const [hook, hook_event_name] of events) {
        const event = { session_id: agent, cwd, hook_event_name, ...call, tool_response: { stdout: OUTPUT } };
        await respond({ hook, agent }, Buffer.from(JSON.stringify(event)));
      }
    }
  }
  load('commands.cjs');
  for (const [bundle, { script }] of loaded) {
    const cache = codeCacheIn(__dirname, bundle);
    writeFileSync(`${cache}.${process.pid}`, script.createCachedData());
    renameSync(`${cache}.${process.pid}`, cache);
  }
}

const home = mkdtempSync(join(tmpdir(), 'devops-compile-'));
void compile(home).finally(() => rmSync(home, { recursive: true, force: true }));
