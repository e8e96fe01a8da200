import { HOOKS, type Reply } from '../agents/adapter.js';
import { type Caller, callerOf } from '../hooks/respond.js';

// The other end is hooks/universal/resident.sh. After the greetings, a request is fields that each end in NUL:
// hook, agent, scope, folder, each NAME=VALUE of the environment, an empty field, the event.

/** Above the largest event that the client sends plus the largest environment that a system allows. */
export const MAX_REQUEST_BYTES = 4 * 1024 * 1024;

/**
 * Sent for each part of a request. Bash cannot switch off Nagle's algorithm, so its next write would wait 40 ms for an
 * acknowledgement that has no data to travel with.
 */
export const NUDGE = '.';

export interface Request {
  caller: Caller;
  cwd: string;
  environment: Map<string, string>;
  event: Buffer;
}

const FIXED_FIELDS = 4;

/** Undefined until the request is whole. */
export function readRequest(bytes: Buffer): Request | undefined {
  if (bytes.at(-1) !== 0) return undefined;
  const fields: string[] = [];
  for (let start = 0, end = 0; start < bytes.length - 1; start = end + 1) {
    end = bytes.indexOf(0, start);
    if (end === start && fields.length >= FIXED_FIELDS) {
      const [hook, agent, scope, cwd = '/', ...variables] = fields;
      if (!HOOKS.some((known) => known === hook)) return undefined;
      const environment = new Map(
        variables.map((text) => [text.slice(0, text.indexOf('=')), text.slice(text.indexOf('=') + 1)]),
      );
      return {
        caller: callerOf(hook, agent, scope, environment.get('DEVOPS_SCAN')),
        cwd,
        environment,
        event: bytes.subarray(end + 1, -1),
      };
    }
    fields.push(bytes.toString('utf8', start, end));
  }
  return undefined;
}

/** A line with the status and two sizes, then the two texts. A shell variable cannot hold NUL. */
export function writeReply({ status, stderr, stdout }: Reply): Buffer {
  const texts = [stderr, stdout].map((text) => Buffer.from(text.replaceAll('\0', '')));
  return Buffer.concat([Buffer.from(`${NUDGE} ${status} ${texts.map(({ length }) => length).join(' ')}\n`), ...texts]);
}
