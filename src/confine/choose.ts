import { isInside } from '../effects/paths.js';
import { namesHooks } from '../install/files.js';
import type { Fault, Installer, Scope } from '../install/installer.js';
import { INSTALLERS } from '../install/installers.js';
import { hasTeamHooks } from '../install/team/committed.js';
import { lastFired } from '../state/fired.js';
import type { Store } from '../state/store.js';
import { tried } from '../text/outcome.js';
import { Problem } from '../text/problem.js';
import { isTested, locateProgram, toolFaults } from './prerequisites.js';
import { canConfine } from './sandboxes.js';

const programOf = ({ name, programs }: Installer): string => programs[0] ?? name;
const commandFor = (installer: Installer): string => `devops run -- ${programOf(installer)}`;
const outside = (root: string) => (name: string) => locateProgram(name, (path) => isInside(path, root));

/** Those that pass the test, unless none does. */
function preferring(all: Installer[], test: (installer: Installer) => unknown): Installer[] {
  return all.some(test) ? all.filter(test) : all;
}

/** The program of the agent that has our hooks here. Of several, the one that was last used here. */
export function projectAgent(store: Store): string {
  const isWired = (installer: Installer, scope: Scope): boolean =>
    installer.wiring(scope).some(({ file }) => namesHooks(file));
  const inProject = (installer: Installer): boolean =>
    isWired(installer, { kind: 'project', root: store.root }) || hasTeamHooks(store.root, installer.name);
  const usedAt = ({ name }: Installer): string =>
    Object.values(tried(() => lastFired(store, name)).value ?? {})
      .sort()
      .at(-1) ?? '';
  const wired = INSTALLERS.filter((installer) => inProject(installer) || isWired(installer, { kind: 'user' }));
  const confinable = wired.filter(({ name }) => canConfine(name));
  const installed = preferring(confinable, (installer) => outside(store.root)(programOf(installer)));
  const latest = installed.map(usedAt).sort().at(-1);
  const [chosen, ...others] = preferring(
    installed.filter((installer) => usedAt(installer) === latest),
    inProject,
  );
  if (!chosen) {
    const only = wired.length > 0 ? `, only ${wired.map(({ title }) => title).join(', ')}` : '';
    throw new Problem(
      `no agent that we can confine has hooks here${only}`,
      'run `devops init --agent claude-code` or `devops init --agent codex`',
    );
  }
  if (others.length === 0) return programOf(chosen);
  const all = [chosen, ...others];
  throw new Problem(
    `${all.map(({ title }) => title).join(' and ')} have hooks here, and neither was used last`,
    `name one: ${all.map((installer) => `\`${commandFor(installer)}\``).join(' or ')}`,
  );
}

/** Whether this machine can confine the agents that `init` has wired. */
export interface Offer {
  available: boolean;
  tested: boolean;
  commands: string[];
  faults: Fault[];
}

export function offerFor(installers: readonly Installer[], root: string): Offer | undefined {
  const commands = installers.filter(({ name }) => canConfine(name)).map(commandFor);
  if (commands.length === 0) return undefined;
  const faults = toolFaults(outside(root));
  return { available: faults.length === 0, tested: isTested(), commands, faults };
}
