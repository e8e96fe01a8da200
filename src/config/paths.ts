import type * as v from 'valibot';
import type { PathRules } from '../effects/paths.js';
import { fields, listOf, name, type Section } from './section.js';

const schema = fields({ guard_settings: listOf(name) });

export const paths: Section<v.InferOutput<typeof schema>, PathRules> = {
  path: 'governance/paths',
  schema,
  empty: { guardSettings: [] },
  merge: (base, file) => ({ guardSettings: [...base.guardSettings, ...file.guard_settings] }),
};
