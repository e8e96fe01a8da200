import { type Schema, Validator } from '@cfworker/json-schema';
import { within } from '../platform/time-limit.js';
import { isObject } from '../text/json.js';
import { type Edits, edited, type Json, type Node, sourceOf } from './json-tree.js';
import type { Piece } from './pieces.js';

/** An envelope costs the model some 80 tokens, which a table of hundreds of rows cannot bear for each. */
const MAX_SEALED = 16;
/** A schema's patterns are the server's, and may never finish. */
const CHECK_MS = 1000;
/** Chinese and Japanese put no spaces between words. */
const UNSPACED_SENTENCE = /[。！？，]/;

/** Undefined if the schema cannot be used. */
function fits(text: string, schema: unknown): boolean | undefined {
  if (!isObject(schema)) return true;
  const draft = /draft-0[4-7]/.test(String(schema.$schema)) ? '7' : '2020-12';
  try {
    const check = (): boolean =>
      new Validator(structuredClone(schema) as Schema, draft).validate(JSON.parse(text)).valid;
    return within<boolean | undefined>(CHECK_MS, check, () => undefined);
  } catch {
    return undefined;
  }
}

/** Ids, paths and names keep their bytes, since a script or a later call passes them on. */
export function proseIn(pieces: readonly Piece[], blockTexts: ReadonlySet<string>): Piece[] {
  const isKey = (node: Node): boolean => node.parent?.type === 'property' && node.parent.children?.[0] === node;
  const isProse = (text: string): boolean =>
    blockTexts.has(text) || UNSPACED_SENTENCE.test(text) || text.split(/\s+/, 4).filter(Boolean).length >= 3;
  return pieces
    .filter(({ node, text, isEncoded }) => !isKey(node) && !isEncoded && isProse(text))
    .sort((a, b) => b.text.length - a.text.length)
    .slice(0, MAX_SEALED);
}

/**
 * Adds to `edits` each of the envelopes that the schema has room for. False if the content no longer fits it even
 * without them: a client would then throw, and the model learn nothing.
 */
export function sealWithin(json: Json, structured: Node, schema: unknown, edits: Edits, envelopes: Edits): boolean {
  const fitsWith = (more: Iterable<[Node, string | undefined]>): boolean | undefined =>
    fits(edited(json, new Map([...edits, ...more]), structured), schema);
  const all = envelopes.size > 0 && fitsWith(envelopes);
  for (const [node, envelope] of all === undefined ? [] : envelopes) {
    const fitsToo = all || fitsWith([[node, envelope]]);
    if (fitsToo === undefined) break;
    if (fitsToo) edits.set(node, envelope);
  }
  const original = sourceOf(json, structured);
  const isChanged = [...edits.keys()].some(
    ({ offset }) => offset >= structured.offset && offset < structured.offset + structured.length,
  );
  return all || !isChanged || fitsWith([]) === true || fits(original, schema) === false;
}
