import { readFileSync } from 'node:fs';
import * as v from 'valibot';
import { parse } from 'yaml';
import { patterns } from '../../src/config/patterns.js';

export const thresholds = { warn: 0.6, block: 0.85 };

export function layered(base, yaml, kind = 'user', mayLoosen = true) {
  const layer = { kind, mayLoosen: () => mayLoosen, isOwn: () => kind !== 'repository' };
  return patterns.merge(base, v.parse(patterns.schema, parse(yaml)), layer);
}

export const rules = layered([], readFileSync('governance/patterns.yml', 'utf8'), 'package');
