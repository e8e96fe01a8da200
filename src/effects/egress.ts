import { isListed } from './hosts.js';

const DEFAULT_PORTS: Record<string, string> = { 'http:': '80', 'https:': '443' };

/** An entry of a list of hosts, taken apart: `[=]HOST[:PORT][/PATH]`. */
export function partsOfEntry(entry: string): { host: string; port?: string; path?: string; isExact: boolean } {
  const [, mark, host = '', port, path] = /^(=?)([^/]*?)(?::(\d+))?(\/.*)?$/.exec(entry) ?? [];
  return { host, port, path, isExact: mark === '=' };
}

function fits(entry: string, host: string, address: string): boolean {
  const { port, path, isExact, host: listed } = partsOfEntry(entry);
  if (!isListed(host, [isExact ? `=${listed}` : listed])) return false;
  // Unknown text could be `../`, and servers disagree on these spellings of it.
  if (path && /[\p{Cc}\\;]|%(?:2[ef5]|5c)/iu.test(address.replace(/[?#].*/s, ''))) return false;
  const url = URL.parse(address.includes('://') ? address : `http://${address}`);
  if (!url || (port && (url.port || DEFAULT_PORTS[url.protocol]) !== port)) return false;
  return !path || `${url.pathname.replace(/\.git(?=\/|$)/, '')}/`.startsWith(`${path}/`) || url.pathname === path;
}

/** An entry with a port or a path covers only the addresses that have it. */
export function isOnEgressList(host: string, address: string | undefined, list: readonly string[]): boolean {
  return (
    isListed(host, list) ||
    (address !== undefined && list.some((entry) => /:\d|\//.test(entry) && fits(entry, host, address)))
  );
}
