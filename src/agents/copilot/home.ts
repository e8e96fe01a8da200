import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { readBytes } from '../../config/read.js';

const MAX_TRANSCRIPT_BYTES = 500 * 1024 * 1024;
const FORKED = '"infoType":"fork","message":"Forked from ';

export function copilotHome(): string {
  return resolve(process.env.COPILOT_HOME || join(homedir(), '.copilot'));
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
