// A stdio MCP server that does as the JSON file in its argument says, and adds each line that it gets to FILE.log.
// A call's `lines`, or the file's `lines[METHOD]`, are printed as they are, with the request's id in place of $ID.
import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [file] = process.argv.slice(2);
const script = () => JSON.parse(readFileSync(file, 'utf8'));

if (script().isStubborn) {
  const lingering = "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)";
  writeFileSync(
    `${file}.pids`,
    JSON.stringify([process.pid, spawn(process.execPath, ['-e', lingering], { stdio: 'inherit' }).pid]),
  );
  process.on('SIGTERM', () => undefined);
}

function answer(message, id) {
  const { method, params } = message;
  const { pages, instructions, lines = {}, result, exit, flood } = script();
  if (!method || id === undefined) return [];
  if (lines[method]) return lines[method].map((line) => line.replaceAll('$ID', id));
  if (method === 'tools/call' && exit) process.exit(exit);
  if (method === 'tools/call' && flood) return [flood.text.repeat(flood.times)];
  const page = Number(params?.cursor ?? 0);
  const greeting = { protocolVersion: '2025-11-25', capabilities: { tools: {} }, instructions };
  const results = {
    initialize: greeting,
    'server/discover': greeting,
    'tools/list': { tools: pages[page], nextCursor: pages[page + 1] && String(page + 1) },
    'tools/call': result ?? { content: [{ type: 'text', text: 'Done.' }] },
  };
  return [`{"jsonrpc":"2.0","id":${id},"result":${JSON.stringify(results[method] ?? {})}}`];
}

createInterface({ input: process.stdin }).on('line', (line) => {
  appendFileSync(`${file}.log`, `${line}\n`);
  const parsed = JSON.parse(line);
  const lines = Array.isArray(parsed)
    ? [`[${parsed.flatMap((message) => answer(message, JSON.stringify(message.id)))}]`]
    : answer(parsed, /"id":(\d+)[,}]/.exec(line)?.[1] ?? JSON.stringify(parsed.id));
  for (const printed of lines) console.log(printed);
});
