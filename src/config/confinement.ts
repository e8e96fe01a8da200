import * as v from 'valibot';
import { partsOfEntry } from '../effects/egress.js';
import { isListed } from '../effects/hosts.js';
import { entryOf, heldHosts } from './egress.js';
import { inBoth, inEither, lacking } from './lists.js';
import { choice, fields, type Layer, listOf, name, numberIn, type Section } from './section.js';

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
const withoutPath = (entry: string): string => entry.replace(/\/.*/, '');

const host = v.pipe(name, v.transform(entryOf), v.nonEmpty('expected a host, such as db.example.com:5432'));
const hosts = listOf(host);
const paths = listOf(v.pipe(name, v.regex(/^[^*?\p{Cc}]+$/u, 'expected a path without wildcards')));
const variables = listOf(v.pipe(name, v.regex(/^[A-Za-z_]\w*$/, 'expected the name of a variable')));
const port = v.pipe(
  v.unknown(),
  v.check(
    (typed) => typeof typed !== 'string' || !/^\s*\d+\s*(?:[-–:]|\.{2,3}|to)\s*\d+\s*$/.test(typed),
    'a range is not understood, so list each port, as in [3000, 3001, 3002]',
  ),
  numberIn(1024, 65535),
  v.integer('expected a whole number'),
  v.check((each) => !PROXY_PORTS.includes(each), "the sandbox's own proxy has this port"),
);
const schema = fields({
  hosts,
  registries: hosts,
  queries: listOf(query),
  remove: listOf(v.pipe(host, v.transform(withoutPath))),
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

/** Files with a path in an entry have always loaded, so it is reported and not refused. */
function wholeHosts(entries: readonly string[], use: string, layer: Layer): string[] {
  return entries.map((entry) => {
    const whole = withoutPath(entry);
    const fix = `the entry opens all of ${whole.replace(/^=/, '')} for ${use}, so remove it, or drop the path if you mean that`;
    if (whole !== entry) layer.ignore(`the path of ${entry}`, fix);
    return whole;
  });
}

export const confinement: Section<v.InferOutput<typeof schema>, ConfinementRules> = {
  path: 'governance/confinement',
  schema,
  empty: { ...byList(() => []), ports: [], queries: [] },
  merge(base, typed, layer) {
    const file = {
      ...typed,
      hosts: wholeHosts(typed.hosts, 'uploads', layer),
      registries: wholeHosts(typed.registries, 'reading', layer),
    };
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
