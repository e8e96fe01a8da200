// Usage: dev-server.mjs ADDRESS PORT TEXT
// Answers with TEXT, and ends when it is asked for /quit.
import { createServer } from 'node:http';

const [address, port, text] = process.argv.slice(2);
createServer((request, response) => response.end(text, () => request.url === '/quit' && process.exit())).listen(
  Number(port),
  address,
);
