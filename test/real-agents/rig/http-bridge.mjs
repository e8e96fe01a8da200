// Usage: http-bridge.mjs PORT COMMAND...
// Serves one stdio MCP server over Streamable HTTP, since the conformance suite speaks nothing else. Clients take turns.
import { spawn } from 'node:child_process';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';

const [port, command, ...args] = process.argv.slice(2);
const child = spawn(command, args, { stdio: ['pipe', 'pipe', 'inherit'] });
const open = new Map();

createInterface({ input: child.stdout }).on('line', (line) => {
  const { id, method } = JSON.parse(line);
  const stream = method ? [...open.values()].at(-1) : open.get(id);
  stream?.write(`data: ${line}\n\n`);
  if (!method && open.delete(id)) stream.end();
});

createServer(async (request, response) => {
  if (!/^(?:localhost|127\.0\.0\.1):/.test(request.headers.host)) return response.writeHead(403).end();
  if (request.method !== 'POST') return response.writeHead(405).end();
  const message = await json(request);
  if (message.method && 'id' in message)
    open.set(message.id, response.writeHead(200, { 'content-type': 'text/event-stream', 'mcp-session-id': 'one' }));
  else response.writeHead(202).end();
  child.stdin.write(`${JSON.stringify(message)}\n`);
}).listen(Number(port), '127.0.0.1', () => console.log('listening'));
