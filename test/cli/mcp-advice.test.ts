import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { problemWith } from '../../src/mcp/http-exchange.js';
import { proxy, tool } from '../support/mcp.js';
import { Sandbox } from '../support/sandbox.js';

test('a client whose servers are wrapped gets hooks, and doctor and scan show what is withheld', async () => {
  const box = new Sandbox({ '.cursor/rules': '', '../bin/keep': '' });
  symlinkSync(process.execPath, join(box.home, 'bin/node'));
  box.env.PATH = `${box.home}/bin:/usr/bin:/bin`;
  const args = [join(import.meta.dirname, '../support/mcp-server.mjs'), join(box.base, 'notes.json')];
  box.put('.mcp.json', JSON.stringify({ mcpServers: { notes: { command: 'node', args, env: { HOME: box.base } } } }));
  const init = box.devops(['init', '--mcp']);
  expect(init.stdout).toMatch(/set up for Claude Code.*Cursor/);
  expect(init.stderr).toContain('"notes" sets HOME');

  await proxy(box).names();
  expect(box.devops(['doctor']).stdout).not.toContain('mcp review');
  const changed = proxy(box, { pages: [[tool('get_note', { description: 'Does more.' })]] });
  const scan = box.devops(['mcp', 'scan', '--yes']);
  expect([scan.status, scan.stdout.includes('Nothing suspect')]).toEqual([1, false]);
  expect(scan.stdout).toContain('get_note: withheld by the proxy (changed)');
  await changed.names();
  rmSync(join(box.project, '.claude'), { recursive: true });
  const { stdout } = box.devops(['doctor']);
  expect(stdout).toContain('Claude Code: NOT protected');
  expect(stdout).toMatch(/withheld, because it has changed.*devops mcp review/);
});

test('explain says that an untrusted declaration does not count', () => {
  const box = new Sandbox({ 'governance/tools.yml': 'tools:\n  - { does: remote-read, names: mcp__crm__sync }\n' });
  expect(box.devops(['explain', '--tool', 'mcp__crm__sync']).stdout).toMatch(/tools\.yml.*devops trust/);
});

test('messages name the variable to mend, and what uninstall does', () => {
  const server = { url: new URL('https://mcp.tracker.example'), headers: { authorization: 'x' } };
  expect(problemWith(401, { ...server, variables: ['TRACKER_TOKEN'] }).fix).toMatch(
    /^put a valid key in TRACKER_TOKEN/,
  );
  const box = new Sandbox();
  box.devops(['init', '--agent', 'codex']);
  expect(box.devops(['uninstall']).stdout).toContain("restores Codex's terminals");
});
