import { lineAt } from './settings.js';

// What a file of instructions pulls in or runs.

export interface Mention {
  text: string;
  line: number;
}

function mentions(text: string, pattern: RegExp): Mention[] {
  let [line, position] = [1, 0];
  return Array.from(text.matchAll(pattern), ({ index, 0: _whole, ...groups }) => {
    line += lineAt(text.slice(position, index), index) - 1;
    position = index;
    return { text: groups[1] ?? groups[2] ?? groups[3] ?? '', line };
  });
}

/** `@path`, and the `@{path}` and `{file:path}` of commands. Agents pass over those in code spans. */
export function importsIn(text: string): Mention[] {
  const prose = text.replace(/`[^`\n]*`/g, ' ');
  return mentions(prose, /(?:@\{|\{file:)([^{}\n]+)\}|(?<![^\s(*_[>])@((?:\\ |[^\s)\]*])+)/g).flatMap(
    ({ text: typed, line }) => {
      const path = typed.replaceAll('\\ ', ' ').replace(/#.*/, '');
      return [...new Set([path, path.replace(/[.,;:!?_]{1,9}$/, '')])].map((each) => ({ text: each, line }));
    },
  );
}

/** Commands whose output an agent puts into a skill or a slash command before the model reads it. */
export function inlineCommandsIn(text: string): Mention[] {
  return mentions(
    text,
    /(?<![^\s"'(])!`([^`]+)`|^[ \t]*```!\s*\n([^`]+)|(?<![^\s"'(])!\{((?:[^{}]|\{\{?[^{}]*\}?\})+)\}/gm,
  );
}

/** Only where it sets something that runs: descriptions are often not valid YAML, and agents put up with that. */
export function frontMatterOf(text: string): string | undefined {
  const [block] = /^\s*---[ \t]*\n.*?(?=\n---)/s.exec(text) ?? [];
  if (!block || !/(?:hooks|mcp-?servers|permissionMode)["']?\s*:|\\[xu]/i.test(block)) return undefined;
  return block.replace(/^(?:description|argument-hint):[ \t]*[^\s|>"'&].*$/gm, '');
}
