import * as v from 'valibot';
import { partsOfEntry } from '../effects/egress.js';
import { isListed } from '../effects/hosts.js';
import { entryOf, heldHosts } from './egress.js';
import { inBoth, inEither, lacking } from './lists.js';
import { choice, fields, listOf, name, numberIn, type Section } from './section.js';

const LISTS = [
  'hosts',
  'registries',
  'writable',
  'read_only',
  'hidden',
  'readable',
  'secret_variables',
  'kept_variables',
] as const;
const LOOSENING: readonly string[] = ['hosts', 'registries', 'writable', 'readable', 'kept_variables'];

const query = fields({
  name,
  path: name,
  type: name,
  body: choice(['git-fetch', 'package-versions']),
  max_kb: numberIn(1, 16_384),
  after: v.optional(fields({ path: name, type: name })),
});

/** A POST that only asks, which a host that is listed for reading takes too. */
export type Query = v.InferOutput<typeof query>;

type Lists = Readonly<Record<(typeof LISTS)[number], readonly string[]>>;
export type ConfinementRules = Lists & { readonly ports: readonly number[]; readonly queries: readonly Query[] };

/** Inside Claude Code's sandbox, its proxies listen there. */
const PROXY_PORTS = [1080, 3128];

/** A sandbox sees no paths. */
const withPort = (typed: string): string => entryOf(typed).replace(/\/.*/, '');

const hosts = listOf(v.pipe(name, v.transform(withPort), v.nonEmpty('expected a host, such as db.example.com:5432')));
const paths = listOf(v.pipe(name, v.regex(/^[^*?\p{Cc}]+$/u, 'expected a path without wildcards')));
const variables = listOf(v.pipe(name, v.regex(/^[A-Za-z_]\w*$/, 'expected the name of a variable')));
const port = v.pipe(
  numberIn(1024, 65535),
  v.integer('expected a whole number'),
  v.check((each) => !PROXY_PORTS.includes(each), "the sandbox's own proxy has this port"),
);
const schema = fields({
  hosts,
  registries: hosts,
  queries: listOf(query),
  remove: hosts,
  writable: paths,
  read_only: paths,
  hidden: paths,
  readable: paths,
  secret_variables: variables,
  kept_variables: variables,
  ports: listOf(port),
});

function byList(value: (list: (typeof LISTS)[number]) => readonly string[]): Lists {
  return Object.fromEntries(LISTS.map((list) => [list, value(list)])) as Lists;
}

export const confinement: Section<v.InferOutput<typeof schema>, ConfinementRules> = {
  path: 'governance/confinement',
  schema,
  empty: { ...byList(() => []), ports: [], queries: [] },
  merge(base, file, layer) {
    const merged = byList((list) => [
      ...base[list],
      ...file[list].filter(
        (item) => !base[list].includes(item) && (!LOOSENING.includes(list) || layer.mayLoosen(`${list}: ${item}`)),
      ),
    ]);
    const isRemoved = (entry: string): boolean =>
      file.remove.includes(entry) || isListed(partsOfEntry(entry).host, file.remove);
    const added = file.ports.filter((each) => !base.ports.includes(each) && layer.mayLoosen(`ports: ${each}`));
    const ports = [...new Set([...base.ports, ...added])];
    const kept = (entries: readonly string[]): string[] => entries.filter((entry) => !isRemoved(entry));
    const queries = [...base.queries, ...file.queries.filter((row) => layer.mayLoosen(`queries: ${row.name}`))];
    // A file can always withhold a variable that an earlier one kept.
    const kept_variables = merged.kept_variables.filter((each) => !file.secret_variables.includes(each));
    return {
      ...merged,
      kept_variables,
      ports,
      hosts: kept(merged.hosts),
      registries: kept(merged.registries),
      queries,
    };
  },
  stricter(reviewed, current, wait) {
    const added = lacking(current.queries, reviewed.queries, JSON.stringify);
    for (const row of added) wait(`queries: ${row.name}`);
    return {
      ...current,
      ...byList((list) =>
        (LOOSENING.includes(list) ? inBoth : inEither)(
          reviewed[list],
          current[list],
          wait,
          (item) => `${list}: ${item}`,
        ),
      ),
      ports: inBoth(reviewed.ports, current.ports, wait, (each) => `ports: ${each}`),
      queries: current.queries.filter((row) => !added.includes(row)),
    };
  },
  hold({ value: floor, files }, value, ignore) {
    const named = (list: 'remove' | 'hidden' | 'read_only' | 'secret_variables'): string[] =>
      files.flatMap((file) => file[list]);
    const without = (list: (typeof LISTS)[number], closed: readonly string[]): string[] =>
      value[list].filter((item) => {
        const isClosed = !floor[list].includes(item) && closed.some((one) => `${item}/`.startsWith(`${one}/`));
        if (isClosed) ignore(`${list}: ${item}`);
        return !isClosed;
      });
    return {
      ...value,
      hosts: heldHosts(floor.hosts, value.hosts, named('remove'), ignore),
      registries: heldHosts(floor.registries, value.registries, named('remove'), ignore),
      readable: without('readable', named('hidden')),
      writable: without('writable', [...named('hidden'), ...named('read_only')]),
      kept_variables: without('kept_variables', named('secret_variables')),
    };
  },
};
