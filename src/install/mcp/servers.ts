import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { visibleLine } from '../../text/display.js';
import type { JsonObject } from '../../text/json.js';
import { tried } from '../../text/outcome.js';
import { messageOf, Problem } from '../../text/problem.js';
import { readExact, realLocation } from '../files.js';
import type { Scope } from '../installer.js';
import type { Client, Place } from './clients.js';
import { cliAmong, isWrappedByHand, obstacleTo, tableOf, wordsOf, wrapperLength } from './entry.js';
import { startFor } from './launcher.js';
import { dataAt, type Outline, outlineOf } from './outline.js';

/** Claude Code keeps its history in the same file. */
const MAX_MIB = 32;
const MAX_SERVERS = 200;

export interface Server {
  client: Client;
  scope: Scope;
  place: Place;
  name: string;
  entry: JsonObject;
  /** `stale` is wrapped by another install, or for a Node.js that is gone. `left` cannot be wrapped, for `reason`. */
  state: 'wrapped' | 'stale' | 'unwrapped' | 'left';
  reason?: string;
}

export function readSettings(file: string): string | undefined {
  try {
    return readExact(file, MAX_MIB);
  } catch (error) {
    if (error instanceof Problem) throw error;
    throw new Problem(`${visibleLine(file)} cannot be read (${visibleLine(messageOf(error))})`, 'make it readable');
  }
}

function stateOf(entry: JsonObject, client: Client, { keptBy }: Place): Pick<Server, 'state' | 'reason'> {
  const words = wordsOf(entry, client) ?? [];
  const start = startFor(client);
  const length = wrapperLength(words);
  if (length > 0) {
    const cli = cliAmong(words);
    const project = words.slice(0, length).indexOf('--project');
    // Any Node.js will do, for as long as it is there.
    const isThisInstall = words[cli] === start?.at(-1) && (cli === 0 || /^\/.*\/node(?:js)?$/.test(words[0] ?? ''));
    const paths = [...words.slice(0, cli + 1), ...(project < 0 ? [] : [words[project + 1] ?? ''])];
    return {
      state: isThisInstall && paths.every((path) => !isAbsolute(path) || existsSync(path)) ? 'wrapped' : 'stale',
    };
  }
  if (isWrappedByHand(words)) return { state: 'wrapped' };
  const reason =
    keptBy ?? obstacleTo(entry, client) ?? (start ? undefined : 'our paths have spaces, at which it splits them');
  return reason ? { state: 'left', reason } : { state: 'unwrapped' };
}

export function serversIn({ data }: Outline, client: Client, scope: Scope, place: Place): Server[] {
  const entries = Object.entries(tableOf(dataAt(data, place.at)));
  if (entries.length > MAX_SERVERS)
    throw new Problem(`${visibleLine(place.file)} has over ${MAX_SERVERS} servers`, 'remove some; nothing was changed');
  return entries.map(([name, given]) => {
    const entry = tableOf(given);
    return { client, scope, place, name, entry, ...stateOf(entry, client, place) };
  });
}

/** Each place that exists, once: in the home folder the two scopes can be one file. */
export function placesOf(clients: readonly Client[], scopes: readonly Scope[]): [Client, Scope, Place][] {
  const all = clients.flatMap((client) =>
    scopes.flatMap((scope) => client.places(scope).map((place): [Client, Scope, Place] => [client, scope, place])),
  );
  const present = all.filter(([, , { file }]) => existsSync(file));
  return [...new Map(present.map((item) => [JSON.stringify([realLocation(item[2].file), item[2].at]), item])).values()];
}

/** The servers that these clients would use in a project, and the files that could not be read. */
export function configuredServers(clients: readonly Client[], root: string): { servers: Server[]; unread: Problem[] } {
  const found = placesOf(clients, [{ kind: 'project', root }, { kind: 'user' }]).map(([client, scope, place]) =>
    tried(() => serversIn(outlineOf(readSettings(place.file) ?? '', place.file), client, scope, place)),
  );
  const faults = found.flatMap(({ fault }) => fault ?? []);
  return {
    servers: found.flatMap(({ value }) => value ?? []),
    unread: [...new Map(faults.map((fault) => [fault.message, fault])).values()],
  };
}
