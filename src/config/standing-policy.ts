import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../platform/places.js';

/** Always the shipped text: its bytes never vary, so that prompt caches hold. */
export function standingPolicy(): string {
  return readFileSync(join(packageRoot(), 'governance/standing-policy.md'), 'utf8').trimEnd();
}
