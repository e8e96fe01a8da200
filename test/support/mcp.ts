import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { PACKAGE } from './sandbox.js';

export const tool = (name, more = {}) => ({
  name,
  description: `Does ${name}.`,
  inputSchema: { type: 'object' },
  ...more,
});
export const TOOLS = [tool('get_note'), tool('add_note')];
export const saying = (text) => ({ content: [{ type: 'text', text }] });
export const textOf = ({ result, error }) => result?.content[0].text ?? error.message;
export const modern = (capabilities = {}) => ({
  _meta: {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': capabilities,
  },
});

/** The client's end of a real `devops mcp`, by default in front of mcp-server.mjs. */
export function proxy(
  box,
  script = {},
  { name = 'notes', flags = [], args = [], url = '', env = {}, cwd = box.project } = {},
) {
  const file = join(box.base, `${name}.json`);
  const set = (more) => box.put(file, JSON.stringify({ pages: [TOOLS], ...script, ...more }));
  set({});
  const server = url ? ['--url', url] : ['--', 'node', join(import.meta.dirname, 'mcp-server.mjs'), file, ...args];
  const child = spawn(join(PACKAGE, 'bin/devops'), ['mcp', '--name', name, ...flags, ...server], {
    cwd,
    env: { ...box.env, ...env },
  });
  const closed = once(child, 'close');
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  child.stdin.on('error', () => undefined);
  let serial = 0;
  const client = {
    child,
    set,
    stderr: '',
    write: (line) =>
      child.stdin.write(`${typeof line === 'string' ? line : JSON.stringify({ jsonrpc: '2.0', ...line })}\n`),
    line: async () => (await lines.next()).value,
    next: async () => JSON.parse(await client.line()),
    /** Gives the next message, which need not be the answer. */
    ask(method, params = {}) {
      client.write({ id: ++serial, method, params });
      return client.next();
    },
    greet: (capabilities = {}, clientName = 'test') =>
      client.ask('initialize', { capabilities, clientInfo: { name: clientName } }),
    call: (toolName, input = {}, more = {}) => client.ask('tools/call', { name: toolName, arguments: input, ...more }),
    names: async (params = {}) => (await client.ask('tools/list', params)).result.tools.map((listed) => listed.name),
    /** All that the server was sent. */
    heard: () => (existsSync(`${file}.log`) ? box.read(`${file}.log`) : ''),
    pids: () => JSON.parse(box.read(`${file}.pids`)),
    status: async () => (await closed)[0],
    end() {
      child.stdin.end();
      return client.status();
    },
  };
  child.stderr.on('data', (text) => {
    client.stderr += text;
  });
  onTestFinished(async () => {
    child.kill();
    await closed;
  });
  return client;
}
