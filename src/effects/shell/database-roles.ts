import { isReadOnlyQuery } from '../code/query.js';
import type { Effect } from '../effect.js';
import { hostOf } from '../hosts.js';
import { isScratch } from '../paths.js';
import { isArbitrary, UNKNOWN } from '../unknown.js';
import { contentOf, readFile } from './files.js';
import type { Invocation } from './invocation.js';

export function databaseEffects(invocation: Invocation): Effect[] {
  const { shell, via, input, row } = invocation;
  const fromFiles = invocation.valuesOf('sql-file').map((path) => {
    readFile(shell, path, via);
    return path === '-' ? (input?.text ?? '') : (contentOf(shell, shell.locate(path)[0]?.real ?? '') ?? UNKNOWN);
  });
  const queries = [...invocation.valuesOf('sql'), ...fromFiles];
  if (queries.length === 0 && row.stdin === 'sql' && input) queries.push(input.text);
  const names = invocation.valuesOf('database');
  if (invocation.switches.has('embedded'))
    for (const name of names.filter((file) => !file.includes(':'))) readFile(shell, name, via);
  const hosts = names.flatMap((name) =>
    name.includes('://') ? (hostOf(name.replace(/^[\w+]+:/, 'http:')) ?? UNKNOWN) : [],
  );
  const reaches = hosts.map((target): Effect => ({ kind: 'fetch', via, target }));
  if (queries.every(isReadOnlyQuery) && !queries.some((query) => isArbitrary(query.trim().charAt(0)))) return reaches;
  const isThrowaway = (name: string): boolean =>
    name === ':memory:' ||
    (name.includes('/') &&
      !name.includes('://') &&
      shell.locate(name).every(({ real }) => isScratch(shell.world, real)));
  const target =
    [...hosts, ...invocation.valuesOf('host'), ...names.filter((name) => !name.includes('://'))].join('/') || via;
  // Given no file, an embedded database lives in memory, unless a statement brings one in.
  const isInMemory =
    invocation.switches.has('embedded') &&
    !queries.some((query) => isArbitrary(query) || /\b(?:attach|copy|export|into\s+['"])|^\s*\.|:\/\//im.test(query));
  const isLocalScratch =
    (names.length > 0 || isInMemory) &&
    names.every(isThrowaway) &&
    queries.every((query) => !/^\s*\.(?:shell|system)/m.test(query));
  return [...reaches, isLocalScratch ? { kind: 'write', via } : { kind: 'db-mutate', via, target }];
}
