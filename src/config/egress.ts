import * as v from 'valibot';
import { hostOf, isListed } from '../effects/hosts.js';
import { fields, listOf, name, type Section } from './section.js';

export function entryOf(typed: string): string {
  const host = hostOf(typed.replace(/^=\s*/, '').replace(/(^|:\/\/)\*?\./, '$1'));
  return host ? `${typed.startsWith('=') ? '=' : ''}${host}` : '';
}

const entry = v.pipe(name, v.transform(entryOf), v.nonEmpty('expected a host, such as docs.example.com'));
const schema = fields({ hosts: listOf(entry), remove: listOf(entry) });
const bare = (listed: string): string => listed.replace(/^=/, '');

export const egress: Section<v.InferOutput<typeof schema>, readonly string[]> = {
  path: 'governance/egress',
  schema,
  empty: [],
  merge(base, file, layer) {
    const added = file.hosts.filter((host) => !base.includes(host) && layer.mayLoosen(`the host ${host}`));
    const all = [...new Set([...base, ...added])].filter((listed) => !isListed(bare(listed), file.remove));
    // A list has no exceptions, so an entry that covers a removed host stops covering its subdomains.
    return all.map((listed) => (file.remove.some((host) => isListed(bare(host), [listed])) ? `=${listed}` : listed));
  },
};
