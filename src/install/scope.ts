import { homedir } from 'node:os';
import type { Fault, Installer, Scope, Situation } from './installer.js';

/** The folder that holds an agent's settings folder. */
export function baseOf(scope: Scope): string {
  return scope.kind === 'user' ? homedir() : scope.root;
}

/** For an agent that looks for project hooks in the folder that it opens, and in none above it. */
export function loadedAtRootOnly({ name, title }: Installer, { cwd, root, scopes }: Situation): Fault[] {
  if (cwd === root || scopes.some(({ kind }) => kind === 'user')) return [];
  return [
    {
      problem: `${title} loads the project's hooks only when it is opened in ${root} itself`,
      fix: `open it there, or run \`devops init --agent ${name} --user\``,
    },
  ];
}
