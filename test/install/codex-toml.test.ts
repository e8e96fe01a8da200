import { parse } from '@decimalturn/toml-patch';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { terminalOff } from '../../src/install/codex/config.js';
import { Sandbox } from '../support/sandbox.js';
import { useHomeOf } from '../support/shop.js';

function editor() {
  const box = new Sandbox();
  useHomeOf(box);
  return terminalOff(`${box.home}/.codex/config.toml`)[0].edit;
}

const TOPS = [
  'model  =  "o"   # mine',
  '',
  '  ',
  '# [features]',
  'note = """\n[features]\nunified_exec_tty = false\n"""',
];
const FEATURES = [
  '',
  '[features]',
  '[ features ]  # ours\n\n# why\n  web = true',
  '["features"]',
  '[features.inner]\na = 1',
  '  features.web = true',
  'features = {}',
  'features = { web = true }',
];
const TABLES = ['[profiles.a.features]\nunified_exec_tty = false', '', '[tui]\n\n\nlist = [ 1,2 ]'];

test("Codex's settings come back byte for byte", () => {
  const edit = editor();
  const layout = fc.tuple(fc.shuffledSubarray(TOPS), fc.constantFrom(...FEATURES), fc.shuffledSubarray(TABLES));
  const endings = fc.array(fc.constantFrom('\n', '\r\n'), { minLength: 1 });
  fc.assert(
    fc.property(layout, endings, (parts, ends) => {
      const before = parts
        .flat()
        .join('\n')
        .replace(/\n/g, (_, at) => ends[at % ends.length]);
      const { text, notes } = edit.add(before, {});
      expect(parse(text).features.unified_exec_tty).toBe(false);
      expect(text).not.toMatch(/a\.features\]\s+unified_exec_tty = false #/);
      expect(edit.remove(text, notes)).toBe(before);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('what Codex has added since stays', () => {
  const edit = editor();
  const { text, notes } = edit.add('a = 1\n', {});
  expect(edit.remove(`${text}\n[tui]\nb  = 2\n`, notes)).toBe('a = 1\n\n[tui]\nb  = 2\n');
  expect(edit.remove(`${text}web = true\n`, notes)).toBe('a = 1\n\n[features]\nweb = true\n');
});
