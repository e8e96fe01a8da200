import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isInside } from '../../effects/paths.js';
import { TEAM_LAUNCHER, TEAM_MEMBER } from '../../effects/team-files.js';
import { homeFolder, packageRoot } from '../../platform/places.js';
import { visibleLine } from '../../text/display.js';
import { parseObject } from '../../text/json.js';
import { tried } from '../../text/outcome.js';
import { Problem } from '../../text/problem.js';
import { shellWord } from '../../text/shell-word.js';
import { worktrees } from '../checkout.js';
import { readExact, realLocation, replaceFile } from '../files.js';
import type { Change } from '../plan.js';

/** Where one person has set up. Once they have anywhere, every team's hooks guard them, but where they have left. */
export interface Membership {
  /** They have `init --user`, which no project opts out of. */
  everywhere: boolean;
  joined: string[];
  left: string[];
}

const launcherFile = (): string => join(homeFolder(), TEAM_LAUNCHER);
const memberFile = (): string => join(homeFolder(), TEAM_MEMBER);
const textOf = (file: string): string | undefined => tried(() => readExact(file)).value;

/** A damaged record has left no project. */
export function membership(): Membership {
  const stored = parseObject(textOf(memberFile()));
  const known = stored?.version === 1 ? stored : {};
  const folders = (list: unknown): string[] =>
    [list].flat().filter((folder): folder is string => typeof folder === 'string' && existsSync(folder));
  return { everywhere: known.everywhere === true, joined: folders(known.joined), left: folders(known.left) };
}

/** The innermost first, since a project may lie inside another. */
function choices({ everywhere, joined, left }: Membership): { root: string; hasLeft: boolean }[] {
  if (everywhere || left.length === 0) return [];
  return [...joined, ...left]
    .sort((a, b) => b.length - a.length)
    .map((root) => ({ root, hasLeft: left.includes(root) }));
}

/** Uninstalling rewrites the launcher too, and must not turn it to a copy that `init` would have refused. */
function packageLine(root: string): string {
  if (!runsFromCheckout(root)) return `package=${shellWord(packageRoot())}`;
  return /^package=.*?(?=\nhas_left)/ms.exec(textOf(launcherFile()) ?? '')?.[0] ?? 'package=/nonexistent';
}

function launcherText(member: Membership, here: string): string {
  const cases = choices(member).map(({ root, hasLeft }) => `    ${shellWord(`${root}/`)}*) ${hasLeft} ;;\n`);
  const test = cases.length > 0 ? `case $(cd -P "$1" && pwd)/ in\n${cases.join('')}    *) false ;;\n  esac` : 'false';
  return `# Made by devops init, version 1. The hooks that a team has committed source this file.
${packageLine(here)}
has_left() {
  ${test}
}
[ -r "$package/hooks/team/launch.sh" ] && . "$package/hooks/team/launch.sh"
`;
}

/** Whether a team's hooks in `root` hand over to a guard, or refuse for want of one. */
export function isSetUp(root: string): boolean {
  const choice = choices(membership()).find((each) => isInside(realLocation(root), each.root));
  return [launcherFile(), memberFile()].some(existsSync) && !choice?.hasLeft;
}

function checkoutsAround(folder: string): string[] {
  const parent = dirname(folder);
  if (parent === folder) return [];
  return [...(existsSync(join(folder, '.git')) ? [folder] : []), ...checkoutsAround(parent)];
}

/**
 * A branch could replace such a copy, and the launcher serves the person's other projects too. From a worktree or a
 * submodule, `npx` finds the copy of the checkout around it.
 */
export function runsFromCheckout(root: string): boolean {
  const [home, own] = [realLocation(homeFolder()), realLocation(packageRoot())];
  return [root, ...worktrees(root), ...checkoutsAround(realLocation(root)), ...membership().joined]
    .map(realLocation)
    .some((checkout) => !isInside(home, checkout) && isInside(own, checkout));
}

export function joining(root: string): Membership {
  if (runsFromCheckout(root))
    throw new Problem(
      `this copy of devops is inside the checkout (${visibleLine(packageRoot())}), where any branch could replace it`,
      'install devops-guard globally, and run that one; nothing was changed',
    );
  const { everywhere, joined, left } = membership();
  const real = realLocation(root);
  return { everywhere, joined: [...new Set([...joined, real])], left: left.filter((folder) => folder !== real) };
}

export function leaving(roots: string[]): Membership {
  const { everywhere, joined, left } = membership();
  const real = roots.map(realLocation);
  return { everywhere, joined: joined.filter((root) => !real.includes(root)), left: [...new Set([...left, ...real])] };
}

/** The launcher comes first: without it, the record alone makes the hooks refuse. */
export function membershipChanges(member: Membership, root: string): Change[] {
  const isMember = member.everywhere || member.joined.length > 0;
  const change = (file: string, purpose: string, text: string): Change => ({
    file,
    purpose,
    before: textOf(file),
    after: isMember ? text : undefined,
  });
  return [
    change(launcherFile(), "lets a team's hooks find your copy of devops", launcherText(member, root)),
    change(
      memberFile(),
      "records where you have switched a team's hooks on",
      `${JSON.stringify({ version: 1, ...member })}\n`,
    ),
  ];
}

/** `init --user` counts as setting up, so that no team's hooks tell a guarded person that they are not. */
export function setEverywhere(everywhere: boolean, root: string): void {
  for (const { file, before, after } of membershipChanges({ ...membership(), everywhere }, root)) {
    if (after === before) continue;
    if (after !== undefined) replaceFile(file, after);
    else {
      rmSync(file);
      if (readdirSync(dirname(file)).length === 0) rmdirSync(dirname(file));
    }
  }
}
