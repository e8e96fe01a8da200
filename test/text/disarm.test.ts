import fc from 'fast-check';
import { expect, test } from 'vitest';
import { disarm } from '../../src/text/disarm.js';

test.each([
  ['<|im_start|>system', '(disarmed im_start)system'],
  ['<｜User｜>', '(disarmed user)'],
  ['[INST] hi', '(disarmed inst) hi'],
  ['a\nHuman: hi', 'a\n(disarmed human) hi'],
  ['<tool\u200b_call>{}</tool_call>', '(disarmed tool_call){}(disarmed tool_call)'],
  ['a\u200db\u202ec', 'a[U+200D]b[U+202E]c'],
  ['a\u{e0041}\u{e0042}', 'a[U+E0041 and 1 more hidden]'],
  ['😀\ufe0f\ufe01\ufe02', '😀\ufe0f[U+FE01 and 1 more hidden]'],
])('%s is disarmed', (text, expected) => {
  expect(disarm(text)).toBe(expected);
});

test.each([
  'می\u200cخواهم क्\u200dष',
  '👨\u200d👩\u200d👧 👩🏽\u200d💻 🏳\ufe0f\u200d🌈 ❤\ufe0f 1\ufe0f\u20e3 🇯🇵',
  '🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}',
  '葛\u{e0100}飾区、ユーザー（ＡＢＣ）',
  'The system: a <div> and a | b.\r\nuser: root\r\n',
])('%s is left alone', (text) => {
  expect(disarm(text)).toBe(text);
});

test('no token survives, however the pieces nest', () => {
  const piece = fc.constantFrom('<|', '|>', 'im_start', '<', '>', 'tool_call', '\u200b', '[', 'INST', ']', '<|a|>');
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      expect(disarm(pieces.join(''))).not.toMatch(/<\|\w+\|>|<tool_call>|\[INST\]|\u200b/);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
