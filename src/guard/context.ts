import { BrokenFloor } from '../config/floor.js';
import { type Config, defaultConfig, SECTION_PATHS } from '../config/load.js';
import { shortened } from '../effects/paths.js';
import type { Files, World } from '../effects/world.js';
import { setBackSince } from '../platform/clock.js';
import type { Project } from '../platform/project.js';
import { DiskFailure } from '../platform/read.js';
import type { Judgements } from '../pretrained/consult.js';
import { projectKey, userSecret } from '../state/keys.js';
import { prune } from '../state/prune.js';
import { allSessions, conversationOf, findSession, ownId, projectMarks, Session } from '../state/session.js';
import type { Store } from '../state/store.js';
import { type Kinship, shareLevels } from '../state/subagents.js';
import { storeUnstored } from '../state/unstored.js';
import type { Observer } from '../telemetry/spans.js';
import { tried, tryEach } from '../text/outcome.js';
import type { Problem } from '../text/problem.js';
import { floorInWorld } from './floor.js';
import type { Machine } from './machine.js';

/** Who an event comes from. */
export interface Conversation {
  /** Events without one are all the same conversation. Its state is kept in each project that it visits. */
  id: string | undefined;
  /** For a subagent with an id of its own. From then on that id stands for its parent's conversation. */
  parent?: string;
  kinship?: Kinship;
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
  /** What opening it found wrong with the configuration or the state. Under a fault, only reads pass. */
  readonly fault?: Problem;
  /** Told of each evaluation, where telemetry is on. */
  observe?: Observer;
  /** What a pretrained model made of the texts of this event. */
  judgements?: Pick<Judgements, 'get'>;
}

export type SessionContext = Context & { session: Session; cwd: string };

/** A file that changed after the clock was set back looks older than it is. It never becomes the session's own that way. */
function allowingFor(setBack: number, files: Files): Files {
  if (setBack === 0) return files;
  const shifted: Partial<Files> = {
    changedAt: (path) => files.changedAt(path) && files.changedAt(path) + setBack,
    changedIn: (folder, search) => files.changedIn(folder, { ...search, since: search.since - setBack }),
    originOf: (path, since) =>
      files.originOf(path, since - setBack) === 'moved' ? 'moved' : files.originOf(path, since),
  };
  return Object.assign(Object.create(files), shifted);
}

function contextOf(machine: Machine, home: Project, here: Project, since: number, setBack = 0): Context {
  const projects = home.root === here.root ? [home] : [home, here];
  const { value, fault } = tried(() => machine.loadConfig(projects));
  // Reads go on under a bad file, so that it can be mended. A good one that is out of reach may forbid them.
  if (fault instanceof DiskFailure) throw fault;
  const own = value ?? tried(() => machine.lastTrusted?.(projects)).value ?? tried(() => machine.loadConfig([])).value;
  const system = own ? undefined : tried(() => machine.systemConfig?.());
  const config = own ?? system?.value ?? defaultConfig();
  const workspaces = projects.map((project) => project.root);
  const world: World = {
    files: allowingFor(setBack, machine.files),
    places: { ...machine.places, workspaces },
    since,
    tools: config.tools,
    presets: config.presets,
    programs: config.programs,
    paths: config.paths,
    readings: config.readings,
    floor: config.floor && floorInWorld(config.floor, { root: home.root, home: machine.places.home, workspaces }),
    clock: () => performance.now(),
    policyPaths: SECTION_PATHS,
  };
  return { machine, store: machine.storeOf(home), config, world, fault: system?.fault ?? fault };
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

/** Finds a conversation's state wherever it began, or begins it here. */
export function openSession(machine: Machine, conversation: Conversation): SessionContext {
  const here = machine.findProject(conversation.cwd);
  const own = ownId(conversation.id, here.root);
  const { value: id = conversation.parent ?? own, fault: unnamed } = tried(() =>
    conversationOf(machine.user, own, conversation.parent),
  );
  const { value: known, fault: unfound } = tried(() => findSession(machine.user, id));
  // If the project where it began is gone, as a worktree may be, the user's copy of its marks carries on here.
  const hasMoved = known && known.root !== here.root && machine.files.kind(known.root) !== 'missing';
  const began = hasMoved ? machine.findProject(known.root) : here;
  const since = Date.parse(known?.began ?? '') || Date.now();
  // The furthest is kept, since the clock may be put right again. Two readings of one change differ by a little.
  const measured = known ? setBackSince(since, known.ticks) : 0;
  const isFurtherBack = measured > (known?.set_back ?? 0) + 100;
  const setBack = isFurtherBack ? measured : (known?.set_back ?? 0);
  const opened = contextOf(machine, began, here, since, setBack);
  if (opened.fault instanceof BrokenFloor) throw opened.fault;
  const { store } = opened;
  const session = new Session(store, id);

  const fault = tryEach(
    () => storeUnstored(store),
    () => id !== own && session.adopt(own),
    () => {
      // A record that could not be read is not to be replaced by a new one.
      if (unnamed || unfound) return;
      if (known?.root !== began.root || isFurtherBack || !session.hasProjectCopy())
        session.begin(conversation.agent, known && { ...known, set_back: setBack || undefined });
      session.touch();
      userSecret(store);
      projectKey(store);
      store.operators?.all();
    },
    () => session.marks.inherit(projectMarks(store)),
    () => began.root !== here.root && session.marks.inherit(projectMarks(machine.storeOf(here))),
    () => conversation.id === undefined && session.continueShared(),
    () => conversation.kinship && shareLevels(session, conversation.kinship),
  );
  // Upkeep that fails is no reason to refuse this session's calls.
  if (!known) tried(() => prune(store, (root) => machine.storeOf({ root, repository: root })));
  return { ...opened, session, cwd: conversation.cwd, fault: opened.fault ?? unnamed ?? unfound ?? fault };
}

/** A path as a person would write it in this project. */
export function shortPath({ store, world }: Context, path: string): string {
  return shortened(path, store.root, world.places.home);
}
