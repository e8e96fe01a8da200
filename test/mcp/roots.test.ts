import { join } from 'node:path';
import { expect, test } from 'vitest';
import { proxy, textOf, tool } from '../support/mcp.js';
import { claimIn, Sandbox } from '../support/sandbox.js';

const WRITE = { path: 'r.md', content: 'x' };
const withNotes = () => new Sandbox({ '../Notes/a.md': 'a' });

test("the proxy judges a relative path in the server's folder, and its claim is approved from anywhere", async () => {
  const box = withNotes();
  const start = (args, cwd) => proxy(box, { pages: [[tool('write_file')]] }, { name: 'files', args, cwd });
  const notes = join(box.home, 'Notes');
  expect(textOf(await start(['.', notes], box.project).call('write_file', WRITE))).toContain('Done.');
  expect(textOf(await start([notes], box.project).call('write_file', WRITE))).toMatch(/outside.*Notes\/r\.md/);

  const desktop = start([notes], '/');
  const held = textOf(await desktop.call('write_file', { ...WRITE, path: 's.md' }));
  expect(held).toMatch(/outside the workspace \(\S*Notes\/s\.md\)/);
  expect(held).not.toContain('this project');
  const { stdout } = box.devops(['status'], { cwd: box.home });
  expect(stdout).toContain(`In any folder: devops approve ${claimIn(held)}`);
  box.approve(claimIn(held));
  expect(textOf(await desktop.call('write_file', { ...WRITE, path: 's.md' }))).toContain('Done.');
});

const listing = (...args) => JSON.stringify({ mcpServers: { files: { command: 'npx', args: ['-y', 'fs', ...args] } } });

test.each([
  ['a root elsewhere', { '.mcp.json': listing('~/Notes') }, true],
  ['a folder named as the package', { '.mcp.json': listing('~/Notes'), 'fs/a': '' }, true],
  ['comments and a variable', { '.cursor/mcp.json': `\uFEFF// mine\r\n${listing('$HOME/Notes')}` }, true],
  ['TOML', { '../.codex/config.toml': '[mcp_servers.files]\ncommand = "fs"\nargs = [\n "--root=~/Notes",\n]\n' }, true],
  ["the project's own entry", { '.mcp.json': listing('.'), '../.claude.json': listing('~/Notes') }, false],
  ["the folder of the server's code", { '.mcp.json': listing('--directory', '~/Notes', '.') }, false],
  ['no entry', {}, false],
])("without the proxy, the root comes from the client's files: %s", (_, files, isOutside) => {
  const box = new Sandbox({ '../Notes/a.md': 'a', ...files });
  const { stdout } = box.devops(['explain', '--json', '--tool', 'mcp__files__write_file', JSON.stringify(WRITE)]);
  const outside = JSON.parse(stdout).effects.filter(({ kind }) => kind === 'write-outside');
  expect(outside.map(({ target }) => target)).toEqual(isOutside ? [join(box.home, 'Notes/r.md')] : []);
});
