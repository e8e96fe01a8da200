import type { Argument, Command, Option } from 'commander';
import { remotesOf } from '../effects/remotes.js';
import { pendingClaims } from '../guard/approve.js';
import { openFindings } from '../guard/clear.js';
import { withWorktrees } from '../guard/context.js';
import { permissionsInForce } from '../guard/permit.js';
import { INSTALLERS } from '../install/installers.js';
import { CLIENTS } from '../install/mcp/clients.js';
import { configuredServers } from '../install/mcp/servers.js';
import { describeFlag } from '../intent/exposure.js';
import { describeChange } from '../mcp/pinning.js';
import { ON_REPOSITORY } from '../policy/matching.js';
import { KINDS, ruleText, whyNotAllowable } from '../policy/rule.js';
import { VERDICTS } from '../policy/verdict.js';
import { pairedKeys } from '../state/link.js';
import { waitingChanges } from '../state/mcp-pins.js';
import { Operators } from '../state/operators.js';
import { sessionsOf } from '../state/session.js';
import { describeSession, sessionNamer } from '../state/session-names.js';
import type { Store } from '../state/store.js';
import { thisProject } from './input.js';

export type Candidate = [word: string, description?: string];

/** What stands on the line so far. */
export interface Line {
  command: Command;
  operands: readonly string[];
  flags: readonly string[];
  typed: string;
}

type Completer = (line: Line) => Candidate[];

/** Tells the scripts in `completions/` to offer file names. */
export const FILES: Candidate[] = [[':files']];

const plain = (words: Iterable<string>): Candidate[] => [...new Set(words)].map((word) => [word]);

function fromStores(list: (store: Store) => Candidate[]): Completer {
  return () => withWorktrees(thisProject()).flatMap(({ store }) => list(store));
}

/** For a value such as `hold,deny`. */
function listOf(words: readonly string[]): Completer {
  return ({ typed }) => {
    const before = typed.slice(0, typed.lastIndexOf(',') + 1);
    return plain(words.filter((word) => !before.split(',').includes(word)).map((word) => before + word));
  };
}

/** A rule is completed a word at a time: from those in force if one is to be removed. */
function ruleWords({ command, operands, flags }: Line): Candidate[] {
  const context = thisProject();
  if (flags.includes('--remove')) {
    const answer = flags.includes('--ask') ? 'ask' : command.name();
    const rules = permissionsInForce(context).filter((each) => each.answer === answer);
    return plain(
      rules
        .map(({ rule }) => ruleText(rule).split(' '))
        .filter((words) => operands.every((word, at) => words[at] === word))
        .flatMap((words) => words[operands.length] ?? []),
    );
  }
  if (operands.length === 0)
    return plain(KINDS.filter((kind) => command.name() !== 'allow' || !whyNotAllowable({ kind, target: 'any' })));
  const takesRemote = operands.length === 1 && ON_REPOSITORY.some((kind) => kind === operands[0]);
  return takesRemote ? plain(remotesOf(context.world, context.store.root)?.keys() ?? []) : [];
}

const sessions = fromStores((store) => {
  const nameOf = sessionNamer(store);
  return sessionsOf(store).map(({ id }) => [nameOf(id).short, describeSession(nameOf(id))]);
});

/** By a flag's or an argument's name, with its command before it where the name alone would not do. */
const COMPLETERS: Record<string, Completer> = {
  claim: fromStores((store) => pendingClaims(store).map(({ id, summary }) => [id, summary])),
  finding: fromStores((store) => openFindings(store).map((flag) => [flag.id, describeFlag(flag)])),
  change: () => {
    const { store, config } = thisProject();
    return waitingChanges(store).map((change) => [change.id, describeChange(change, config.settings.mode)]);
  },
  rule: ruleWords,
  '--session': sessions,
  '--agent': () => [...new Map([...INSTALLERS, ...CLIENTS].map(({ name, title }) => [name, title]))],
  '--risk': listOf(['low', 'medium', 'high']),
  '--verdict': listOf(VERDICTS),
  '--since': () => plain(['30m', '2h', '1d', '7d']),
  '--for': () => plain(['30m', '1h', '1d', '7d']),
  '--source': () => plain(thisProject().config.sources.tiers.keys()),
  '--tool': () => plain(['Bash', 'Read', 'Write', 'Edit', 'WebFetch', 'WebSearch']),
  '--persona': () => plain(pairedKeys(new Operators()).keys()),
  'run agent': () => plain(['claude', 'codex']),
  'scan name': () => plain(configuredServers(CLIENTS, thisProject().store.root).servers.map(({ name }) => name)),
  'revoke key': () => new Operators().active().map(({ id, name }) => [id, name]),
  'pin key': () => FILES,
};

export function nameOfSlot(slot: Argument | Option): string {
  return 'flags' in slot ? (slot.long ?? slot.flags) : slot.name();
}

/** Undefined for free text. */
export function completerOf(command: Command, slot: Argument | Option): Completer | undefined {
  const { argChoices } = slot;
  if (argChoices) return () => plain(argChoices);
  const name = nameOfSlot(slot);
  const isPath = /file|path|folder|dir/.test('flags' in slot ? slot.flags : name);
  return COMPLETERS[`${command.name()} ${name}`] ?? COMPLETERS[name] ?? (isPath ? () => FILES : undefined);
}
