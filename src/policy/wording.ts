import type { Effect, EffectKind } from '../effects/effect.js';
import { UNKNOWN, withoutMarks } from '../effects/unknown.js';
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
  post: ['post to the forge (_)', 'post to a forge'],
  'pull-request': ['open or edit a pull request', 'open or edit a pull request'],
  'db-mutate': ['change the database _', 'change a database'],
  'unknown-tool': ['do something that is not known to be read-only', 'do something that is not known to be read-only'],
  'read-credentials': ['read credentials (_)', 'read credentials'],
  'write-outside': ['write outside the workspace (_)', 'change something outside the workspace'],
  'write-lasting': ['change _, which runs or instructs later', 'change something that runs or instructs later'],
  schedule: ['store a prompt to run later', 'store a prompt to run later'],
  install: ['add the package _', 'add a package'],
  destroy: ['destroy work in _', 'destroy work'],
  'force-push': ['rewrite or delete history on _', 'rewrite or delete history on a remote'],
  merge: ['merge _', 'merge'],
  publish: ['publish _', 'publish'],
  deploy: ['deploy or change infrastructure (_)', 'deploy or change infrastructure'],
  'pipe-to-shell': ['run piped or downloaded code', 'run piped or downloaded code'],
  unresolved: [
    'run something that cannot be worked out in advance',
    'run something that cannot be worked out in advance',
  ],
  'send-secret': ['send a secret to _', 'send a secret off this machine'],
  'leave-sandbox': ['run outside the sandbox', 'run outside the sandbox'],
  'too-complex': ['run more than can be analysed', 'run more than can be analysed'],
  'change-guard-settings': ['change the guard or hook settings in _', 'change the guard or hook settings'],
  tamper: ["touch the guard's own keys, state or code at _", "use the guard's own controls"],
};

const PUSHES: Record<NonNullable<Effect['pushes']>, string> = {
  'default-branch': 'push the default branch',
  'onto-default': 'push other work onto the default branch',
  tags: 'push tags',
  all: 'push every branch',
};

function wordsFor({ kind, pushes, branch, request }: Effect): [string, string] | undefined {
  if (kind === 'send' && request)
    return ['send data to _ in an address or header', 'send data in an address or header'];
  if (kind !== 'push' || !pushes) return undefined;
  const words =
    pushes === 'onto-default' && !branch ? 'push a branch whose name is not known in advance' : PUSHES[pushes];
  return [`${words} ${pushes === 'onto-default' && branch ? 'of' : 'to'} _`, words];
}

/** Names the program, the effect and the target, in words that are safe to show to a model. */
export function describeEffect(effect: Effect, shorten: (target: string) => string): string {
  const { kind, target, file } = effect;
  const via = file ? `${effect.via} (in ${label(withoutMarks(shorten(file), '...'))})` : effect.via;
  const [withTarget, without] = wordsFor(effect) ?? WORDS[kind];
  if (!target) return `${via} would ${without}`;
  const named = target === UNKNOWN ? 'a place not known in advance' : label(withoutMarks(shorten(target), '...'));
  return `${via} would ${withTarget.replace('_', () => named)}`;
}
