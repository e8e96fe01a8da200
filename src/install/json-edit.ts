import { isDeepStrictEqual } from 'node:util';
import { getNodePath, getNodeValue, type Node } from 'jsonc-parser';
import { Problem } from '../text/problem.js';
import type { Edit, Entry, Notes } from './installer.js';
import { append, detach, hasComment, interior, lineEnding, parseObject, withInterior } from './json-text.js';

// Notes: under a container's path, the blanks that it held while empty; under BLANK, a file of blanks only.
const BLANK = 'blank';
const MAX_HOOKS = 200;

interface Hooks {
  entries(): Entry[];
  /** Whether a list element is a hook of ours, from this install or an older one. */
  isOurs(element: unknown): boolean;
}

function noteKey(container: Node): string {
  return JSON.stringify(getNodePath(container));
}

function plain(node: Node): unknown {
  return structuredClone(getNodeValue(node));
}

/** The deepest container that exists on the way to the list at `path`, and the keys still missing below it. */
function descend(root: Node, path: string[], label: string): { node: Node; missing: string[] } {
  let node = root;
  for (const [index, key] of path.entries()) {
    const name = path.slice(0, index + 1).join('.');
    const matches = (node.children ?? []).filter((property) => property.children?.[0]?.value === key);
    if (matches.length > 1) throw new Problem(`${label} has "${name}" twice`, 'merge the two; nothing was changed');
    const child = matches[0]?.children?.[1];
    if (!child) return { node, missing: path.slice(index) };
    const wanted = index === path.length - 1 ? 'array' : 'object';
    if (child.type !== wanted) {
      throw new Problem(`"${name}" in ${label} is not an ${wanted}`, 'correct the file; nothing was changed');
    }
    node = child;
  }
  return { node, missing: [] };
}

function addEntry(text: string, entry: Entry, notes: Notes, label: string): string {
  const { node, missing } = descend(parseObject(text, label), entry.path, label);
  if (!node.children?.length) notes[noteKey(node)] = hasComment(text, node) ? '' : interior(text, node);
  if (missing.length === 0) return append(text, node, entry.value);
  const value = missing.slice(1).reduceRight<unknown>((inner, key) => ({ [key]: inner }), [entry.value]);
  return append(text, node, value, missing[0]);
}

function findOurs(node: Node, hooks: Hooks): Node[] {
  if (node.type === 'object' && node.parent?.type === 'array' && hooks.isOurs(getNodeValue(node))) return [node];
  return (node.children ?? []).flatMap((child) => findOurs(child, hooks));
}

/** The hook, together with the containers that exist only to hold it. */
function withWrappers(text: string, hook: Node, notes: Notes): Node {
  const container = hook.parent as Node;
  if (!container.parent) return hook;
  const outer = container.parent.type === 'property' ? container.parent : container;
  // A group that has lost its list of hooks means nothing, whatever matcher it has.
  if (container.type === 'object' && container.parent.type === 'array') return withWrappers(text, outer, notes);
  const wasThere = noteKey(container) in notes || hasComment(text, container);
  return container.children?.length === 1 && !wasThere ? withWrappers(text, outer, notes) : hook;
}

function removeOurs(original: string, hooks: Hooks, notes: Notes, label: string): string {
  let text = original;
  for (;;) {
    const ours = findOurs(parseObject(text, label), hooks);
    if (ours.length > MAX_HOOKS) throw new Problem(`${label} has over ${MAX_HOOKS} devops hooks`, 'delete them');
    const hook = ours.at(-1);
    if (!hook) return text;
    const target = withWrappers(text, hook, notes);
    const container = target.parent as Node;
    const emptied = container.children?.length === 1 && !hasComment(text, container);
    text = emptied ? withInterior(text, container, notes[noteKey(container)] ?? '') : detach(text, target);
  }
}

function isWired(root: Node, hooks: Hooks, label: string): boolean {
  const entries = hooks.entries();
  const present = entries.filter(({ path, value }) => {
    const { node, missing } = descend(root, path, label);
    return missing.length === 0 && node.children?.some((child) => isDeepStrictEqual(plain(child), value));
  });
  return present.length === entries.length && findOurs(root, hooks).length === entries.length;
}

/** Puts an agent's hook entries into JSON that may have comments. `label` names the file in errors. */
export function jsonEdit(hooks: Hooks, label: string): Edit {
  const isEmpty = (text: string): boolean => /^\s*\{\s*\}\s*$/.test(text);
  return {
    isEmpty,
    add(current, known) {
      const notes = { ...known };
      let text = current ?? '';
      if (text.trim() === '') {
        if (current !== undefined) notes[BLANK] = current;
        text += `{}${lineEnding(text)}`;
      }
      if (isWired(parseObject(text, label), hooks, label)) return { text, notes };
      text = removeOurs(text, hooks, notes, label);
      for (const entry of hooks.entries()) text = addEntry(text, entry, notes, label);
      return { text, notes };
    },
    remove(current, notes) {
      if (current.trim() === '') return current;
      const text = removeOurs(current, hooks, notes, label);
      return text !== current && isEmpty(text) ? (notes[BLANK] ?? text) : text;
    },
  };
}
