import { hookCommand, SCRIPTS } from './hook-command.js';
import type { Entry, Installer } from './installer.js';

export interface HookFile {
  hooks: Record<string, object[]>;
}

/** The hook file that `init --user` writes, with another command for each script. So no other layer can drift from it. */
export function rewired(installer: Installer, commandFor: (script: string) => string): HookFile {
  const user = { kind: 'user' } as const;
  const swap = (text: string): string => {
    for (const script of Object.values(SCRIPTS)) {
      const wired = [user, undefined].map((scope) => hookCommand(script, installer.name, scope));
      const found = wired.find((command) => text.includes(command));
      if (found) return text.replace(found, () => commandFor(script));
    }
    return text;
  };
  const text = installer.wiring(user)[0]?.edit.add(undefined, {}).text ?? '';
  return JSON.parse(text, (_key, value) => (typeof value === 'string' ? swap(value) : value));
}

export function entriesOf({ hooks }: HookFile): Entry[] {
  return Object.entries(hooks).flatMap(([event, list]) => list.map((value) => ({ path: ['hooks', event], value })));
}
