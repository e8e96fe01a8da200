import { withoutHosts } from '../config/egress.js';
import { withArea } from '../effects/areas.js';
import { remotesOf } from '../effects/remotes.js';
import type { Exposure } from '../intent/exposure.js';
import type { Facts, History, Rules, Standing } from '../policy/facts.js';
import { stoppedByLevel } from '../policy/levels.js';
import { restrictionOn } from '../policy/permissions.js';
import { type Sighting, type Ticket, ticketFor } from '../state/approvals.js';
import type { ClaimedCall } from '../state/claims.js';
import { Digests } from '../state/digests.js';
import { habitsOf } from '../state/habits.js';
import { haltOf, type Message, waitingMessages } from '../state/orders.js';
import { storedPermissions } from '../state/permissions.js';
import { Recall } from '../state/recall.js';
import { loadSeen } from '../state/seen.js';
import { pinned } from '../state/store.js';
import { loadTargetOrigins } from '../state/target-origins.js';
import { label } from '../text/display.js';
import { tried } from '../text/outcome.js';
import { addedFoldersOf } from './added-folders.js';
import { checkEnvelopes } from './check-envelopes.js';
import { schemaMismatch } from './check-schema.js';
import type { SessionContext } from './context.js';
import type { CallEvent } from './events.js';
import { type Analysed, analyse, identify } from './identify.js';
import { loadedInstructions } from './instructions.js';
import { findMaskable, type Maskable } from './masked-copy.js';

/** The facts, and the handles that a commit needs on what they were read from. */
export interface Gathered extends Facts {
  sighting?: Sighting;
  shellPrefix?: string;
  /** Content that has reached the model with no hook, and is not on record yet. */
  unhooked?: Exposure;
  inbox: readonly Message[];
  moves: readonly string[];
  /** With the history. */
  claimed?: ClaimedCall;
  ticket?: Ticket;
  maskable?: Maskable;
}

export function rulesOf({ config, store }: SessionContext): Rules {
  const { settings, egress } = config;
  const needsSignature = tried(() => pinned(store) === undefined).value !== true;
  return { mode: settings.mode, onError: settings.onError, egress, needsSignature };
}

function ownersCommands({ store, session }: SessionContext): Pick<Gathered, 'halt' | 'inbox' | 'fault'> {
  const operators = tried(() => pinned(store));
  const halt = tried(() => haltOf(operators.value, session.id));
  const inbox = tried(() => operators.value && waitingMessages(operators.value, session));
  return { halt: halt.value, inbox: inbox.value ?? [], fault: operators.fault ?? halt.fault ?? inbox.fault };
}

function standingOf(
  event: CallEvent,
  facts: Facts,
  context: SessionContext,
): { standing: Standing; unhooked?: Exposure } {
  const { marks } = context.session;
  const tainted: Standing = { level: 'tainted' };
  if (marks.isFlagged()) return { standing: { level: 'flagged' } };
  if (marks.isTainted()) return { standing: tainted };
  const tool = event.findUnhooked?.();
  // Looking for instruction files takes many reads, and most calls pass whether there are any or not.
  const matters = stoppedByLevel({ ...facts, standing: tainted }, rulesOf(context)).length > 0;
  const unhooked = tool ? { tool: label(tool), origin: tool } : matters ? loadedInstructions(context) : undefined;
  return { standing: unhooked ? tainted : { level: 'clean' }, unhooked };
}

/** A stop names the newest finding, so a session with hundreds need not read them all. */
const NAMED_FLAGS = 10;

export function reachOf(ticket: Ticket | undefined): History['approval'] {
  return ticket && (ticket.approval.for_session ? 'session' : 'once');
}

function withHistory(event: CallEvent, facts: Gathered, analysed: Analysed, context: SessionContext): Gathered {
  const { store, session, config, world, machine } = context;
  const claimed = config.settings.mode === 'audit' ? undefined : identify(context, facts.call, analysed);
  const ticket = claimed && ticketFor(store, claimed, facts.sighting);
  const written = config.permissions.filter(({ answer }) => answer === 'allow');
  const stored = storedPermissions(store, 'allowing');
  const history: History = {
    findAllowance: (fits) =>
      written.find(({ rule }) => fits(rule)) ?? stored.find(({ rule, counts }) => fits(rule) && counts()),
    flags: session.marks.openFlags(NAMED_FLAGS),
    habits: habitsOf(store),
    ...new Recall(session).load(),
    firstSeen: loadSeen(session),
    targetOrigins: facts.effects.some(({ declared }) => declared) ? loadTargetOrigins(session) : undefined,
    wasFound: new Digests(session, 'found-links').load(),
    addedFolders: addedFoldersOf(event, facts.effects, context),
    approval: reachOf(ticket),
    firstExposure: session.marks.isTainted() ? session.marks.firstExposure() : facts.unhooked,
    remotes: [...(remotesOf(world, facts.call.cwd)?.values() ?? [])],
    registries: machine
      .registryHosts()
      .filter((host) => withoutHosts([`=${host}`], config.floor?.removedHosts ?? []).length > 0),
    removedHosts: config.floor?.removedHosts,
  };
  return {
    ...facts,
    effects: facts.effects.map((effect) => withArea(world, effect)),
    history,
    claimed,
    ticket,
    maskable: findMaskable(event, facts.effects, context),
  };
}

/** Every read that a verdict on this call rests on. It writes nothing, and a read that fails is itself a fact. */
export function gather(event: CallEvent, context: SessionContext): Gathered {
  const { call, sighting, shellPrefix } = event;
  const { store, world, config } = context;
  const analysed = analyse(context, call);
  const { effects, commands, moves } = analysed;
  if (event.leavesSandbox) effects.push({ kind: 'leave-sandbox', via: label(call.name) });
  const { fault, ...owners } = ownersCommands(context);
  const stored = tried(() => storedPermissions(store, 'restricting'));
  const stateless: Gathered = {
    call,
    sighting,
    shellPrefix,
    effects,
    places: { root: store.root, home: world.places.home, workspaces: world.places.workspaces },
    canAsk: event.canAsk === true || config.settings.mode === 'audit',
    commands,
    moves,
    mismatch: schemaMismatch(config.toolSchemas, call),
    restrictions: [...config.permissions.filter(({ answer }) => answer !== 'allow'), ...(stored.value ?? [])],
    ...owners,
    messages: owners.inbox.flatMap(({ text }) => text ?? []),
    fault: context.fault ?? fault ?? stored.fault,
  };
  const whole = tried((): Gathered => {
    const facts = {
      ...stateless,
      ...standingOf(event, stateless, context),
      objection: checkEnvelopes(context, call, effects),
    };
    // Most calls pass whatever was said before, and need not wait for that to be read.
    const mayStop =
      facts.objection || restrictionOn(facts, 'ask') || stoppedByLevel(facts, rulesOf(context)).length > 0;
    return mayStop ? withHistory(event, facts, analysed, context) : facts;
  });
  return whole.value ?? { ...stateless, fault: stateless.fault ?? whole.fault };
}
