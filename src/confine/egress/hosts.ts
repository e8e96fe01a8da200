import { partsOfEntry } from '../../effects/egress.js';
import { isListed } from '../../effects/hosts.js';
import { opensResident } from '../sandbox.js';

/** Entries as in the egress list, some with a port. */
export interface HostLists {
  /** Take anything. */
  open: readonly string[];
  /** Take reads, on the web's two ports unless the entry has its own. */
  read: readonly string[];
  /** Those of `read` that are package registries. */
  registries: readonly string[];
  /** Take nothing, whatever the other lists say. `*.host` is its subdomains. */
  denied: readonly string[];
}

/** The host as `URL` spells it, so an IPv6 address has brackets. */
export interface Target {
  host: string;
  port: number;
}

export interface Refused {
  target?: Target;
  method?: string;
  /** In our own words: never text from the request. */
  reason: string;
  /** The host to put under `hosts`, if that would help. */
  entry?: string;
  /** Listing `entry` for reading may be enough. */
  mayBeRead?: boolean;
}

const WEB_PORTS = [80, 443];
const MAX_HOST_CHARS = 255;
const MAX_SHOWN_CHARS = 100;

/** `authority` is HOST[:PORT] as a client wrote it. Every spelling of one host gives the same target. */
export function targetOf(authority: string, defaultPort: number): Target | undefined {
  const [, name, port = defaultPort] = /^([\w.-]+|\[[\da-f:.]+\])(?::(\d{1,5}))?$/i.exec(authority) ?? [];
  const host = name && URL.parse(`http://${name}`)?.hostname.replace(/\.$/, '');
  const isSound = host && host.length <= MAX_HOST_CHARS && Number(port) > 0 && Number(port) < 65_536;
  return isSound ? { host, port: Number(port) } : undefined;
}

export function isAmong({ host, port }: Target, entries: readonly string[], ports?: readonly number[]): boolean {
  return entries.map(partsOfEntry).some((entry) => {
    if (!isListed(host, [entry.isExact ? `=${entry.host}` : entry.host])) return false;
    return entry.port ? Number(entry.port) === port : !opensResident(host) && (ports?.includes(port) ?? true);
  });
}

export function entryFor({ host, port }: Target): string {
  return WEB_PORTS.includes(port) && !opensResident(host) ? `=${host}` : `=${host}:${port}`;
}

function isDenied({ host, port }: Target, patterns: readonly string[]): boolean {
  return patterns
    .map((pattern) => partsOfEntry(pattern.toLowerCase()))
    .filter((entry) => !entry.port || Number(entry.port) === port)
    .some((entry) => (entry.host.startsWith('*') ? host.endsWith(entry.host.slice(1)) : host === entry.host));
}

export function accessTo(target: Target | undefined, lists: HostLists): 'open' | 'read' | Refused {
  if (!target) return { reason: 'its address is malformed' };
  if (isDenied(target, lists.denied)) return { target, reason: "the agent's own settings have it in deniedDomains" };
  if (isAmong(target, lists.open)) return 'open';
  if (isAmong(target, lists.read, WEB_PORTS)) return 'read';
  const reason = `the ${isAmong({ ...target, port: 443 }, lists.read) ? 'port' : 'host'} is not listed`;
  return { target, reason, entry: entryFor(target), mayBeRead: WEB_PORTS.includes(target.port) };
}

/** The lines of confinement.yml that would allow it, the narrowest first. */
export function linesFor({ entry, mayBeRead }: Refused): string[] {
  return entry ? [...(mayBeRead ? ['registries'] : []), 'hosts'].map((list) => `${list}: ["${entry}"]`) : [];
}

/** For the model and the person alike. */
export function explain(refused: Refused, file: string): string {
  const { target, method, reason, mayBeRead } = refused;
  // A command chooses the name, and these words reach the model unsealed.
  if (target && target.host.length > MAX_SHOWN_CHARS) return `devops refused a host with a long name: ${reason}.`;
  const what = `${method ?? 'a connection'}${target ? ` to ${target.host}:${target.port}` : ''}`;
  const [line, wider] = linesFor(refused);
  const aim = mayBeRead ? 'To allow reading only' : 'To allow it, uploads included';
  const fix = line ? ` ${aim}, the user can add \`${line}\` to ${file} and start the agent again.` : '';
  return `devops refused ${what}: ${reason}.${fix}${wider ? ` \`${wider}\` would allow uploads too.` : ''}`;
}
