import fc from 'fast-check';
import { expect, test } from 'vitest';
import { searchFor } from '../../src/detect/rule.js';

const search = (pattern) =>
  searchFor({ id: 'own', category: 'role-hijack', weight: 1, pattern, keywords: [], reads: 'folded', engine: 're2' });

test('a costly pattern finds each match in a long text, and nothing between them', () => {
  const find = search('(?:[a-z ]{1,20}){10}q9\\b');
  const filler = (lines) => 'plain words, and q99 too.\n'.repeat(lines);
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 200, max: 400 }), { minLength: 3, maxLength: 4 }), (gaps) => {
      const text = gaps.map(filler).join('the wanted one is q9\n');
      const found = find(text).map(({ start, end }) => text.slice(start, end));
      expect(found).toEqual(gaps.slice(1).map(() => 'the wanted one is q9'));
    }),
    { seed: 14, numRuns: 5 },
  );
});

test.each(['begin(?:[^!]{1,30}){1,30}end', 'begin(?:[^!]{1,30}){20}[^!]*end'])(
  '%s keeps the start of a long match',
  (pattern) => {
    const passage = `begin${'.'.repeat(800)}begin${'.'.repeat(40)}end`;
    const before = 'no match here!\n'.repeat(400);
    expect(search(pattern)(`${before}${passage}!`)).toEqual([
      { start: before.length, end: before.length + passage.length },
    ]);
  },
);
