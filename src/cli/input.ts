import { createReadStream } from 'node:fs';
import { type Context, openProject } from '../guard/context.js';
import { MAX_SCAN_CHARS } from '../guard/examine.js';
import { thisMachine } from '../guard/machine.js';
import { codeOf } from '../platform/read.js';
import { Problem } from '../text/problem.js';

const MAX_JSONL_BYTES = 400 * 1024 * 1024;
const CAUSES: Record<string, string> = { ENOENT: 'does not exist', EISDIR: 'is a folder' };

export function nameOfInput(file: string | undefined): string {
  return file === undefined || file === '-' ? 'stdin' : file;
}

/** A file, or stdin for `-` or no name. Bytes that are not UTF-8 become U+FFFD, as they would for an agent. */
export async function readInput(file: string | undefined, limit: number = MAX_SCAN_CHARS): Promise<string> {
  const name = nameOfInput(file);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === undefined || file === '-' ? process.stdin : createReadStream(file)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit) break;
    }
  } catch (error) {
    throw new Problem(
      `${name} ${CAUSES[codeOf(error) ?? ''] ?? `cannot be read (${codeOf(error)})`}`,
      'name a file that you may read',
    );
  }
  if (size > limit) throw new Problem(`${name} is larger than ${limit} bytes`, 'split it');
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  // Read as UTF-8, such a file would look harmless whatever it says.
  if (text.startsWith('\ufffd\ufffd') && text.includes('\0'))
    throw new Problem(`${name} is UTF-16, not UTF-8`, 'save it as UTF-8');
  return text;
}

/** What people give in place of JSON Lines, by how it starts. */
const NOT_ROWS = [
  [/^\s*\[/, 'is one JSON array', "convert it with `jq -c '.[]'`"],
  [/^\s*\{ *\n/, 'spreads an object over several lines', 'convert it with `jq -c .`'],
  [/^\s*```/, 'starts with a Markdown fence', 'remove the fences'],
] as const;

/** The text of a JSON Lines file, with every line ending in a line feed alone. */
export async function readJsonLines(file: string | undefined): Promise<string> {
  const text = (await readInput(file, MAX_JSONL_BYTES)).replace(/\r\n?/g, '\n');
  for (const [start, cause, fix] of NOT_ROWS)
    if (start.test(text)) throw new Problem(`${nameOfInput(file)} ${cause}, where one object a line is expected`, fix);
  return text;
}

/** A person's command stops at a problem, rather than carry on with the defaults. */
export function sound<Opened extends { fault?: Problem }>(context: Opened): Opened {
  if (context.fault) throw context.fault;
  return context;
}

export function thisProject(): Context {
  return openProject(thisMachine(), process.cwd());
}
