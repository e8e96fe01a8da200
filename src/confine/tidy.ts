import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isInside } from '../effects/paths.js';
import { allLeftovers, forgetLeftovers, type Leftovers, noteLeftovers } from '../state/leftovers.js';
import { allRuns, forgetRun, isAlive } from '../state/runs.js';
import type { Store } from '../state/store.js';
import { tried } from '../text/outcome.js';
import { gitSays } from './compile.js';
import { excludeOnly } from './exclude-block.js';
import { CONFIG_LOCK } from './git-wrapper.js';
import { isVacant, makeStandIns, missingPaths, sweep } from './placeholders.js';
import type { RunPlan } from './plan.js';
import { removeScratch } from './scratch.js';

const LOCK_WAIT_MS = 5000;
const REFRESH_MS = 2000;

function leftoversOf({ user, repository }: Store): Leftovers[] {
  return allLeftovers(user).filter((each) => each.repository === repository);
}

/** All worktrees share one exclude file, so a name that is a real file in any of them is left out. */
function ignorePlaceholders(store: Store): void {
  if (!existsSync(join(store.repository, 'HEAD'))) return;
  const all = leftoversOf(store);
  const listed = all.length > 0 ? gitSays(store.root, 'worktree', 'list', '--porcelain') : [];
  const trees = [...all.map(({ root }) => root), ...listed.flatMap((line) => /^worktree (.+)/.exec(line)?.[1] ?? [])];
  const names = all.flatMap(({ root, placeholders }) =>
    placeholders
      .filter((path) => isInside(path, root) && !isInside(path, store.repository))
      .map((path) => relative(root, path)),
  );
  const vacant = [...new Set(names)].filter((name) => trees.every((tree) => isVacant(join(tree, name))));
  excludeOnly(store.repository, vacant.sort());
}

/** While any run in the repository is alive, what the others left may be protecting a path for it. */
function removeLeftovers(store: Store, more: readonly Leftovers[] = []): void {
  const { user, repository } = store;
  for (const { id } of allRuns(user).filter((run) => !isAlive(run))) {
    removeScratch(id);
    forgetRun(user, id);
  }
  if (allRuns(user).some((run) => run.repository === repository)) return;
  for (const { id, placeholders, standIns } of [...leftoversOf(store), ...more]) {
    sweep(placeholders, standIns);
    forgetLeftovers(user, id);
  }
}

/** Two runs must not undo each other's step. If the lock is stuck, the step matters more. */
function inTurn({ user }: Store, work: () => void): void {
  if (!user.locked(LOCK_WAIT_MS, work)) work();
}

/** Removes what ended or killed runs left in this repository. What cannot be removed now is tried the next time. */
export function tidy(store: Store): void {
  tried(() => {
    if (leftoversOf(store).length === 0) return;
    inTurn(store, () => {
      removeLeftovers(store);
      ignorePlaceholders(store);
    });
  });
}

/** Readies the checkout for a run, which `register` records. Returns the way to stop looking after it. */
export function occupy(store: Store, { id, confinement, placeholders }: RunPlan, register: () => void): () => void {
  const { user, root, repository } = store;
  const claudes = [root, process.cwd()].flatMap((at) => [join(at, '.claude/.cc-writes'), join(at, '.claude')]);
  const own = { id, repository, root, placeholders: [...placeholders, join(repository, CONFIG_LOCK)] };
  inTurn(store, () => {
    removeLeftovers(store, [{ ...own, standIns: claudes }]);
    register();
    // Codex's placeholders are folders, and it does not always remove them.
    const missing = [...placeholders.filter((path) => !existsSync(path)), ...missingPaths(confinement)];
    noteLeftovers(user, { ...own, standIns: [...new Set([...claudes, ...missing])] });
    makeStandIns(confinement);
    tried(() => ignorePlaceholders(store));
  });
  // A real file that takes one of these names must show in `git status` again.
  const vacancies = (): string => placeholders.map(isVacant).join();
  let known: string | undefined;
  const refresh = (): void => {
    const now = vacancies();
    if (now !== known && user.locked(0, () => ignorePlaceholders(store))) known = now;
  };
  const timer = setInterval(() => tried(refresh), REFRESH_MS).unref();
  return () => clearInterval(timer);
}
