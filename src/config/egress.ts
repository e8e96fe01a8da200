import * as v from 'valibot';
import { partsOfEntry } from '../effects/egress.js';
import { hostOf, isListed } from '../effects/hosts.js';
import { lacking } from './lists.js';
import { fields, listOf, name, type Report, type Section } from './section.js';

/** An entry in its plain form, `[=]HOST[:PORT][/PATH]`. Empty if it is none. */
export function entryOf(typed: string): string {
  const address = typed.replace(/^=\s*/, '').replace(/(^|:\/\/)\*?\./, '$1');
  const host = hostOf(address);
  const [, port, rest = ''] = /^(?:[^/]*\/\/)?(?:[^/]*@)?(?:::1$|\[.*\]|[^/:]*)(?::([^/]*))?(.*)$/s.exec(address) ?? [];
  const path = rest.replace(/[?#].*/s, '').replace(/\/?\*{0,2}$/, '');
  const isPort = port === undefined || (/^\d+$/.test(port) && Number(port) > 0 && Number(port) < 65_536);
  if (!host || !isPort || /[*\s]/.test(path)) return '';
  return `${typed.startsWith('=') ? '=' : ''}${host}${port ? `:${Number(port)}` : ''}${path && new URL(`http://host${path}`).pathname}`;
}

const entry = v.pipe(
  name,
  v.transform(entryOf),
  v.nonEmpty('expected a host, such as docs.example.com or wiki.example.com:8443/public'),
);
const schema = fields({ hosts: listOf(entry), remove: listOf(entry) });

function hostPart(listed: string): string {
  const { host, isExact } = partsOfEntry(listed);
  return isExact ? `=${host}` : host;
}

/**
 * A list has no exceptions. Removing a port or a path that is not itself an entry removes its host, and an entry that
 * covers a removed host stops covering its subdomains.
 */
export function withoutHosts(listed: readonly string[], remove: readonly string[]): string[] {
  const removed = remove.filter((gone) => gone === hostPart(gone) || !listed.includes(gone)).map(hostPart);
  return listed
    .filter((kept) => !remove.includes(kept) && !isListed(partsOfEntry(kept).host, removed))
    .map((kept) => (removed.some((gone) => isListed(partsOfEntry(gone).host, [hostPart(kept)])) ? `=${kept}` : kept));
}

/** What was added above the floor, less what the floor removes. Each is judged alone: a listed one must not shield others. */
export function heldHosts(
  floor: readonly string[],
  listed: readonly string[],
  remove: readonly string[],
  ignore: Report,
): string[] {
  return listed.flatMap((one) => {
    const kept = floor.includes(one) ? [one] : withoutHosts([one], remove);
    if (kept[0] !== one) ignore(kept[0] ? `the subdomains of ${one}` : `the host ${one}`);
    return kept;
  });
}

/** Whether every address of one entry is also the other's. */
function covers(wide: string, narrow: string): boolean {
  const [outer, inner] = [partsOfEntry(wide), partsOfEntry(narrow)];
  return (
    isListed(inner.host, [hostPart(wide)]) &&
    (inner.isExact || !outer.isExact) &&
    (!outer.port || outer.port === inner.port) &&
    (!outer.path || `${inner.path}/`.startsWith(`${outer.path}/`))
  );
}

export const egress: Section<v.InferOutput<typeof schema>, readonly string[]> = {
  path: 'governance/egress',
  schema,
  empty: [],
  merge(base, file, layer) {
    const added = file.hosts.filter((host) => !base.includes(host) && layer.mayLoosen(`the host ${host}`));
    return withoutHosts([...new Set([...base, ...added])], file.remove);
  },
  stricter(reviewed, current, wait) {
    const added = new Set(lacking(current, reviewed).filter((one) => !reviewed.some((wide) => covers(wide, one))));
    for (const host of added) wait(`the host ${host}`);
    const narrower = lacking(reviewed, current).filter((one) => [...added].some((wide) => covers(wide, one)));
    return [...current.filter((one) => !added.has(one)), ...narrower];
  },
  hold: ({ value: floor, files }, value, ignore) =>
    heldHosts(
      floor,
      value,
      files.flatMap(({ remove }) => remove),
      ignore,
    ),
};
