import { expect, inject, test } from 'vitest';
import { workspace } from './rig/workspace.js';

test('the MCP conformance suite gives the same results through the proxy, on stdio and over HTTP, as directly', () => {
  const space = workspace('claude-code');
  const suite = `${inject('stage')}/suite`;
  const server = `node ${suite}/rig/conformance-server.mjs`;
  // The fixtures' names do not say that they only read.
  const output = space.sh(`devops allow 'tool mcp__fixtures__*' >/dev/null
    # That Node looks for its OpenSSL settings in the checkout, which this user may not be able to read.
    export OPENSSL_CONF=/dev/null
    mkfifo ready
    run() {
      node ${suite}/rig/http-bridge.mjs "$@" >ready &
      read -r _ <ready
      ${suite}/node_modules/.node-22/bin/node ${suite}/node_modules/@modelcontextprotocol/conformance/dist/index.js \\
        server --url "http://127.0.0.1:$1/mcp" | sed -n '/=== SUMMARY/,$p'
    }
    run 3001 ${server}
    run 3002 devops mcp --name fixtures -- ${server}
    run 3003 devops mcp --name fixtures --url http://127.0.0.1:3001/mcp`);
  const [direct, ...proxied] = output
    .split('=== SUMMARY ===')
    .slice(1)
    .map((summary) => summary.trim());
  expect(proxied).toEqual([direct, direct]);
  expect(direct.match(/^✓/gm).length).toBeGreaterThanOrEqual(30);
  expect(direct).toMatch(/^Total: \d+ passed, 0 failed$/m);
});
