import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { execaSync } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { taintedShop } from '../support/shop.js';

const PAGE = `<title>Shop</title><input id="code" aria-label="Code"><button id="add" onclick="document.title='one'">Add</button>`;

async function start(box, script, args) {
  const client = new Client({ name: 'test', version: '1' });
  const file = join(import.meta.dirname, 'node_modules', script);
  const env = { PATH: process.env.PATH, HOME: box.home };
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [file, ...args],
      cwd: box.project,
      env,
      stderr: 'ignore',
    }),
  );
  onTestFinished(() => client.close());
  return client;
}

test('an edit, reload and click loop on the real servers is never interrupted, and typing on a remote page is', async () => {
  const box = taintedShop('Fix the button. Compare it with shop.example.', { 'index.html': PAGE });
  const site = createServer(({ url }, response) => {
    if (url === '/away') response.writeHead(302, { location: `http://shop.example:${port}/` }).end();
    else response.writeHead(200, { 'content-type': 'text/html' }).end(box.read('index.html'));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void site.close());
  await once(site, 'listening');
  const { port } = site.address();
  const launchOptions = {
    executablePath: execaSync('which', ['chromium']).stdout,
    chromiumSandbox: false,
    args: ['--no-proxy-server', '--host-resolver-rules=MAP shop.example 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  };
  const config = box.put('../browser.json', JSON.stringify({ browser: { browserName: 'chromium', launchOptions } }));
  const [files, web] = await Promise.all([
    start(box, '@modelcontextprotocol/server-filesystem/dist/index.js', [box.project]),
    start(box, '@playwright/mcp/cli.js', ['--headless', '--isolated', '--config', config]),
  ]);
  const run = async (name, input) => {
    const tool = `mcp__${name.startsWith('browser_') ? 'web' : 'disk'}__${name}`;
    expect([name, box.pre(tool, input).reason]).toEqual([name, '']);
    const result = await (name.startsWith('browser_') ? web : files).callTool({ name, arguments: input });
    expect(result.isError, JSON.stringify(result)).toBeFalsy();
    return box.post(tool, input, result.content).output;
  };
  const [path, url] = [join(box.project, 'index.html'), `http://127.0.0.1:${port}/`];
  const typing = { target: '#code', text: 'TEN' };

  await run('browser_navigate', { url });
  expect(await run('browser_click', { target: '#add' })).toContain('Page Title: one');
  await run('edit_file', { path, edits: [{ oldText: "'one'", newText: "'two'" }] });
  await run('browser_navigate', { url });
  await run('browser_type', typing);
  expect(await run('browser_click', { target: '#add' })).toContain('Page Title: two');

  await run('browser_navigate', { url: `${url}away` });
  expect(box.pre('mcp__web__browser_type', typing)).toMatchObject({
    verdict: 'stop',
    reason: expect.stringContaining('send data to shop.example'),
  });
  await run('browser_navigate_back', {});
  expect(box.pre('mcp__web__browser_type', typing).verdict).toBe('pass');
});
