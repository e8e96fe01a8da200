import * as v from 'valibot';
import { canonicalJson } from '../crypto/canonical.js';
import { digest } from '../crypto/digest.js';
import { mac, sameMac } from '../crypto/mac.js';
import type { Memory } from '../guard/machine.js';
import { type MemoryFile, MemoryFolder } from '../platform/memory-folder.js';
import { isObject, parseObject } from '../text/json.js';
import { type KeyOptions, keyOf } from './envelopes.js';

const FORMAT = 'devops-guard-state';
const VERSION = 1;
const LABEL = `devops/guard-state/v${VERSION}`;
const MAX_CHARS = 32 * 1024 * 1024;

/** What only the commands read, and the project's copies of what the user's folder holds too. */
const LEFT_OUT = {
  user: /^log-heads\/|\/excerpts[\w.]*$/,
  project: /^(?:blockers\.md$|originals\/|claims\/|approvals\.\d+\.jsonl$)|\/flag-\w+$/,
};

/**
 * What a model can add without end, and how many characters of the newest are kept. A call whose claim is gone is held
 * anew. One open finding keeps a guard flagged, and since `clear` clears them all, the open ones are the newest.
 */
const NEWEST: readonly [names: RegExp, chars: number][] = [
  [/^claims\//, 512 * 1024],
  [/\/flag-\w+$/, 128 * 1024],
];

const files = v.array(v.strictTuple([v.string(), v.string(), v.number()]));
const EXPORT = v.strictObject({
  format: v.literal(FORMAT),
  version: v.literal(VERSION),
  session: v.string(),
  cwd: v.string(),
  user: files,
  projects: v.array(v.strictTuple([v.string(), files])),
  signed: v.boolean(),
  check: v.string(),
});
type Export = v.InferOutput<typeof EXPORT>;

export interface Conversation {
  memory: Memory;
  session: string;
  cwd: string;
}

function worthKeeping(folder: MemoryFolder, leftOut: RegExp): MemoryFile[] {
  const used = new Map<RegExp, number>();
  const hasRoom = ([name, text]: MemoryFile): boolean => {
    const [kind, room = 0] = NEWEST.find(([names]) => names.test(name)) ?? [];
    if (!kind) return true;
    const before = used.get(kind) ?? 0;
    used.set(kind, before + text.length);
    return before < room;
  };
  return folder
    .all()
    .filter(([name]) => !leftOut.test(name))
    .reverse()
    .filter(hasRoom)
    .reverse();
}

/** Over the canonical form, since a database may reorder keys. */
function checkOf(body: Omit<Export, 'check'>, options: KeyOptions): string {
  const text = canonicalJson(body);
  if (text.length > MAX_CHARS) throw new RangeError(`the state is over ${MAX_CHARS} characters; end this conversation`);
  return body.signed ? mac(keyOf(options), LABEL, [text]).toString('hex') : digest(LABEL, [text]);
}

export function toExport({ memory, session, cwd }: Conversation, options: KeyOptions): Export {
  const body: Omit<Export, 'check'> = {
    format: FORMAT,
    version: VERSION,
    session,
    cwd,
    user: worthKeeping(memory.user, LEFT_OUT.user),
    projects: Array.from(memory.projects, ([root, folder]) => [root, worthKeeping(folder, LEFT_OUT.project)]),
    signed: options.key !== undefined,
  };
  return { ...body, check: checkOf(body, options) };
}

/** No message quotes the state, which holds keys. */
export function fromExport(given: unknown, options: KeyOptions): Conversation {
  const state = typeof given === 'string' ? parseObject(given.trimStart()) : given;
  if (typeof given === 'string' && !state) throw new TypeError('the state is not a whole JSON object; was it cut off?');
  if (!isObject(state) || state.format !== FORMAT) throw new TypeError("this is not a guard's exported state");
  if (typeof state.version === 'number' && state.version > VERSION)
    throw new RangeError(
      `the state has version ${state.version}, and this release reads ${VERSION}; upgrade devops-guard`,
    );
  if (!v.is(EXPORT, state)) throw new TypeError('the state is damaged: a field is missing, added or of the wrong type');
  const { check, ...body } = state;
  if (body.signed !== (options.key !== undefined))
    throw new RangeError(
      body.signed ? 'the state is signed; give its key' : 'a key is given, but the state is not signed',
    );
  if (!sameMac(checkOf(body, options), check))
    throw new RangeError(
      `the state is damaged${body.signed ? ', or signed with another key' : ''}: its check does not match`,
    );
  const projects = new Map(body.projects.map(([root, kept]) => [root, new MemoryFolder(kept)]));
  return { memory: { user: new MemoryFolder(body.user), projects }, session: body.session, cwd: body.cwd };
}
