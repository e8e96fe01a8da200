import type { Effect } from '../effect.js';
import { hostOf } from '../hosts.js';
import type { Doing } from '../programs.js';
import { isArbitrary, UNKNOWN } from '../unknown.js';
import { isRemote } from './file-roles.js';
import type { Invocation } from './invocation.js';

const BUCKET = /^(?:s3|gs|az):/;

export function reach(kind: 'fetch' | 'send', via: string, address: string, headers: readonly string[] = []): Effect {
  return { kind, via, target: hostOf(address) ?? UNKNOWN, ...(kind === 'fetch' && { request: { address, headers } }) };
}

function hasBody(invocation: Invocation): boolean {
  const changes = invocation.valuesOf('method').some((method) => !/^(?:GET|HEAD|OPTIONS)$/i.test(method));
  return changes || invocation.valuesOf('body', 'upload').length > 0;
}

/** A bucket is no host, but it is where the data goes. */
function remoteHost(location: string): string {
  return /^\w+:\/\//.test(location) ? location.replace(/^\w+:/, 'https:') : location.slice(0, location.indexOf(':'));
}

/** The hosts that an invocation names, each fetched from or sent to. */
export function applyNetworkRoles(invocation: Invocation, doing: Doing): Effect[] {
  const { via } = invocation;
  const sends = doing === 'send' || invocation.added.includes('send') || hasBody(invocation);
  const urls = [
    ...invocation
      .valuesOf('url', 'host')
      .filter((address) => !/^(?:file:|\/|\d+$|$)/i.test(address))
      // HTTPie and its kin take `:3000/path` for a port on this machine.
      .map((address) => address.replace(/^:(\d*)(?=[/?]|$)/, (_, port) => `localhost:${port || 80}`)),
    ...invocation.valuesOf('urls').flatMap((text) => text.match(/\b(?:https?|tcp|ssh):\/\/[^\s,|]+/gi) ?? []),
    // An option that takes a file, such as kubectl's -f, often takes an address too.
    ...invocation.given.flatMap(({ role, isOption, value }) =>
      role === 'read' && isOption && /^https?:\/\//i.test(value) ? [value] : [],
    ),
  ];
  // `@file` and `name@file` stand for the file's text.
  const headers = invocation.valuesOf('header').map((value) => (/^[\w-]*=?@/.test(value) ? UNKNOWN : value));
  const isDatabase = invocation.row.stdin === 'sql';
  const remote = (role: 'source' | 'destination'): string[] =>
    invocation
      .valuesOf(role)
      .filter((value) => isRemote(value) || (role === 'destination' && isArbitrary(value.charAt(0))));
  // A bucket's client takes two operands. A word after them, such as an unlisted option's value, is no destination.
  const [first = '', ...later] = invocation.valuesOf('source');
  const destinations = [...remote('destination'), ...later.filter((one) => BUCKET.test(one) && !isRemote(first))];
  return [
    ...urls.map((address) => reach(sends && !isDatabase ? 'send' : 'fetch', via, address, headers)),
    ...remote('source').map((location) =>
      BUCKET.test(location) ? { kind: 'fetch' as const, via } : reach('fetch', via, remoteHost(location)),
    ),
    ...destinations.map((location) => reach('send', via, remoteHost(location))),
  ];
}
