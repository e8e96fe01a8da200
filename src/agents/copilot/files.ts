import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { ToolCall } from '../../effects/effect.js';
import { isInside } from '../../effects/paths.js';
import { readBytes } from '../../platform/read.js';
import { isObject, parseObject } from '../../text/json.js';

// What Copilot's events leave out, and its files tell.

const MAX_CONFIG_BYTES = 1024 * 1024;
const MAX_TRANSCRIPT_BYTES = 500 * 1024 * 1024;
const FORKED = '"infoType":"fork","message":"Forked from ';

export function copilotHome(): string {
  return resolve(process.env.COPILOT_HOME || join(homedir(), '.copilot'));
}

function projectOf(cwd: string): string {
  return resolve(process.env.COPILOT_PROJECT_DIR || cwd);
}

function serversIn(file: string): string[] {
  try {
    const servers = parseObject(new TextDecoder().decode(readBytes(file, MAX_CONFIG_BYTES)))?.mcpServers;
    return isObject(servers) ? Object.keys(servers) : [];
  } catch {
    // Its tools are then judged by their whole names, as those of a server from the command line are.
    return [];
  }
}

export function mcpServers(cwd: string): string[] {
  const inProject = ['.mcp.json', '.github/mcp.json'].map((name) => join(projectOf(cwd), name));
  return ['github-mcp-server', ...[join(copilotHome(), 'mcp-config.json'), ...inProject].flatMap(serversIn)];
}

/** Once a file is viewed, Copilot sends the instructions of the folders above it as a user's message, with no hook. */
export function nestedInstructions({ name, input, cwd }: ToolCall): string[] {
  if (name !== 'view' || typeof input.path !== 'string') return [];
  const root = projectOf(cwd);
  const found: string[] = [];
  for (let at = dirname(resolve(cwd, input.path)); at !== root && isInside(at, root); at = dirname(at))
    found.push(join(at, 'AGENTS.md'), join(at, 'GEMINI.md'));
  return found;
}

/** A fork starts as a resumed session with a new id. Only its transcript names the parent. Undefined for any other. */
export function parentsOfFork(session: string): string[] | undefined {
  try {
    const transcript = readBytes(join(copilotHome(), 'session-state', session, 'events.jsonl'), MAX_TRANSCRIPT_BYTES);
    if (!transcript) return undefined;
    const at = transcript.lastIndexOf(FORKED);
    // Once a fork has had a turn of its own, what its parent reads is no longer in its history.
    if (at < 0 || transcript.includes('{"type":"assistant.', at)) return undefined;
    const [line = ''] = transcript.toString('latin1', at, at + 4096).split('\n');
    return Array.from(line.matchAll(/\(([\w-]{36})\)/g), ([, id = '']) => id);
  } catch {
    // With no parent named, the session takes on the level of every session in the project.
    return [];
  }
}
