import type { KeyObject } from 'node:crypto';
import * as v from 'valibot';
import { canonicalJson } from '../crypto/canonical.js';
import { sha256Hex } from '../crypto/digest.js';
import { isSignatureOf, signText } from '../crypto/ed25519.js';
import type { Halt } from '../policy/facts.js';
import { CLAIM_ID, type Claim } from '../state/claims.js';
import type { SignedCommand } from '../state/commands.js';
import { isObject, type JsonObject, MAX_DEPTH } from '../text/json.js';

// Values are checked and then used as they came: a parsed copy would lack keys such as `constructor`.

export const MAX_COMMAND_BYTES = 64 * 1024;
export const MAX_REPORT_BYTES = 4 * 1024 * 1024;
export const MAX_BODY_DEPTH = MAX_DEPTH + 10;
export const MAX_TEXT_CHARS = 4000;
export const MAX_LIFE_MINUTES = 7 * 24 * 60;
export const COMMANDS_PER_POLL = 50;
export const NAME = /^[A-Za-z0-9][\w.@+-]{0,63}$/;
export const TOKEN = /^[\w.~+/-]{32,512}=*$/;

const name = v.pipe(v.string(), v.regex(NAME));
const object = v.custom<JsonObject>(isObject);
const time = v.pipe(
  v.string(),
  v.regex(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:\d\d)$/),
  v.check((text) => !Number.isNaN(Date.parse(text))),
);
/** Half a surrogate pair has no UTF-8 form, so Python could not sign it. */
const words = v.pipe(
  v.string(),
  v.maxLength(MAX_TEXT_CHARS),
  v.check((text) => text.trim() !== '' && text.isWellFormed()),
);

export const COMMAND: v.GenericSchema<SignedCommand> = v.strictObject({
  id: name,
  persona_id: name,
  kind: name,
  payload: object,
  issued_by: v.pipe(v.string(), v.maxLength(64)),
  created_at: time,
  nonce: v.pipe(v.string(), v.regex(/^[\w+/=-]{16,128}$/)),
  expires_at: time,
  signature: v.pipe(v.string(), v.maxLength(128)),
});

/** Strict, since a misspelt `session` would reach every session. No field is a number, so none is a float. */
export const ORDER = v.variant('kind', [
  v.object({
    kind: v.picklist(['stop', 'pause', 'resume', 'refresh']),
    payload: v.strictObject({ session: v.optional(words) }),
  }),
  v.object({ kind: v.literal('message'), payload: v.strictObject({ session: v.optional(words), text: words }) }),
  v.object({
    kind: v.literal('approve'),
    payload: v.strictObject({
      session: words,
      claim_id: v.pipe(v.string(), v.regex(CLAIM_ID)),
      call_digest: v.pipe(v.string(), v.regex(/^[0-9a-f]{64}$/)),
      rationale: words,
      for_session: v.optional(v.boolean()),
    }),
  }),
]);
export type Ordered = v.InferInput<typeof ORDER>;

/** Names the first field that does not fit, and never quotes a value. */
export function misfit(schema: v.GenericSchema, value: unknown): string | undefined {
  const [issue] = v.safeParse(schema, value, { abortEarly: true }).issues ?? [];
  return issue && `${v.getDotPath(issue)?.slice(0, 80) ?? 'the whole'} is missing, unknown or not valid`;
}

export interface Outcome {
  status: 'applied' | 'rejected';
  /** For a rejection, one word. */
  reason?: string;
  detail: string;
}

export interface Ack extends Outcome {
  command_digest: string;
}

export const ACK: v.GenericSchema<Ack> = v.object({
  status: v.picklist(['applied', 'rejected']),
  reason: v.optional(v.string()),
  detail: v.string(),
  command_digest: v.string(),
});

export function digestOfCommand(command: unknown): string {
  return sha256Hex(canonicalJson(command));
}

export interface ReportedSession {
  id: string;
  agent: string;
  project: string;
  level: string;
  halt?: Halt;
}

/** What a workstation tells its owners. */
export interface Report {
  ts: string;
  /** The order for all sessions, new ones included. */
  halt?: Halt;
  sessions: ReportedSession[];
  claims: Claim[];
  /** Why something is missing from it. */
  problems: string[];
}

const strings = (...names: string[]): v.ObjectEntries => Object.fromEntries(names.map((key) => [key, v.string()]));
const halt = v.optional(v.picklist(['stop', 'pause']));

export const REPORT: v.GenericSchema = v.object({
  ts: time,
  halt,
  sessions: v.array(v.object({ ...strings('id', 'agent', 'project', 'level'), halt })),
  claims: v.array(
    v.object({
      ...strings('id', 'digest', 'session', 'tool', 'cwd', 'input_mac', 'summary', 'first_seen', 'last_seen', 'rule'),
      input: object,
      level: v.picklist(['clean', 'tainted', 'flagged']),
      count: v.number(),
      effects: v.array(object),
      scopes: v.array(v.string()),
      blame: v.optional(v.object(strings('tool', 'origin'))),
    }),
  ),
  problems: v.array(v.string()),
});

type Statement = 'ack' | 'report';

function signedText(what: Statement, fields: object): string {
  return `devops/${what}/v1\n${canonicalJson(fields)}`;
}

/** A workstation signs what it says, or a relay could claim that a stop had arrived. */
export function signAsWorkstation(key: KeyObject, what: Statement, persona: string, said: Ack | Report): JsonObject {
  const fields = { v: 1, ...said, persona_id: persona };
  return { ...fields, signature: signText(key, signedText(what, fields)) };
}

export function isSaidBy(publicKey: string, what: Statement, persona: string, statement: JsonObject): boolean {
  const { signature, ...fields } = statement;
  return fields.persona_id === persona && isSignatureOf(publicKey, signedText(what, fields), signature);
}
