import * as v from 'valibot';
import type { Thresholds } from '../detect/finding.js';
import { anyCase, fields, numberIn, type Section } from './section.js';

export type Tier = 1 | 2 | 3;

const score = v.pipe(numberIn(0, 1), v.gtValue(0, 'expected a number above 0, or everything would be a finding'));
const lines = { rebuff_block: v.optional(score), rebuff_warn: v.optional(score) };
const tier = v.optional(fields(lines));

// Other tools keep their own top-level keys in this file, so only a key that is nearly ours is a mistake.
const foreignKey = v.pipe(
  v.string(),
  v.check(
    (key) => key === 'prompt_injection' || !/^\s*(?:rebuff|pro\w*[ _]?inj)/.test(key),
    'write prompt_injection, with rebuff_block and rebuff_warn indented under it',
  ),
);
const schema = anyCase(
  v.pipe(
    v.record(foreignKey, v.unknown(), 'expected "key: value" lines'),
    v.object({
      prompt_injection: v.optional(fields({ ...lines, tiers: v.optional(fields({ 1: tier, 2: tier, 3: tier })) })),
    }),
  ),
);

export const thresholds: Section<v.InferOutput<typeof schema>, Record<Tier, Thresholds>> = {
  path: 'cost-controls/loop-thresholds',
  schema,
  empty: { 1: { warn: 1, block: 1 }, 2: { warn: 1, block: 1 }, 3: { warn: 1, block: 1 } },
  merge(base, { prompt_injection: file }, layer) {
    const forTier = (tier: Tier): Thresholds => {
      const own = file?.tiers?.[tier];
      for (const given of [file, own]) {
        if ((given?.rebuff_warn ?? 0) > (given?.rebuff_block ?? 1))
          throw new Error('rebuff_warn is above rebuff_block');
      }
      const line = (key: keyof typeof lines, current: number): number => {
        const wanted = own?.[key] ?? file?.[key] ?? current;
        return wanted <= current || layer.mayLoosen(`a higher ${key}`) ? wanted : current;
      };
      const block = line('rebuff_block', base[tier].block);
      return { block, warn: Math.min(block, line('rebuff_warn', base[tier].warn)) };
    };
    return { 1: forTier(1), 2: forTier(2), 3: forTier(3) };
  },
  stricter(reviewed, current, wait) {
    const line = (tier: Tier, key: keyof Thresholds): number => {
      if (current[tier][key] > reviewed[tier][key]) wait(`a higher rebuff_${key}`);
      return Math.min(current[tier][key], reviewed[tier][key]);
    };
    const forTier = (tier: Tier): Thresholds => ({ block: line(tier, 'block'), warn: line(tier, 'warn') });
    return { 1: forTier(1), 2: forTier(2), 3: forTier(3) };
  },
  hold({ value: floor, files }, value, ignore) {
    const limit = (tier: Tier): Thresholds => {
      const names = (key: keyof typeof lines): boolean =>
        files.some(({ prompt_injection: file }) => (file?.tiers?.[tier]?.[key] ?? file?.[key]) !== undefined);
      const block = names('rebuff_block') ? floor[tier].block : 1;
      return { block, warn: names('rebuff_warn') ? floor[tier].warn : block };
    };
    return thresholds.stricter({ 1: limit(1), 2: limit(2), 3: limit(3) }, value, ignore);
  },
};
