import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';

const ROW = { id: 'a', text: 'Hello.', events: [{ type: 'prompt', text: 'Hello.' }] };
const LINE = JSON.stringify(ROW);

test.each([['scan', '--jsonl'], ['replay'], ['redteam']])('%s names what is not JSON Lines', (...args) => {
  const box = new Sandbox();
  for (const [text, cause] of [
    [JSON.stringify([ROW]), 'is one JSON array'],
    [JSON.stringify(ROW, null, 2).replaceAll('\n', '\r\n'), 'spreads an object over several lines'],
    [`\`\`\`json\n${LINE}\n\`\`\`\n`, 'starts with a Markdown fence'],
    [`${LINE}\r\r{\r`, 'line 3 is '],
  ]) {
    box.put('rows.jsonl', text);
    const status = args[0] === 'replay' && cause.startsWith('line') ? 0 : 2;
    const stderr = expect.stringContaining(`rows.jsonl ${cause}`);
    expect(box.devops([...args, 'rows.jsonl'])).toMatchObject({ status, stderr });
  }
});

test('scan tells a row without text from one that is not JSON', () => {
  const { stderr } = new Sandbox().devops(['scan', '--jsonl'], { input: `${LINE}\n{"id":2}\n` });
  expect(stderr).toContain('line 2 has no string in "text"');
});
