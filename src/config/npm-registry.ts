import { join, resolve } from 'node:path';
import { hostOf } from '../effects/hosts.js';
import { readBytes } from '../platform/read.js';
import { tried } from '../text/outcome.js';

const MAX_BYTES = 1024 * 1024;
const REGISTRY_KEY = /^(?:@[^:\s]+:)?registry$/;
/** A hook hands the resident only these, among the shell's own. The others count as unset, so that both agree. */
const VARIABLE = /^(?!(?:HOSTNAME|(?:HOST|OS|MACH)TYPE|E?UID)$)(?:[A-Z]|npm_)\w*$/;

function variable(name: string): string | undefined {
  return VARIABLE.test(name) ? process.env[name] : undefined;
}

/** The file is npm's, which takes any bytes. One that cannot be read vouches for no registry. */
export function settingsIn(path: string): [string, string][] {
  const text = tried(() => readBytes(path, MAX_BYTES)).value?.toString() ?? '';
  return text.split(/[\r\n]+/).map((line) => {
    const [, key = '', value = ''] = /^([^=\s]+)\s*=\s*["']?([^\s"';#]*)/.exec(line.trim()) ?? [];
    return [key.toLowerCase(), value.replace(/\$\{(\w+)\}/g, (_, name: string) => variable(name) ?? '\0')];
  });
}

/** The registries in the user's own npm settings. A repository's `.npmrc` is not read: anyone may have written it. */
function registriesOf(home: string): string[] {
  return [...npmSettings(home)].flatMap(([key, value]) => (REGISTRY_KEY.test(key) ? value : []));
}

export function npmSettings(home: string): Map<string, string> {
  const fromEnvironment = new Map(
    Object.entries(process.env)
      .filter(([name]) => /^npm_config_/i.test(name) && variable(name))
      .map(([name, value = '']) => [name.slice('npm_config_'.length).toLowerCase(), value]),
  );
  const named = fromEnvironment.get('userconfig')?.replace(/^~\//, '');
  const path = named ? resolve(home, named) : join(home, '.npmrc');
  return new Map([...settingsIn(path), ...fromEnvironment]);
}

export function npmRegistryHosts(home: string): string[] {
  return [...new Set(registriesOf(home).flatMap((address) => hostOf(address) || []))];
}

/** Each host, with its port where that is not the usual one. */
export function npmRegistryAddresses(home: string): string[] {
  return registriesOf(home).flatMap((address) => {
    const [host, port] = [hostOf(address), URL.parse(address)?.port];
    return host ? host + (port ? `:${port}` : '') : [];
  });
}
