import { sha256Hex } from '../crypto/digest.js';
import { effectsOf } from '../effects/call.js';
import type { Command, Effect, ToolCall } from '../effects/effect.js';
import { kindOfTool } from '../effects/tools.js';
import type { Files, World } from '../effects/world.js';
import { type ClaimedCall, callNamer, readClaim } from '../state/claims.js';
import { storedMoves } from '../state/moves.js';
import { storedPages } from '../state/pages.js';
import { tried } from '../text/outcome.js';
import type { SessionContext } from './context.js';

export interface Analysed {
  effects: Effect[];
  commands: Command[];
  /** Where the call would move work to. */
  moves: string[];
  /** The text of each file that the effects were worked out from, by path: scripts, manifests, tests. */
  scripts: ReadonlyMap<string, string>;
}

/** What these say shows in the effects, and they change for many other reasons. */
const GITS_OWN = /\/\.git(?:$|config$|\/(?!hooks\/))|\/git\/config$/;

/** If the record is full or cannot be read, that may be anywhere. */
function placesMovedTo({ world, session }: SessionContext): string[] {
  const places = tried(() => storedMoves(session)).value ?? ['/'];
  return [...new Set(places)].filter((place) => world.files.kind(place) !== 'missing');
}

export function analyse(context: SessionContext, call: ToolCall): Analysed {
  const { world } = context;
  const scripts = new Map<string, string>();
  const unread = new Set<string>();
  const read: Files['read'] = (path) => {
    const text = world.files.read(path);
    if (text === undefined) unread.add(path);
    else if (!GITS_OWN.test(path)) scripts.set(path, text);
    return text;
  };
  const files: Files = Object.assign(Object.create(world.files), { read });
  const commands: Command[] = [];
  const moves: string[] = [];
  let earlier: string[] | undefined;
  const movedEarlier = (): string[] => (earlier ??= placesMovedTo(context));
  const pagesOf: World['pagesOf'] = (server) => tried(() => storedPages(context.session, server)).value ?? new Map();
  const effects = effectsOf({ ...world, files, commands, moves, movedEarlier, pagesOf }, call);
  // What the session wrote and we cannot read, for its size or its mode, could make a program do anything.
  const { via } = effects.find(({ kind }) => kind === 'exec') ?? {};
  const isHidden = (path: string): boolean =>
    world.files.changedAt(path) >= world.since && world.files.hidesText?.(path) === true;
  for (const file of via === undefined ? [] : [...unread].filter(isHidden)) {
    effects.push({ kind: 'unresolved', via: via ?? '', file, basis: 'unread-file' });
    scripts.set(file, `unread, as of ${world.files.changedAt(file)}`);
  }
  return { effects, commands, moves, scripts };
}

/** A yes is for these effects and these bytes: it must not follow a link, a branch or a script that changes later. */
export function identify(context: SessionContext, call: ToolCall, { effects, scripts }: Analysed): ClaimedCall {
  const { store, session, config, world } = context;
  const name = callNamer(store, session.id, call, kindOfTool(config.tools, call.name) === 'shell');
  const acts = effects.filter(({ kind }) => kind !== 'read');

  // A claim of format 1 binds the targets alone. It stands for as long as no script has changed since.
  const older = name([...new Set(acts.flatMap(({ target }) => target ?? []))].sort());
  const claim = readClaim(store, older.id);
  if (claim && [...scripts.keys()].every((path) => world.files.changedAt(path) <= Date.parse(claim.last_seen)))
    return older;

  const bound = [
    ...acts.map(({ kind, target, pushes, branch, repository }) =>
      JSON.stringify([kind, target, pushes, branch, repository]),
    ),
    ...Array.from(scripts, ([path, text]) => JSON.stringify([path, sha256Hex(text)])),
  ];
  return name(['devops/binding/v2', ...new Set(bound.sort())]);
}
