import { isIP } from 'node:net';
import { partsOfEntry } from '../effects/egress.js';
import { isLoopback } from '../effects/hosts.js';
import type { Context } from '../guard/context.js';
import type { Fault, Installer } from '../install/installer.js';
import type { JsonObject } from '../text/json.js';
import type { Confinement } from './compile.js';

/** One start of an agent, as the person asked for it. */
export interface Start {
  id: string;
  context: Context;
  cwd: string;
  args: readonly string[];
}

/** Our proxy, once it listens. */
export interface Filter {
  httpPort: number;
  socksPort: number;
  /** The authorities that commands must trust, and the variables that name this file. */
  bundle: string;
  variables: Record<string, string>;
  close(): Promise<void>;
}

export interface Launch {
  /** In the agent's own terms. */
  settings: JsonObject;
  /** `file` holds the settings as JSON, where no confined command can touch them. */
  args(file: string): string[];
  /** Entries of the host list that this sandbox cannot be given. */
  leftOut: string[];
  /** For a sandbox that can be given our proxy: the hosts that its own settings refuse, and its settings with the proxy. */
  filtered?: { denied: string[]; settings(filter: Filter): JsonObject };
  /** For one that cannot: what holds instead. */
  unfiltered?: string;
}

/** How to put our policy into one agent's own sandbox. */
export interface Sandbox {
  installer: Installer;
  /** The release that we test. An older one may ignore a setting without a word. */
  oldestVersion: string;
  /** Set in a command that runs inside. */
  marker: string;
  /** Both agents' settings, to keep unchanged in the project's root and in the folder where it starts. */
  settingsFiles: readonly string[];
  /** Missing paths that it fills with empty files or folders while a command runs. */
  placeholders: readonly string[];
  /** It holds git's config lock while a command runs, and can let another command out meanwhile. */
  locksGitConfig?: boolean;
  /** Flags and settings that would switch it off or open it. */
  faults(start: Start, confinement: Confinement): Fault[];
  /** The variables that carry one git setting to its commands. */
  gitSetting(key: string, value: string): Record<string, string>;
  /** `variables` are what the agent is started with on top of ours; a sandbox may add to them. */
  compile(confinement: Confinement, start: Start, variables: Record<string, string>): Launch;
}

export const ELSEWHERE = 'runs the session somewhere that these settings do not reach';

/** Refused by name, in case the user's own settings for the agent allow them. */
export const RESIDENT_HOSTS = ['127.0.0.1', 'localhost'];

/** The resident listens on 127.0.0.1, at a port that changes. Other addresses of 127.0.0.0/8 do not reach it. */
export function opensResident(host: string): boolean {
  return isLoopback(host) && (host === '127.0.0.1' || !/^127\./.test(host));
}

/** Hosts as both sandboxes write them: `*.host` for subdomains. */
export function domainsOf(entries: readonly string[], hasPorts: boolean): { domains: string[]; leftOut: string[] } {
  const leftOut = entries.filter((entry) => {
    const { host, port } = partsOfEntry(entry);
    return opensResident(host) && !(hasPorts && port);
  });
  const domains = entries
    .filter((entry) => !leftOut.includes(entry))
    .map(partsOfEntry)
    .flatMap(({ host, port, isExact }) => {
      const address = hasPorts && port ? `${host}:${port}` : host;
      // Claude Code rejects a wildcard over a name without a dot.
      return isExact || isIP(host) || !host.includes('.') ? [address] : [address, `*.${address}`];
    });
  return { domains: [...new Set(domains)], leftOut };
}

/** `why` is the end of a sentence about each flag or subcommand in `names`. */
export function refusedWords(given: readonly string[], table: [names: string, why: string][]): Fault[] {
  return table.flatMap(([names, why]) =>
    names
      .split(' ')
      .filter((name) => given.includes(name))
      .map((name) => ({ problem: `\`${name}\` ${why}`, fix: 'leave it out' })),
  );
}

/** The arguments that an agent reads as flags. */
export function beforeDashes(args: readonly string[]): readonly string[] {
  return args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
}

export function opening(file: string, setting: string): Fault {
  return {
    problem: `${file} sets ${setting}, which can open the sandbox`,
    fix: 'remove it; hosts and folders that commands need go in your own confinement.yml',
  };
}
