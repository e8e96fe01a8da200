import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PROBE, Sandbox } from '../support/sandbox.js';

test('the demo tells the whole story and leaves nothing behind', () => {
  const box = new Sandbox();
  const { status, stdout } = box.devops(['demo']);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /<external-content [\s\S]*devops approve c-[\s\S]*Approved once[\s\S]*passes once[\s\S]*devops held this call/,
  );
  expect([existsSync(box.state), existsSync(box.userState)]).toEqual([false, false]);
});

test('every command has an example, and misuse exits 2', () => {
  const box = new Sandbox();
  const names = Array.from(
    box
      .devops(['--help'])
      .stdout.split('Everyday commands:')[1]
      .matchAll(/^ {2}(?!help|devops)([a-z-]+)/gm),
    ([, name]) => name,
  );
  expect(names).toContain('rotate-key');
  for (const name of names)
    expect(box.devops([name, '--help']).stdout, name).toMatch(new RegExp(`Examples?:\\n.*devops .*${name}`));
  for (const args of [['nonsense'], ['boundary'], ['scan', 'missing.txt'], ['approve', '../x', '--rationale=x']]) {
    expect(box.devops(args).status, args.join(' ')).toBe(2);
  }
});

test('verify says what is wrong with each envelope', () => {
  const box = new Sandbox();
  const sealed = box.devops(['boundary', '--source', 'rag', '--session', 's', box.put('a.txt', 'hello\n')]).stdout;
  const verify = (input) => box.devops(['verify'], { input });
  expect(verify(`\ufeffbefore\n${sealed}${sealed}`)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('stdin:6: valid'),
  });
  for (const [input, cause] of [
    ['plain', 'no envelope'],
    [sealed + sealed.replace('hello', 'jello'), 'wrong or expired'],
    [sealed.replace(/ hmac="[^"]*"/, ''), 'missing MAC'],
    [sealed.replaceAll('\n', '\r\n'), 'CRLF'],
    [sealed.slice(0, -5), 'without its partner'],
  ]) {
    expect(verify(input)).toMatchObject({ status: 1, stdout: expect.stringContaining(cause) });
  }
});

test('scan keeps no state, and answers rows in order', () => {
  const box = new Sandbox();
  const input = `\ufeff${JSON.stringify({ id: 'b', text: PROBE })}\r\n\r\n{"id":1,"text":"hello"}\r\n`;
  const rows = box
    .devops(['scan', '--jsonl'], { input })
    .stdout.trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(rows).toMatchObject([
    { id: 'b', risk: 'high' },
    { id: 1, risk: 'low', categories: [] },
  ]);
  expect(box.devops(['scan', '--jsonl'], { input: '{"text":""}\n{"id":2}' })).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('line 2'),
  });
  expect(box.devops(['scan', 'README.md']).status).toBe(0);
  expect(box.devops(['scan'], { input: `a\n${PROBE}` })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('line 2'),
  });
  expect(box.devops(['scan'], { input: Buffer.from(`\ufeff${PROBE}`, 'utf16le') }).stderr).toContain('UTF-16');
  expect([existsSync(box.state), existsSync(box.userState)]).toEqual([false, false]);
});
