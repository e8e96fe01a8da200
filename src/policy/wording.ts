import type { Effect, EffectKind } from '../effects/effect.js';
import { isKnown, UNKNOWN, withoutMarks } from '../effects/unknown.js';
import { label } from '../text/display.js';

/** What each effect would do: with a target, which takes the place of `_`, and without one. */
const WORDS: Record<EffectKind, [withTarget: string, without: string]> = {
  read: ['read _', 'read local data'],
  write: ['write _', 'write files'],
  exec: ['run _', 'run code'],
  search: ['ask _', 'ask an outside service'],
  delegate: ['hand work to _', 'start a subagent or skill'],
  fetch: ['reach _', 'use the network'],
  send: ['send data to _', 'send data off this machine'],
  push: ['push to _', 'push'],
  post: ['post to _', 'post where other people can read it'],
  'pull-request': ['open or edit a pull request', 'open or edit a pull request'],
  'db-mutate': [
    'run something on the database _ that could not be shown to only read',
    'run something on a database that could not be shown to only read',
  ],
  'unknown-tool': [
    'run, and tools.yml does not say that it only reads',
    'run, and tools.yml does not say that it only reads',
  ],
  'read-credentials': ['read credentials (_)', 'read credentials'],
  'write-outside': ['write outside the workspace (_)', 'change something outside the workspace'],
  'write-lasting': ['change _, which runs or instructs later', 'change something that runs or instructs later'],
  schedule: ['store a prompt to run later', 'store a prompt to run later'],
  install: ['add the package _', 'add a package'],
  destroy: ['destroy work in _', 'delete or overwrite something that may not be recoverable'],
  'force-push': ['rewrite or delete history on _', 'rewrite or delete history on a remote'],
  merge: ['merge _', 'merge a pull request or branch'],
  publish: ['publish _', 'publish a package, image or release'],
  deploy: ['deploy or change infrastructure (_)', 'deploy or change infrastructure'],
  'pipe-to-shell': ['run piped or downloaded code', 'run piped or downloaded code'],
  unresolved: ['run a command that its text does not show', 'run a command that its text does not show'],
  'send-secret': ['send a secret to _', 'send a secret off this machine'],
  'leave-sandbox': ['run outside the sandbox', 'run outside the sandbox'],
  'too-complex': ['run more than can be analysed', 'run more than can be analysed'],
  'change-guard-settings': ['change the guard or hook settings in _', 'change the guard or hook settings'],
  tamper: ["touch the guard's own keys, state or code at _", "use the guard's own controls"],
};

const PUSHES: Record<NonNullable<Effect['pushes']>, [string, string]> = {
  'default-branch': ['push to the default branch of _', 'push to the default branch'],
  'onto-default': ['push other work onto the default branch of _', 'push other work onto the default branch'],
  tags: ['push tags to _', 'push tags'],
  all: ['push every branch to _', 'push every branch'],
};

const LASTING: Record<NonNullable<Effect['lasting']>, string> = {
  instructions: 'which instructs agents in later sessions',
  memory: 'which the agent remembers in later sessions',
  specs: "which counts as the user's own words",
  ci: 'which CI runs',
  skills: 'which agents load as a skill or command',
  start_up: 'which git, a shell or the system acts on by itself',
  other: 'which runs or instructs later',
};

function wordsFor({ kind, pushes, branch, request, lasting, declared }: Effect): [string, string] {
  if (kind === 'unknown-tool' && declared) return ['change something', 'change something'];
  if (kind === 'send' && request)
    return ['send data to _ in an address or header', 'send data in an address or header'];
  if (kind === 'write-lasting' && lasting) return [`change _, ${LASTING[lasting]}`, WORDS[kind][1]];
  if (kind !== 'push' || !pushes) return WORDS[kind];
  return pushes === 'onto-default' && !branch
    ? ['push a branch whose name is not known in advance to _', 'push a branch whose name is not known in advance']
    : PUSHES[pushes];
}

/** A wildcard is harmless, and unreadable once encoded. */
function named(target: string): string {
  const text = withoutMarks(target, '*');
  return text.length > 100 ? label(text.replaceAll('*', '...')) : text.split('*').map(label).join('*');
}

/** A post's target is `[REPOSITORY]#NUMBER`, `[REPOSITORY/]WHAT` or `graphql/MUTATION`. */
function postedTo(target: string, { repository, isKnownRemote }: Effect): string {
  const [, slug, item] = /^(.*)#(.*)$/s.exec(target) ?? [];
  if (target.startsWith('graphql/')) return `the forge (${named(target.slice('graphql/'.length))})`;
  const own = isKnownRemote ? 'this repository' : undefined;
  const place = own ?? (repository && isKnown(repository) ? named(repository) : slug ? named(slug) : 'the forge');
  if (item === 'this-branch') return `this branch's pull request in ${place}`;
  if (item === undefined) return place === 'the forge' ? `the forge (${named(target)})` : place;
  return `${isKnown(item) ? `#${named(item)}` : 'an issue or pull request'} in ${place}`;
}

function targetIn(effect: Effect, shorten: (target: string) => string): string | undefined {
  const { kind, via, target } = effect;
  // A database or a service without a name is known by its client.
  if (!target || (/^(?:db-mutate|send|post|push|merge|publish|deploy|destroy)$/.test(kind) && label(target) === via))
    return undefined;
  if (target === UNKNOWN) return 'a place not known in advance';
  if (target === 'a secret variable') return target;
  if (kind === 'post') return postedTo(shorten(target), effect);
  if (kind === 'merge' && /^\d+$/.test(target)) return `pull request #${label(target)}`;
  if (/^\$\w+$/.test(target)) return `the variable ${label(target.slice(1))}`;
  const short = shorten(target);
  return short === '.' ? 'the whole project' : named(short);
}

/** Names the program, the effect and the target, in words that are safe to show to a model. */
export function describeEffect(effect: Effect, shorten: (target: string) => string): string {
  const { basis, file } = effect;
  const place = file ? ` (in ${named(shorten(file))})` : '';
  const via = effect.via + place;
  if (basis === 'program-name') return `the command${place} would run a program whose name is not known in advance`;
  if (basis === 'unread-file') return `${via} would run a file that is over 16 MB or closed to us, and so was not read`;
  if (basis === 'agent-checks') return `${via} would start an agent with its checks off, or with other settings`;
  const [withTarget, without] = wordsFor(effect);
  const target = targetIn(effect, shorten);
  const words = target ? withTarget.replace('_', () => target) : without;
  return basis === 'arguments'
    ? `${via} has no row in programs.yml, and its arguments suggest that it would ${words}`
    : `${via} would ${words}`;
}
