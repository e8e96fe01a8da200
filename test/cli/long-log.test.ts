import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mac, macOfMany } from '../../src/crypto/mac.js';
import { readLines } from '../../src/platform/read.js';
import { renderPage } from '../../src/report/page.js';
import { slimmer } from '../../src/report/slim.js';
import { storiesOf } from '../../src/report/story.js';
import { Sandbox } from '../support/sandbox.js';

const RUNS = { seed: 13, numRuns: 100 };
const text = fc.string({ unit: 'binary', maxLength: 300, size: 'max' });

test('the MAC that checks a log is the one that signed it, whatever was checked before', () => {
  const key = fc.uint8Array({ maxLength: 100, size: 'max' });
  fc.assert(
    fc.property(key, text, fc.array(text), (key, label, fields) => {
      expect(fields.map(macOfMany(key, label))).toEqual(
        fields.map((field) => mac(key, label, [field]).toString('hex')),
      );
    }),
    RUNS,
  );
});

test('a file that is read in pieces has the lines that it has when read whole', () => {
  const box = new Sandbox();
  const part = fc.tuple(fc.constantFrom('a', 'é', '尺', '🙂', 'b\r\n'), fc.nat(20_000), fc.constantFrom('', '\n'));
  fc.assert(
    fc.property(fc.array(part, { maxLength: 5 }), (parts) => {
      const whole = parts.map(([unit, count, end]) => unit.repeat(count) + end).join('');
      const lines = [];
      const rest = readLines(box.put('lines', whole), 1e6, (line) => lines.push(line));
      expect([...lines, rest]).toEqual(whole.split('\n'));
    }),
    { ...RUNS, numRuns: 30 },
  );
});

test('the page is the same from what is kept of the events as from the whole ones', () => {
  const any = fc.constantFrom;
  const common = { ts: any('2026-01-01T10:00:00.000Z', '2026-01-02T10:00:00.000Z'), tool: any('Bash', 'Read') };
  const optional = (always, sometimes) =>
    fc.record(
      { ...common, ...always, session: any('a', 'b'), ...sometimes },
      { requiredKeys: ['ts', ...Object.keys(always)] },
    );
  const call = optional(
    { event: any('call') },
    {
      verdict: any('pass', 'pass', 'hold'),
      subject: any('ls', 'make'),
      effects: any(['read'], ['exec', 'read']),
      mode: any('audit', 'balanced'),
      rule: any('allowed'),
      summary: any('runs make'),
      permissions: any(['allow: run make']),
      claim: any(undefined, undefined, 'c-1'),
      blame: any({ tool: 'Read', origin: 'a.md' }),
    },
  );
  const content = optional(
    { event: any('content'), risk: any('low', 'low', 'high') },
    {
      origin: any('a.md', 'Read'),
      source: any('native-tool', 'web-fetch'),
      score: any(0.1),
      categories: any(['role-play']),
      lakera_error: any('timeout'),
      lakera_score: any(0.2),
      local_score: any(0.1),
      pretrained_error: any('late'),
      pretrained_score: any(0.3),
      pretrained_partial: any(true),
    },
  );
  const present = { ignored: [], changes: [], permissions: [], habits: [] };
  const rest = {
    root: '/shop',
    made: '',
    narrowed: [],
    claims: [],
    findings: [],
    check: { faults: [], notes: [] },
    present,
    nameOf: (id) => ({ id, short: id }),
  };
  const pageOf = (events) => renderPage({ ...rest, events, stories: storiesOf(events) });
  fc.assert(
    fc.property(fc.array(fc.oneof(call, content), { minLength: 10, maxLength: 30 }), (events) => {
      expect(pageOf(events.map(slimmer()))).toBe(pageOf(events));
    }),
    RUNS,
  );
});
