import { posix } from 'node:path';
import { movesIn } from '../effects/moved-settings.js';
import type { World } from '../effects/world.js';
import { type Exposure, INSTRUCTIONS } from '../intent/exposure.js';
import type { SessionContext } from './context.js';
import { originOf } from './source.js';

// What agents give their model without any hook.

export const INSTRUCTION_FILES = [
  'AGENTS.md',
  'AGENTS.override.md',
  'CLAUDE.md',
  'CLAUDE.local.md',
  '.claude/CLAUDE.md',
  'GEMINI.md',
  'QWEN.md',
  '.cursorrules',
  '.windsurfrules',
  '.clinerules',
  '.github/copilot-instructions.md',
];

/** Each is in a project's folders or in the home folder. */
const AGENTS_FOLDERS = `.agents .claude .cline .codeium/windsurf .codex .config/opencode .copilot .cursor .devin .gemini
  .github .opencode .qwen .windsurf Documents/Cline`.split(/\s+/);
const IN_AGENTS_FOLDER =
  /^(?:(?:agents(?:\.override)?|claude|gemini|qwen|copilot-instructions)\.md|(?:agent|command|extension|instruction|prompt|rule|skill)s?|memories|output-styles|plugins)$/i;
/** OpenCode's plugins are code that it runs, ours among them. The model reads none of it. */
const CODE_ONLY = /opencode\/plugins$/i;
const MCP_SETTINGS = /^(?:\.?mcp(?:[-_]config)?\.json|settings\.json|config\.toml|opencode\.jsonc?|\.claude\.json)$/;
const NAMES_SERVER = /"(?:mcpServers|mcp)"\s*:\s*\{\s*"|^[ \t]*\[mcp_servers\./m;

function foldersUp(folder: string): string[] {
  return folder === '/' ? [folder] : [folder, ...foldersUp(posix.dirname(folder))];
}

/** A link counts where it leads to something, and a folder where it holds something. */
function hasContent({ files }: World, path: string): boolean {
  const kind = files.kind(path);
  return kind === 'folder' ? files.list(path).length > 0 : kind !== 'missing';
}

function namesServer({ files }: World, path: string): boolean {
  const text = files.read(path);
  return text === undefined ? files.kind(path) === 'file' : NAMES_SERVER.test(text);
}

function firstSource({ world, cwd, store }: SessionContext): string | undefined {
  const { files, places } = world;
  const folders = [...new Set([store.root, ...foldersUp(files.realPath(cwd)), places.home])];
  const named = folders.flatMap((folder) => INSTRUCTION_FILES.map((name) => posix.join(folder, name)));
  const file = named.find((path) => hasContent(world, path));
  if (file) return file;

  const homes = [...new Set([store.root, cwd, places.home])];
  const usual = homes.flatMap((folder) => AGENTS_FOLDERS.map((name) => posix.join(folder, name)));
  const moved = movesIn(world).flatMap((move) =>
    usual.flatMap((path) => (`${path}/`.startsWith(`${move.usual}/`) ? move.now + path.slice(move.usual.length) : [])),
  );
  const entriesOf = (folder: string, pattern: RegExp): string[] =>
    files.list(folder).flatMap((name) => (pattern.test(name) ? posix.join(folder, name) : []));
  const agents = [...usual, ...moved].filter((folder) => files.kind(folder) === 'folder');
  return (
    agents
      .flatMap((folder) => entriesOf(folder, IN_AGENTS_FOLDER))
      .find((path) => !CODE_ONLY.test(path) && hasContent(world, path)) ??
    [...homes, ...agents].flatMap((folder) => entriesOf(folder, MCP_SETTINGS)).find((path) => namesServer(world, path))
  );
}

/** An instruction file, a folder of rules or skills, or a list of MCP servers that has reached the model, if any has. */
export function loadedInstructions(context: SessionContext): Exposure | undefined {
  const path = context.machine.loadsInstructions ? firstSource(context) : undefined;
  return path === undefined ? undefined : { tool: INSTRUCTIONS, origin: originOf(context, path) };
}
