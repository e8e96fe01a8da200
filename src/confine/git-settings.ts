import type { Fault } from '../install/installer.js';

// Git takes settings from the environment in two ways. Each keeps what the user has put there.

export const GIT_PARAMETERS = 'GIT_CONFIG_PARAMETERS';

/** One variable, so a filter on names cannot leave half of it. */
export function asParameters(...settings: string[]): Record<string, string> {
  const quoted = settings.map((setting) => `'${setting.replaceAll("'", "'\\''")}'`);
  return { [GIT_PARAMETERS]: [process.env[GIT_PARAMETERS] ?? '', ...quoted].join(' ').trim() };
}

export function asNumbered(key: string, value: string): Record<string, string> {
  const count = Number(process.env.GIT_CONFIG_COUNT) || 0;
  return { GIT_CONFIG_COUNT: `${count + 1}`, [`GIT_CONFIG_KEY_${count}`]: key, [`GIT_CONFIG_VALUE_${count}`]: value };
}

/** With one of its numbered variables withheld, git refuses to run at all. */
export function numberedFaults(secrets: readonly string[]): Fault[] {
  return secrets
    .filter((name) => /^GIT_CONFIG_(?:KEY|VALUE)_\d+$/.test(name))
    .map((name) => ({
      problem: `${name} holds a secret, and without it every git command would fail`,
      fix: 'start with GIT_CONFIG_COUNT and its variables unset, or list it under `kept_variables` in confinement.yml',
    }));
}
