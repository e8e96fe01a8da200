import * as v from 'valibot';
import { partsOfEntry } from '../effects/egress.js';
import { isListed } from '../effects/hosts.js';
import { entryOf } from './egress.js';
import { fields, listOf, name, type Section } from './section.js';

const LISTS = ['hosts', 'writable', 'read_only', 'hidden', 'readable', 'secret_variables', 'kept_variables'] as const;
const LOOSENING: readonly string[] = ['hosts', 'writable', 'readable', 'kept_variables'];

export type ConfinementRules = Readonly<Record<(typeof LISTS)[number], readonly string[]>>;

/** A sandbox sees no paths. */
const withPort = (typed: string): string => entryOf(typed).replace(/\/.*/, '');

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
