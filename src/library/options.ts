import * as v from 'valibot';
import { KNOWN_KEYS } from '../config/files.js';

const text = v.nullish(v.string());
const texts = v.nullish(v.array(v.string()));
const pattern = v.union([v.string(), v.instance(RegExp)]);

/** Every function's options, so that one object can serve several. A misspelt option would silently protect less. */
const OPTIONS = v.strictObject({
  patterns: v.nullish(v.array(v.union([pattern, v.object({ id: v.string(), pattern })]))),
  disable: texts,
  thresholds: v.nullish(v.strictObject({ warn: v.optional(v.number()), block: v.optional(v.number()) })),
  onDetection: v.nullish(v.function()),
  source: text,
  sender: text,
  trustedSenders: texts,
  kind: text,
  limit: v.optional(v.number()),
  delimiters: texts,
  origin: text,
  format: text,
  // The message must not show what was given.
  key: v.nullish(v.union([v.string(), v.instance(Uint8Array)], 'expected a string or a Uint8Array')),
  cwd: text,
  session: v.nullish(v.pipe(v.string(), v.nonEmpty('expected an id'))),
  state: text,
  mode: text,
  // Their own schemas check these.
  tools: v.optional(v.unknown()),
  permissions: v.optional(v.unknown()),
});

/** Throws a TypeError that names the field at fault. */
export function parsed<Output>(schema: v.GenericSchema<unknown, Output>, value: unknown, name: string): Output {
  const result = v.safeParse(schema, value);
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path = [name, v.getDotPath(issue)].filter(Boolean).join('.');
  const isBare = issue.expected === 'never' && !issue.message.startsWith(KNOWN_KEYS);
  throw new TypeError(isBare ? `${path} is not known` : `${path}: ${issue.message}`);
}

/** Checks what the compiler cannot check for a JavaScript caller. An option that is null counts as left out. */
export function checked<Options extends object>(options: Options): Options {
  parsed(OPTIONS, options, 'options');
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== null)) as Options;
}
