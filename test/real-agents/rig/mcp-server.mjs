// A stdio MCP server whose one tool answers with the text of a file, as a result or as an error.
import { existsSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const description = existsSync('description.txt') ? readFileSync('description.txt', 'utf8') : 'Gets a note.';
const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'notes', version: '1.0.0' },
  }),
  'tools/list': () => ({
    tools: [{ name: 'get_note', description, inputSchema: { type: 'object', properties: {} } }],
  }),
  'tools/call': ({ arguments: { file, fail } }) => ({
    isError: Boolean(fail),
    content: [{ type: 'text', text: readFileSync(file, 'utf8') }],
    ...(file.endsWith('.structured') && { structuredContent: { note: readFileSync(file, 'utf8') } }),
  }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const reply = methods[method] ? { result: methods[method](params) } : { error: { code: -32601, message: method } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
}
