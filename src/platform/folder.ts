import { type JsonObject, parseObject } from '../text/json.js';

/** The version that every stored record carries as `v`. */
export const STATE_VERSION = 1;

/** A folder of state files. Names are relative and use `/`; folders are made as they are needed. */
export interface Folder {
  readonly path: string;
  read(name: string): string | undefined;
  list(name: string): readonly string[];
  stat(name: string): { size: number; modified: number } | undefined;
  /** Exclusive and whole: of any number of racing callers, exactly one gets true. */
  create(name: string, text: string): boolean;
  /** Makes sure that a file exists, even where there is no room for its text. */
  mark(name: string, text: string): void;
  /** Readers see the old text or the new, never a part. */
  replace(name: string, text: string): void;
  appendLine(name: string, line: string): void;
  rename(from: string, to: string): void;
  remove(name: string): void;
  removeIfEmpty(name: string): void;
  /** For rotation and upkeep, never for a one-shot decision. False if the lock was not to be had in time. */
  locked(waitMs: number, work: () => void): boolean;
}

export function record(fields: object): string {
  return JSON.stringify({ v: STATE_VERSION, ...fields });
}

/**
 * The records of JSON Lines that hold some text: searching costs far less than parsing each line. A line that a crash
 * or a full disk cut short is passed over.
 */
export function* recordsHolding(lines: string, sought: string): Generator<JsonObject> {
  for (let at = lines.indexOf(sought); at >= 0; ) {
    const end = lines.indexOf('\n', at);
    const line = parseObject(lines.slice(lines.lastIndexOf('\n', at) + 1, end < 0 ? undefined : end));
    if (line) yield line;
    at = end < 0 ? end : lines.indexOf(sought, end + 1);
  }
}

export function now(): string {
  return new Date().toISOString();
}

/** Whether a line is the start of a record and no more, as a crash or a full disk leaves one. */
export function isCutShort(line: string): boolean {
  const start = record({}).slice(0, -1);
  return (line.startsWith(start) || start.startsWith(line)) && !parseObject(line) && !/"\}$/.test(line);
}
