import { type Config, defaultConfig, SECTION_PATHS } from '../config/load.js';
import { isInside } from '../effects/paths.js';
import type { World } from '../effects/world.js';
import type { Project } from '../platform/project.js';
import { projectKey, userSecret } from '../state/keys.js';
import { prune } from '../state/prune.js';
import { allSessions, conversationOf, findSession, projectMarks, Session } from '../state/session.js';
import type { Store } from '../state/store.js';
import { Problem } from '../text/problem.js';
import type { Machine } from './machine.js';
import type { Observer } from './spans.js';

/** Who an event comes from. */
export interface Conversation {
  /** Events without one are all the same conversation. Its state is kept in each project that it visits. */
  id: string | undefined;
  /** For a subagent with an id of its own. From then on that id stands for its parent's conversation. */
  parent?: string;
  cwd: string;
  agent: string;
}

/** What every use case works with. */
export interface Context {
  machine: Machine;
  store: Store;
  config: Config;
  world: World;
  session?: Session;
  /** What is wrong with the configuration or the state. While there is a problem, only reads pass. */
  problem?: Problem;
  /** Told of each evaluation, where telemetry is on. */
  observe?: Observer;
}

export type SessionContext = Context & { session: Session };

/** Runs a step that bad configuration or state may defeat, and keeps the first such problem on the context. */
export function attempt<Result>(context: Pick<Context, 'problem'>, step: () => Result): Result | undefined {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    context.problem ??= error;
    return undefined;
  }
}

function contextOf(machine: Machine, home: Project, here: Project, since: number): Context {
  const projects = home.root === here.root ? [home] : [home, here];
  const trouble: Pick<Context, 'problem'> = {};
  const config =
    attempt(trouble, () => machine.loadConfig(projects)) ??
    attempt(trouble, () => machine.loadConfig([])) ??
    defaultConfig();
  const world: World = {
    files: machine.files,
    places: { ...machine.places, workspaces: projects.map((project) => project.root) },
    since,
    tools: config.tools,
    programs: config.programs,
    paths: config.paths,
    policyPaths: SECTION_PATHS,
  };
  return { machine, store: machine.storeOf(home), config, world, ...trouble };
}

/** For a person's command, which belongs to a project but to no session. */
export function openProject(machine: Machine, cwd: string): Context {
  const project = machine.findProject(cwd);
  return contextOf(machine, project, project, Date.now());
}

/** This project, and each other worktree of its repository in which a session began. */
export function withWorktrees(context: Context): Context[] {
  const { machine, store } = context;
  const roots = [...new Set(allSessions(machine.user).map(({ root }) => root))];
  const others = roots.filter((root) => {
    const project = machine.findProject(root);
    return root !== store.root && project.root === root && project.repository === store.repository;
  });
  return [context, ...others.map((root) => openProject(machine, root))];
}

/** Upkeep that fails is no reason to refuse this session's calls. */
function tidy({ machine, store }: Context): void {
  const tolerate = (step: () => void): void => attempt({}, step);
  tolerate(() => prune(store, (root) => machine.storeOf({ root, repository: root }), tolerate));
}

/** Finds a conversation's state wherever it began, or begins it here. */
export function openSession(machine: Machine, conversation: Conversation): SessionContext {
  const here = machine.findProject(conversation.cwd);
  const trouble: Pick<Context, 'problem'> = {};
  const own = conversation.id ?? `shared:${here.root}`;
  const id = attempt(trouble, () => conversationOf(machine.user, own, conversation.parent)) ?? own;
  const known = attempt(trouble, () => findSession(machine.user, id));
  // If the project where it began is gone, as a worktree may be, the user's copy of its marks carries on here.
  const began = known && machine.files.kind(known.root) !== 'missing' ? machine.findProject(known.root) : here;
  const opened = contextOf(machine, began, here, Date.parse(known?.began ?? '') || Date.now());
  const context = { ...trouble, ...opened, session: new Session(opened.store, id) };

  attempt(context, () => {
    if (known?.root !== began.root || !context.session.hasProjectCopy())
      context.session.begin(conversation.agent, known?.began);
    context.session.touch();
    userSecret(context.store);
    projectKey(context.store);
    context.store.operators?.all();
  });
  for (const store of began.root === here.root ? [context.store] : [context.store, machine.storeOf(here)]) {
    attempt(context, () => context.session.marks.inherit(projectMarks(store)));
  }
  if (conversation.id === undefined) attempt(context, () => context.session.continueShared());
  if (!known) tidy(context);
  return context;
}

/** A path as a person would write it in this project. */
export function shortPath({ store, world }: Context, path: string): string {
  if (isInside(path, store.root)) return path.slice(store.root.length + 1) || '.';
  return isInside(path, world.places.home) ? `~${path.slice(world.places.home.length)}` : path;
}
