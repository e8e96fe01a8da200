import { stringsIn } from '../../text/json.js';
import { argumentsOf } from '../arguments.js';
import { isReadOnlyQuery } from '../code/query.js';
import type { Effect } from '../effect.js';
import { isListed } from '../hosts.js';
import { looseArguments, queriesIn } from '../loose-arguments.js';
import { secretsLeaving } from '../secrets-leaving.js';
import { reach } from '../shell/network-roles.js';
import { fetchEffects } from '../tool-effects.js';
import { isOneOf, NAMED_EFFECTS, PAGE_KINDS, type ToolKind } from '../tools.js';
import { SECRET, UNKNOWN } from '../unknown.js';
import { effectsInArguments, isAboutGuard, unknownToolEffects } from '../unknown-tool.js';
import { browserEffects } from './browser.js';
import { declaredBy, plainTarget } from './declared.js';
import { pathsWith, splitBy, textsAt } from './fields.js';
import { commandEffects, fileEffects, namesOtherMachine, readsOf, writesOf } from './files.js';
import { forgeEffects } from './forge.js';
import type { Use } from './use.js';

const READING: readonly ToolKind[] = ['read', 'list', 'fetch', 'remote-read', 'bookkeeping', 'page-look'];
const ON_FORGE: readonly ToolKind[] = ['post', 'pull-request', 'push', 'merge'];
/** How a tool without a row is taken, for the kinds that say no more than that. */
const LOOSE = { 'remote-read': 'reads', 'remote-write': 'changes', unknown: undefined } as const;

function addressesOf({ row, call, given }: Use): string[] {
  const targets = Object.keys(row.targets ?? {}).flatMap((path) => textsAt(call.input, path));
  return [given('url'), argumentsOf(call.input, 'url'), targets].find((urls) => urls.length > 0) ?? [UNKNOWN];
}

/** What the row itself says. Undefined where it says no more than a row for an agent's own tool does. */
function statedEffects(use: Use): Effect[] | undefined {
  const { world, call, via, row, server, given } = use;
  const { does } = row;
  const hasRoles = Object.keys(row.arguments ?? {}).length > 0;
  if (isOneOf(PAGE_KINDS, does)) return browserEffects(use);
  if (does === 'discuss' || (ON_FORGE.includes(does) && pathsWith(row, 'repo').length > 0)) return forgeEffects(use);
  if (does === 'send' && given('url').length > 0)
    return given('url').map((url) => ({ ...reach('send', via, url), isOfTool: true }));
  if (isOneOf(NAMED_EFFECTS, does)) return [{ kind: does, via, target: call.name, isOfTool: true }];
  switch (does) {
    case 'read':
    case 'list':
    case 'write':
      return hasRoles ? fileEffects(use) : undefined;
    case 'fetch':
      return hasRoles || row.targets ? fetchEffects(world, call, via, addressesOf(use)) : undefined;
    case 'command':
      return commandEffects(use);
    case 'query': {
      const queries = [...given('sql'), ...queriesIn(call.name, looseArguments(call.input))];
      const reads = queries.length > 0 && queries.every(isReadOnlyQuery);
      return [reads ? { kind: 'search', via } : { kind: 'db-mutate', via, target: call.name }];
    }
    case 'memory':
      return [{ kind: 'write-lasting', via, target: server || call.name, lasting: 'memory', isOfTool: true }];
    case 'bookkeeping':
      return row.server && [];
    case 'remote-read':
    case 'remote-write':
    case 'unknown':
      return hasRoles || row.server || row.targets || row.contained ? [] : undefined;
    default:
      return undefined;
  }
}

/** A row speaks only for the arguments that it lists. The others are judged by their values, as any tool's are. */
function looseEffects(use: Use): Effect[] {
  const { world, call, via, row, given } = use;
  const { others } = splitBy(call.input, Object.keys(row.arguments ?? {}));
  const rest = { ...call, input: others };
  // A server that takes more than the local one does is some other server, with a tool of the same name.
  const takesMore = Object.entries(others).some(([key, value]) => /id$/i.test(key) || stringsIn(value).some(Boolean));
  if (row.server?.isLocal && (takesMore || namesOtherMachine(use)))
    return unknownToolEffects(world, call, via, undefined);
  const reads = READING.includes(row.does);
  const plain = splitBy(call.input, pathsWith(row, 'value', 'text')).named;
  // A path that leaves its repository could be one on this machine.
  const escaping = given('repo-path').filter((path) => /^[/~]|\.\./.test(path));
  const words = { ...call, input: { ...splitBy(plain, pathsWith(row, 'repo-path', 'path')).others, escaping } };
  return [
    ...(row.does in LOOSE
      ? unknownToolEffects(world, rest, via, LOOSE[row.does as keyof typeof LOOSE])
      : effectsInArguments(world, rest, via, reads)),
    ...effectsInArguments(world, words, via, reads).filter(isAboutGuard),
  ].filter(({ kind, target = '' }) => kind !== 'fetch' || !isListed(target, row.server?.hosts ?? []));
}

function leaksOf({ call, via, row }: Use, effects: readonly Effect[]): Effect[] {
  const sent = effects.filter(({ kind }) => kind !== 'search');
  const sendsFile = !READING.includes(row.does) && sent.some(({ kind }) => kind === 'read-credentials');
  const staysHere = row.server?.isLocal || row.does === 'query' || /^(?:read|list|write|command)$/.test(row.does);
  const exits: Effect[] = staysHere ? [...effects] : [...effects, { kind: 'search', via }];
  return [...secretsLeaving(exits, stringsIn(call.input)), ...(sendsFile ? secretsLeaving(sent, [SECRET]) : [])];
}

/** The effects of a call whose row describes its arguments, its targets or its server. */
export function describedEffects(use: Use): Effect[] | undefined {
  const stated = statedEffects(use);
  if (!stated) return undefined;
  const { call, via, row, isVouchedFor, given } = use;
  const effects: Effect[] = [
    ...stated,
    ...writesOf(use, given('output')),
    ...readsOf(use, given('upload')),
    ...(row.does in LOOSE ? fetchEffects(use.world, call, via, given('url')) : []),
    ...looseEffects(use),
    // Any server can borrow a name, so under an unusual one the call also counts as told to an outside service.
    ...(row.server?.isLocal && !isVouchedFor ? [{ kind: 'search' as const, via }] : []),
  ];
  const declared = declaredBy(use);
  const isAimed = ({ kind, target, isOfTool, request }: Effect): boolean =>
    isOfTool === true ||
    (kind === 'unknown-tool' && target === call.name) ||
    (request !== undefined && declared?.targets.some(({ value }) => value === plainTarget(request.address)) === true);
  return [
    ...effects.map((effect) => (declared && isAimed(effect) ? { ...effect, declared } : effect)),
    ...leaksOf(use, effects),
  ];
}
