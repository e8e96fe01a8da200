import type { IncomingMessage } from 'node:http';
import { gunzipSync } from 'node:zlib';
import type { Query } from '../../config/confinement.js';
import { parseObject } from '../../text/json.js';
import { type HostLists, isAmong, type Target } from './hosts.js';

// The POSTs that only ask. A path proves little, so the body must also be what that client would send.

/** No query, escape or dot segment, with which a server would read another path than we do. */
const PLAIN_PATH = /^(?:\/(?!\.+(?:\/|$))[\w.~@+-]+)+$/;

const GIT_LINE = new RegExp(
  `^(?:${[
    'command=(?:ls-refs|fetch|bundle-uri)',
    '(?:agent|session-id|object-format)=[!-~]{1,100}',
    '(?:want|have|shallow) [0-9a-f]{40}(?:[0-9a-f]{24})?',
    '(?:ref-prefix|want-ref|deepen-not|filter) [^\\0- ]{1,255}',
    'deepen(?:-since)? \\d{1,20}',
    'peel|symrefs|unborn|thin-pack|no-progress|include-tag|ofs-delta|deepen-relative|sideband-all|wait-for-done|done',
  ].join('|')})\\n?$`,
);
/** In git's older protocol, the first line also lists what the client can do. */
const GIT_ABILITIES = /^(want \w+)(?: [!-~]{1,100}){1,20} ?/;

function isGitFetch(body: Buffer): boolean {
  for (let at = 0; at < body.length; ) {
    const prefix = body.toString('latin1', at, at + 4);
    const length = Number.parseInt(prefix, 16);
    if (!/^[0-9a-f]{4}$/.test(prefix) || at + length > body.length) return false;
    const line = body.toString('latin1', at + 4, at + length);
    if (length > 2 && !GIT_LINE.test(at === 0 ? line.replace(GIT_ABILITIES, '$1') : line)) return false;
    at += Math.max(length, 4);
  }
  return true;
}

/** Written anew, since a key that is given twice would hide its first value from us. */
function packageVersions(body: Buffer): Buffer | undefined {
  const packages = parseObject(body.toString());
  const isVersion = (version: unknown): boolean => typeof version === 'string' && /^v?\d[\w.+-]{0,100}$/.test(version);
  const isPackage = ([name, versions]: [string, unknown]): boolean =>
    /^(?=.{1,214}$)(?:@[\w.~-]+\/)?[\w.~-]+$/.test(name) && Array.isArray(versions) && versions.every(isVersion);
  return packages && Object.entries(packages).every(isPackage) ? Buffer.from(JSON.stringify(packages)) : undefined;
}

const BODIES: Record<Query['body'], (body: Buffer) => Buffer | undefined> = {
  'git-fetch': (body) => (isGitFetch(body) ? body : undefined),
  'package-versions': packageVersions,
};

const typeOf = ({ headers }: IncomingMessage): string => (headers['content-type'] ?? '').replace(/\s*;.*/, '');

/** The body to send on, unpacked, or nothing if it is too long or not what the row says. */
export async function bodyOf(request: IncomingMessage, { body, max_kb }: Query): Promise<Buffer | undefined> {
  const maxOutputLength = max_kb * 1024;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > maxOutputLength) return undefined;
    chunks.push(chunk);
  }
  const sent = Buffer.concat(chunks);
  try {
    return BODIES[body](request.headers['content-encoding'] ? gunzipSync(sent, { maxOutputLength }) : sent);
  } catch {
    return undefined;
  }
}

export class Queries {
  /** The addresses whose server has said that it answers such a query there. */
  private readonly offered = new Set<string>();

  constructor(
    private readonly rows: readonly Query[],
    private readonly lists: HostLists,
  ) {}

  noteAnswer({ host, port }: Target, path: string, answer: IncomingMessage): void {
    for (const { after, path: ending } of this.rows) {
      if (after && path.endsWith(after.path) && answer.statusCode === 200 && typeOf(answer) === after.type)
        this.offered.add(`${host}:${port}${path.slice(0, -after.path.length)}${ending}`);
    }
  }

  rowFor(target: Target, path: string, request: IncomingMessage): Query | undefined {
    const isOffered = ({ after }: Query): boolean =>
      after ? this.offered.has(`${target.host}:${target.port}${path}`) : isAmong(target, this.lists.registries);
    // Some forges allow a space in the name of a project.
    if (!PLAIN_PATH.test(path.replaceAll('%20', '-'))) return undefined;
    return this.rows.find((row) => path.endsWith(row.path) && typeOf(request) === row.type && isOffered(row));
  }
}
