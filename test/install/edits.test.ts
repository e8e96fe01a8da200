import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { entries, isOurs } from '../../src/install/claude-code/wiring.js';
import { jsonEdit } from '../../src/install/json-edit.js';
import { blockEdit, MARKDOWN } from '../../src/install/managed-block.js';

const seeded = { seed: 2, numRuns: 300 };
const json = jsonEdit({ entries, isOurs }, 'settings');
const block = blockEdit(MARKDOWN, () => ['policy'], 'AGENTS.md');
const read = (text) => {
  const errors = [];
  const value = parse(text.replace(/^\uFEFF/, ''), errors);
  expect(errors).toEqual([]);
  return value;
};

const theirs = { hooks: [{ type: 'command', command: 'lint' }] };
const groups = fc.constantFrom([], [theirs], [theirs, { matcher: 'Bash', hooks: [] }]);
const settings = fc.record(
  {
    hooks: fc.record({ PreToolUse: groups, Stop: groups, SessionEnd: groups }, { requiredKeys: [] }),
    permissions: fc.constantFrom({}, { allow: ['Read'] }),
  },
  { requiredKeys: [] },
);
const gap = fc.constantFrom('', '', '', ' ', '\n', '\n\t', '\r\n    ', '  \n', ' // a, b \n', '/* }, */');
const oddlySpaced = fc.tuple(settings, fc.infiniteStream(gap)).map(([value, gaps]) => {
  return JSON.stringify(value).replace(/[{}[\],:]/g, (mark) => gaps.next().value + mark + gaps.next().value);
});
const tidy = fc.tuple(settings, fc.constantFrom(0, 2, 4, '\t')).map(([value, by]) => JSON.stringify(value, null, by));
const saved = fc.tuple(fc.constantFrom('', '\uFEFF'), fc.oneof(tidy, oddlySpaced)).map((parts) => parts.join(''));

test('adding hooks keeps every setting, is idempotent and is undone to the byte', () => {
  fc.assert(
    fc.property(saved, (text) => {
      const added = json.add(text, {});
      const expected = read(text);
      expected.hooks ??= {};
      for (const { path, value } of entries()) expected.hooks[path[1]] = [...(expected.hooks[path[1]] ?? []), value];
      expect(read(added.text)).toEqual(expected);
      expect(json.add(added.text, added.notes)).toEqual(added);
      expect(json.remove(added.text, added.notes)).toBe(text);
    }),
    seeded,
  );
});

test.each([2, 4, '\t'])('hooks are laid out like the rest of a file indented by %j', (indent) => {
  const layout = (value) => `${JSON.stringify(value, null, indent)}\n`.replaceAll('\n', '\r\n');
  const { text } = json.add(layout({ hooks: { PreToolUse: [theirs] }, model: 'x' }), {});
  expect(text).toBe(layout(read(text)));
});

test("a user's hook inside our group survives, and so does a pipeline around our script", () => {
  const value = read(json.add(undefined, {}).text);
  const piped = { type: 'command', command: `tee log | ${value.hooks.PreToolUse[0].hooks[0].command}` };
  value.hooks.PreToolUse[0].hooks.push(piped);
  expect(read(json.remove(JSON.stringify(value), {}))).toEqual({ hooks: { PreToolUse: [{ hooks: [piped] }] } });
});

test('the managed block is idempotent and is undone to the byte', () => {
  const piece = fc.constantFrom('a', ' ', '\n', '\r\n', '\uFEFF', `see ${MARKDOWN.begin}`);
  fc.assert(
    fc.property(fc.string({ unit: piece }), (text) => {
      const added = block.add(text, {});
      expect(added.text).toMatch(/begin -->\r?\npolicy\r?\n<!--/);
      expect(block.add(added.text, added.notes)).toEqual(added);
      expect(block.remove(added.text, added.notes)).toBe(text);
    }),
    seeded,
  );
});
