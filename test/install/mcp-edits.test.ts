import { parse } from '@decimalturn/toml-patch';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CLIENTS } from '../../src/install/mcp/clients.js';
import { withEntry } from '../../src/install/mcp/edit.js';
import { obstacleTo, proxyName, unwrapped, wrapped } from '../../src/install/mcp/entry.js';
import { dataAt, outlineOf } from '../../src/install/mcp/outline.js';
import { serverName } from '../../src/mcp/server.js';

const OURS = ['/usr/bin/node', '/opt/my "tools"/bin/devops', 'mcp', '--name', 's'];
const clientNamed = (name) => CLIENTS.find((client) => client.name === name);

/** Wraps the server `s`, lets `edit` change the file, and unwraps it. */
function thereAndBack(text, name, edit = (same) => same) {
  const [client, file] = [clientNamed(name), name === 'codex' ? 'a.toml' : 'a.json'];
  const path = ['m', 's'];
  const first = outlineOf(text, file);
  const [wanted, lost] = wrapped(dataAt(first.data, path), client, OURS);
  const there = withEntry(first, file, path, client, wanted).text;
  const second = outlineOf(edit(there), file);
  return {
    there,
    back: withEntry(second, file, path, client, unwrapped(dataAt(second.data, path), client, lost)).text,
  };
}

const asSaved = (text) => [text, `\uFEFF${text.replaceAll('\n', '\r\n')}`];

test.each([
  ['codex', '[m.s]\ncommand = \'C:\\😀\' # why\nargs = [ # first\n  "a", # one\n]\ncwd = "x"\n[m.s.env]\nA = "1"'],
  ['codex', '[m."s"]\n  command = "x" # no args\n\n[other]\nt = 1979-05-27T07:32:00Z\nn = 12345678901234567890\n'],
  ['codex', '[m.s]\nargs = [ ]\n"command" = """x"""\n'],
  ['codex', 'm.s.command = "x"\nm.t.command = "y"\n'],
  ['codex', '[m]\ns = {command="x", env.A="1"}\n'],
  ['codex', '[m.s]\nurl = "https://a.example/mcp" # c\n\n[m.s.http_headers]\nX-Api-Key = "k"\n\'A\' = "b"\n'],
  [
    'codex',
    '[m.s]\nbearer_token_env_var = \'T\'\nurl = "https://a.example"\nhttp_headers.A = "1"\nhttp_headers.B = "2"\n',
  ],
  ['vscode', '// c\n{"m": {\n\t"s": {\n\t\t"type": "stdio", /* c */\n\t\t"command": "\\u0078" // c\n\t},\n},}'],
  ['vscode', '{"m":{"s":{"args":[/* none */],"command":"x"}}}'],
  ['vscode', '{"m":{"s":{"command":"old"},"s":{"command":"x","args":["--", "--url",],}}}'],
  ['cursor', '{"m":{"s":{"headers":{"X-Key":"${env:K}"},"type":"streamable-http","url":"https:\\/\\/a.example"}}}'],
  ['gemini', '{"m": {"s": {\n  "httpUrl": "http://localhost:1/mcp",\n  "headers": {},\n  "timeout": 5\n}}}'],
  ['opencode', '{"m":{"s":{"type":"local","command":[\n  "x",\n  "y"\n]}}}'],
  ['opencode', '{"m":{"s":{"type":"remote","url":"https://a.example","headers":{"Authorization":"{env:K}"}}}}'],
])('%s: %j comes back to the byte', (client, given) => {
  for (const text of asSaved(given)) {
    const { there, back } = thereAndBack(text, client);
    expect(there).toContain('"mcp", "--name", "s", "--');
    expect(back).toBe(text);
  }
});

test('any words, in any layout, come back to the byte', () => {
  const word = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 6 });
  const entry = fc.record(
    { args: fc.array(word), command: word, env: fc.constant({ A: '1' }) },
    { requiredKeys: ['command'] },
  );
  fc.assert(
    fc.property(entry, fc.constantFrom('', '\t', '    '), (s, indent) => {
      const json = JSON.stringify({ m: { a: {}, s }, z: 1 }, null, indent);
      const lines = Object.entries(s).flatMap(([key, value]) =>
        key === 'env' ? [] : `${indent}${key} = ${JSON.stringify(value)}`,
      );
      const toml = `[m.s]\n${lines.join('\n')}\n`;
      expect([thereAndBack(json, 'vscode').back, thereAndBack(toml, 'codex').back]).toEqual([json, toml]);
    }),
    { seed: 14, numRuns: 150 },
  );
});

test('what the person changes in a wrapped entry stays', () => {
  const added = (there) => there.replace('"x"]', '"x", "--new"]').replace('"--",', '"--timeout", "9", "--",');
  expect(thereAndBack('[m.s]\ncommand = "x" # c\n', 'codex', added).back).toBe(
    '[m.s]\ncommand = "x"\nargs = ["--new"] # c\n',
  );

  const remote = { type: 'http', url: 'https://a.example', headers: { Authorization: 'old' } };
  const reworked = (there) => {
    const { args, env, ...rest } = JSON.parse(there).m.s;
    return JSON.stringify({ m: { s: { args, env: { DEVOPS_HEADER_Authorization: 'new', PROXY: 'p' }, ...rest } } });
  };
  expect(JSON.parse(thereAndBack(JSON.stringify({ m: { s: remote } }), 'vscode', reworked).back).m.s).toEqual({
    ...remote,
    headers: { Authorization: 'new' },
    env: { PROXY: 'p' },
  });

  const parted = (there) => there.replace('\nargs', '\ncwd = "c"\nargs');
  expect({ ...parse(thereAndBack('[m.s]\ncommand = "x"\n', 'codex', parted).back).m.s }).toEqual({
    command: 'x',
    cwd: 'c',
  });
});

test.each([
  [{ url: 'https://a.example/mcp', headers: { Authorization: 'k' } }, undefined],
  [{ url: 'http://127.0.0.1:8/mcp' }, undefined],
  [{ url: 'https://a.example/mcp', oauth: false }, undefined],
  [{ url: 'https://a.example/mcp' }, 'may use OAuth'],
  [{ url: 'http://localhost.a.example/mcp', headers: { 'X-Region': 'eu' } }, 'may use OAuth'],
  [{ url: 'https://a.example', headers: { 'X-Key': 'k' }, oauth: { clientId: 'c' } }, 'uses OAuth'],
  [{ url: 'http://localhost:1/sse' }, 'SSE'],
  [{ type: 'sse', url: 'http://localhost:1' }, 'SSE'],
  [{ type: 'ws', url: 'ws://localhost:1' }, 'Streamable'],
  [{ url: 'http://localhost:1/?key=k' }, 'secret'],
  [{ url: 'https://a.example/${KEY}', headers: { 'X-Key': 'k' } }, 'secret'],
  [{ url: 'http://localhost:1', headers: { Accept: 'x' } }, "protocol's own"],
  [{ url: 'http://localhost:1', headers: { 'a-b': '1', a_b: '2' } }, 'cannot be read'],
  [{ command: 'x', args: [1] }, 'neither'],
])('%j: %s', (entry, words) => {
  expect(obstacleTo(entry, clientNamed('cursor'))).toEqual(words && expect.stringContaining(words));
});

test('the proxy takes the name of any server', () => {
  for (const name of ['', '--', '日本', '${HOME}', 'my files', 'x'.repeat(90)]) {
    expect(proxyName(name)).toMatch(/^\w[\w.-]*$/);
    expect(serverName(proxyName(name))).not.toBe('');
  }
  expect([proxyName('github'), proxyName('日本') === proxyName('中国')]).toEqual(['github', false]);
});
