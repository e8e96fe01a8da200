import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { visibleLine } from '../../text/display.js';
import { Problem } from '../../text/problem.js';
import { git, isTracked, worktrees } from '../checkout.js';
import { namesHooks, readExact, realLocation } from '../files.js';
import type { Installer, Scope } from '../installer.js';
import { INSTALLERS } from '../installers.js';
import {
  adding,
  type Change,
  excludePattern,
  excludeTargets,
  hookTargets,
  isInside,
  keptFiles,
  type Plan,
  planInit,
  planUninstall,
  policyTargets,
  removing,
  type Target,
} from '../plan.js';
import { canBeCommitted, hasTeamHooks } from './committed.js';
import { joining, leaving, membership, membershipChanges } from './membership.js';
import { executableWarnings, lineEndTargets } from './scripts.js';
import { starterPolicy } from './starter.js';

const personal = (root: string): Scope => ({ kind: 'project', root });
const titles = (installers: Installer[]): string => installers.map(({ title }) => title).join(', ');
const pathIn = (root: string, file: string): string => relative(realLocation(root), realLocation(file));

function teamTargets(installers: Installer[], root: string): Target[] {
  const hooks = installers
    .filter(({ name }) => canBeCommitted(name))
    .flatMap((installer) => hookTargets(installer, { kind: 'project', root, isTeam: true }));
  return [...hooks, ...lineEndTargets(hooks)];
}

export function teamInstallers(root: string): Installer[] {
  return INSTALLERS.filter(({ name }) => hasTeamHooks(root, name));
}

/** One person's own part. It changes no file that the team shares. */
function ownPart(installers: Installer[], shared: Installer[], root: string): Plan {
  const warnings: string[] = [];
  const own = installers.filter((installer) => {
    if (shared.includes(installer) && !installer.needsOwnHooksToo) return false;
    const tracked = hookTargets(installer, personal(root)).find(({ file }) => isTracked(file));
    if (tracked)
      warnings.push(
        `git tracks ${visibleLine(pathIn(root, tracked.file))}, so ${installer.title} got no hooks of your own. Run \`devops init --agent ${installer.name}\` with --user, or with --team to wire it for everyone.`,
      );
    return !tracked;
  });
  const plan = planInit(own, personal(root), { withPolicy: false });
  return {
    changes: [...membershipChanges(joining(root), root), ...plan.changes],
    warnings: [...warnings, ...plan.warnings],
  };
}

/** `init` in a project whose team has committed hooks. */
export function planJoin(installers: Installer[], root: string): Plan {
  return ownPart(installers, teamInstallers(root), root);
}

/** An earlier `init` kept these files out of git, when they held one machine's paths. */
function letIntoGit(root: string, plan: Plan, paths: string[]): void {
  const [target] = excludeTargets(root, []);
  if (!target) return;
  const planned = plan.changes.find(({ file }) => realLocation(file) === realLocation(target.file));
  const text = planned?.after ?? readExact(target.file);
  const patterns = paths.map(excludePattern);
  const after = text?.replace(/^# devops-guard:begin.*?^# devops-guard:end/ms, (block) =>
    block.replace(/^(.*)\r?\n/gm, (line, pattern) => (patterns.includes(pattern) ? '' : line)),
  );
  if (planned) planned.after = after;
  else if (after !== text) plan.changes.push({ ...adding(target), purpose: "lets the team's files into git", after });
}

function ignoredWarnings(root: string, paths: string[]): string[] {
  return paths.flatMap((path) => {
    const rule = git(root, 'check-ignore', '--', path) && git(root, 'check-ignore', '--verbose', '--', path);
    if (!rule || (rule.endsWith(`:${excludePattern(path)}\t${path}`) && rule.includes('info/exclude:'))) return [];
    return `git ignores ${visibleLine(path)}, so teammates will not get it. Add it with \`git add --force\`.`;
  });
}

/** `init --team`: the files to commit, and the part of whoever runs it. */
export function planTeam(installers: Installer[], root: string): Plan {
  const shared = installers.filter(({ name }) => canBeCommitted(name));
  const unable = installers.filter((installer) => !shared.includes(installer));
  const why = 'cannot have committed hooks, because its plugin must match the version that each person has installed';
  if (shared.length === 0) throw new Problem(`${titles(unable)} ${why}`, 'have each person run `devops init`');
  const starters = starterPolicy(root).filter(({ file }) => !existsSync(file.replace(/yml$/, 'yaml')));
  const targets = [...teamTargets(shared, root), ...policyTargets(root), ...starters];
  const outside = targets.find(({ file }) => !isInside(root, file));
  if (outside)
    throw new Problem(
      `${visibleLine(outside.file)} leads out of the project, so it cannot be committed`,
      'replace the link with what it points to; nothing was changed',
    );
  const committed = targets.map(adding).map((change): Change => {
    return { ...change, record: change.record && { ...change.record, isTeam: true } };
  });
  const plan = ownPart(installers, [...shared, ...teamInstallers(root)], root);
  const paths = committed.map(({ file }) => pathIn(root, file));
  letIntoGit(root, plan, paths);
  return {
    changes: [...committed, ...plan.changes],
    warnings: [
      ...(unable.length > 0 ? [`${titles(unable)} ${why}. Each person's \`devops init\` wires it.`] : []),
      ...(existsSync(join(root, '.git')) ? ignoredWarnings(root, paths) : []),
      ...executableWarnings(root, targets),
      ...plan.warnings,
    ],
  };
}

/** `uninstall` in a team's project. Only with `forTeam` does it touch what they share. */
export function planLeave(installers: Installer[], kept: Installer[], root: string, forTeam: boolean): Plan {
  const wired = teamInstallers(root);
  const going = forTeam ? wired.filter((installer) => installers.includes(installer)) : [];
  const staying = wired.filter((installer) => !going.includes(installer));
  const roots = [root, ...worktrees(root)];
  const shared = new Set(
    roots.flatMap((at) => [...teamTargets(wired, at), ...policyTargets(at)]).map(({ file }) => file),
  );
  const rest = [...policyTargets(root), ...starterPolicy(root).filter(({ file }) => !isTracked(file))];
  const team = [...teamTargets(going, root), ...(staying.length === 0 ? rest : [])].map(removing);
  const own = planUninstall(installers, kept, personal(root)).changes.filter(
    ({ file }) => !shared.has(file) || (namesHooks(file) && !team.some((change) => change.file === file)),
  );
  const leaves = kept.length === 0 || staying.length === 0;
  const stay =
    leaves && !membership().everywhere
      ? `The team's hooks stay. They block nothing, also without the package, and tell you when a session is not protected`
      : `The team's hooks for ${titles(staying)} stay, and still guard you`;
  const changes = [...team, ...own];
  return {
    // The record goes first: without the launcher, it alone makes the hooks refuse.
    changes: [...changes, ...(leaves ? membershipChanges(leaving(roots), root).reverse() : [])],
    warnings: [
      ...(staying.length > 0 ? [`${stay}. \`devops uninstall --team\` takes them out for everyone.`] : []),
      ...keptFiles(changes),
    ],
  };
}
