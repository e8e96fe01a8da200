import * as v from 'valibot';
import { isListed } from '../effects/hosts.js';
import { entryOf } from './egress.js';
import { fields, listOf, name, type Section } from './section.js';

const LISTS = ['hosts', 'writable', 'read_only', 'hidden', 'readable', 'secret_variables', 'kept_variables'] as const;
const LOOSENING: readonly string[] = ['hosts', 'writable', 'readable', 'kept_variables'];

export type ConfinementRules = Readonly<Record<(typeof LISTS)[number], readonly string[]>>;

/** An entry of `hosts` or of the egress list, taken apart. */
export function partsOfEntry(entry: string): { host: string; port?: string; isExact: boolean } {
  const [, mark, host = '', port] = /^(=?)(.*?)(?::(\d+))?$/.exec(entry) ?? [];
  return { host, port, isExact: mark === '=' };
}

function withPort(typed: string): string {
  const host = entryOf(typed);
  const port = /^(?:[^/]*\/\/)?(?:\[.*\]|[^/:]*):([^/]*)/.exec(typed)?.[1];
  if (!host || port === undefined) return host;
  return /^\d+$/.test(port) && Number(port) > 0 && Number(port) < 65_536 ? `${host}:${Number(port)}` : '';
}

const hosts = listOf(v.pipe(name, v.transform(withPort), v.nonEmpty('expected a host, such as db.example.com:5432')));
const paths = listOf(v.pipe(name, v.regex(/^[^*?\p{Cc}]+$/u, 'expected a path without wildcards')));
const variables = listOf(v.pipe(name, v.regex(/^[A-Za-z_]\w*$/, 'expected the name of a variable')));
const schema = fields({
  hosts,
  remove: hosts,
  writable: paths,
  read_only: paths,
  hidden: paths,
  readable: paths,
  secret_variables: variables,
  kept_variables: variables,
});

function byList(value: (list: (typeof LISTS)[number]) => readonly string[]): ConfinementRules {
  return Object.fromEntries(LISTS.map((list) => [list, value(list)])) as ConfinementRules;
}

export const confinement: Section<v.InferOutput<typeof schema>, ConfinementRules> = {
  path: 'governance/confinement',
  schema,
  empty: byList(() => []),
  merge(base, file, layer) {
    const merged = byList((list) => [
      ...base[list],
      ...file[list].filter(
        (item) => !base[list].includes(item) && (!LOOSENING.includes(list) || layer.mayLoosen(`${list}: ${item}`)),
      ),
    ]);
    const isRemoved = (entry: string): boolean =>
      file.remove.includes(entry) || isListed(partsOfEntry(entry).host, file.remove);
    return { ...merged, hosts: merged.hosts.filter((entry) => !isRemoved(entry)) };
  },
};
