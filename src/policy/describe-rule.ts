import type { Rule } from './rule.js';
import type { Scope } from './scopes.js';

/** `_` stands for the target. */
const COVERS: Partial<Record<Rule['kind'] | Scope['kind'], [withTarget: string, without: string]>> = {
  push: [
    'pushes to branches of _, but not to its default branch, and no tags, force or deletion',
    "pushes to branches of this repository's remotes, but not to a default branch, and no tags, force or deletion",
  ],
  post: [
    'opening, editing and commenting on issues and pull requests of _, but no merging, approving or settings',
    'opening, editing and commenting on issues and pull requests, but no merging, approving or settings',
  ],
  'pull-request': ['opening and editing pull requests of _', 'opening and editing pull requests'],
  fetch: ['reading from _, but not sending data to it', 'reading from any host, but not sending data'],
  send: [
    'sending data to _, but never a secret',
    'sending data to hosts other than forges and registries, but never a secret',
  ],
  'write-outside': ['writing in _, but not credentials or files that run later', 'changes outside the workspace'],
  'write-lasting': ['changing _', 'changing instruction files and specs'],
  'read-credentials': ['reading the credentials in _', 'reading credentials'],
  'db-mutate': ['changing the database _', 'changing any database'],
  install: ['adding the package _', 'adding packages'],
  destroy: ['deleting or discarding _', 'deleting or discarding work in the project'],
  tool: ['calling the tool _', ''],
  'unknown-tool': ['calling the tool _', 'calling tools that are not known to be read-only'],
  recipient: ['aiming an allowed tool at _', ''],
  schedule: ['storing prompts to run later, with _', 'storing prompts to run later'],
  run: ['running _, but not what code written in a session does', ''],
  write: ['writing _', 'writing in the workspace'],
  exec: ['running _', 'running programs'],
  search: ['searching with _', 'searching'],
  merge: ['merging _', 'merging'],
  publish: ['publishing _', 'publishing'],
  deploy: ['deploying _', 'deploying and changing infrastructure'],
};

/** What an `allow`, or a remembered yes, covers. The target is other people's text, still to be escaped. */
export function describeCover(cover: Rule | Scope): string {
  const { kind, target } = cover;
  const [remote, named] = target?.split(' ') ?? [];
  if ('isDefaultBranch' in cover) return `pushes to the default branch of ${target}, but no force or deletion`;
  if (kind === 'push' && named) return `pushes to the branch ${named} of ${remote}, but no force or deletion`;
  const [withTarget, without] = COVERS[kind] ?? [`${kind} _`, kind];
  return target === undefined ? without : withTarget.replace('_', () => target);
}
