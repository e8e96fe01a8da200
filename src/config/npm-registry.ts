import { join, resolve } from 'node:path';
import { hostOf } from '../effects/hosts.js';
import { readBytes } from '../platform/read.js';
import { decode } from '../text/decode.js';

const MAX_BYTES = 1024 * 1024;
const REGISTRY_KEY = /^(?:@[^:\s]+:)?registry$/;

function settingsIn(path: string): [string, string][] {
  const bytes = readBytes(path, MAX_BYTES);
  return (bytes ? decode(bytes, path) : '').split(/[\r\n]+/).map((line) => {
    const [, key = '', value = ''] = /^([^=\s]+)\s*=\s*["']?([^\s"';#]*)/.exec(line.trim()) ?? [];
    return [key.toLowerCase(), value.replace(/\$\{(\w+)\}/g, (_, name: string) => process.env[name] ?? '\0')];
  });
}

/** The registries in the user's own npm settings. A repository's `.npmrc` is not read: anyone may have written it. */
export function npmRegistryHosts(home: string): string[] {
  const fromEnvironment = new Map(
    Object.entries(process.env)
      .filter(([name, value]) => value && /^npm_config_/i.test(name))
      .map(([name, value = '']) => [name.slice('npm_config_'.length).toLowerCase(), value]),
  );
  const named = fromEnvironment.get('userconfig')?.replace(/^~\//, '');
  const path = named ? resolve(home, named) : join(home, '.npmrc');
  // People switch the file off by naming the null device.
  const settings = new Map([...(path === '/dev/null' ? [] : settingsIn(path)), ...fromEnvironment]);
  const hosts = [...settings].flatMap(([key, value]) => (REGISTRY_KEY.test(key) && hostOf(value)) || []);
  return [...new Set(hosts)];
}
