import { isAbsolute, join } from 'node:path';
import * as v from 'valibot';
import { userStateDir } from '../platform/places.js';
import { readBytes, statOf } from '../platform/read.js';
import { parseObject } from '../text/json.js';
import { Problem } from '../text/problem.js';

/** It lies with the keys, and not beside the model: whoever can write the model's folder cannot vouch for it. */
export const RECORD = 'model.json';
export const REINSTALL = 'run `devops model install` again as you did before, or `devops model remove`';
const MAX_RECORD_BYTES = 1 << 20;

function recordSchema() {
  const part = {
    folder: v.pipe(v.string(), v.check(isAbsolute)),
    /** The SHA-256 of every file in the folder. */
    files: v.record(v.string(), v.string()),
  };
  return v.object({
    v: v.literal(1),
    installed_at: v.string(),
    /** A name on the hub, or the folder that it was copied from. */
    source: v.string(),
    revision: v.nullable(v.string()),
    kind: v.picklist(['encoder', 'classifier']),
    /** Which of a classifier's outputs mean an attack. `count` is null where its config.json names none. */
    labels: v.nullable(
      v.object({
        attack: v.array(v.number()),
        names: v.array(v.string()),
        count: v.nullable(v.number()),
        independent: v.boolean(),
      }),
    ),
    max_tokens: v.number(),
    model: v.object({ ...part, onnx: v.string() }),
    runtime: v.object({ ...part, lock: v.string() }),
  });
}

export type Installed = v.InferOutput<ReturnType<typeof recordSchema>>;
export type Labels = NonNullable<Installed['labels']>;

export function recordPath(): string {
  return join(userStateDir(), RECORD);
}

/** Changes with each install. Undefined while there is no model. */
export function stampOf(path: string): string | undefined {
  const stats = statOf(path);
  return stats && `${stats.ino} ${stats.ctimeMs}`;
}

export function readRecord(path: string = recordPath()): Installed | undefined {
  const bytes = readBytes(path, MAX_RECORD_BYTES);
  if (!bytes) return undefined;
  const stored = parseObject(bytes.toString());
  if (typeof stored?.v === 'number' && stored.v > 1)
    throw new Problem(`${path} was written by a later release`, `upgrade devops-guard, or ${REINSTALL}`);
  const parsed = v.safeParse(recordSchema(), stored);
  if (!parsed.success) throw new Problem(`${path} is damaged`, REINSTALL);
  return parsed.output;
}
