import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import leven from 'leven';
import * as v from 'valibot';
import { sha256Hex } from '../crypto/digest.js';
import { faultAt, isMissing, readBytes, statOf } from '../platform/read.js';
import { whileUnchanged } from '../platform/unchanged.js';
import { decode } from '../text/decode.js';
import { label, visibleLine } from '../text/display.js';
import { isObject } from '../text/json.js';
import { messageOf, Problem } from '../text/problem.js';

/** How a schema's complaint about a key goes on. */
export const KNOWN_KEYS = 'unknown key; the keys here are ';
const MAX_BYTES = 1024 * 1024;
const MAX_FILES = 200;
const YAML_ENDING = /\.ya?ml$/i;
const LINE_END = /\r\n?|\n/g;
/** What pasting from a web page or a chat leaves behind, and no parser's message explains. */
const PASTING_SLIPS = [
  [/^[ -]*(?:[\w-]+:)?\u00a0/, 'type plain spaces in place of the no-break ones on'],
  [/^```/, 'remove the Markdown fence on'],
] as const;

export interface ConfigFile {
  /** Relative to its layer's root. */
  name: string;
  path: string;
  bytes: Buffer;
  digest: string;
}

const listed = whileUnchanged<readonly string[]>();
const stamped = whileUnchanged<ConfigFile>();

function namesIn(folder: string): readonly string[] {
  try {
    const stats = statSync(folder, { throwIfNoEntry: false });
    return stats?.isDirectory() ? listed(folder, stats, () => readdirSync(folder).sort()) : [];
  } catch (error) {
    // A folder that is closed to us may hold a `deny`.
    if (isMissing(error)) return [];
    throw faultAt(folder, error);
  }
}

/** The file as it is now. One that has not changed since it was last read is not read again. */
function currentFile(root: string, name: string): ConfigFile {
  const path = `${root}/${name}`;
  const read = (): ConfigFile => {
    const bytes = readBytes(path, MAX_BYTES);
    if (!bytes) throw new Problem(`${path} is a link to nothing`, 'mend or remove it');
    return { name, path, bytes, digest: sha256Hex(bytes) };
  };
  const stats = statOf(path);
  return stats ? stamped(path, stats, read) : read();
}

/** Where a layer's files are kept. */
export interface Shelf {
  namesIn(folder: string): readonly string[];
  currentFile(root: string, name: string): ConfigFile;
}

export const DISK: Shelf = { namesIn, currentFile };

/** Returns a function that reads a section's files in one layer: `PATH.yml`, then those in `PATH.d/`. */
export function layerReader(
  root: string,
  shelf: Shelf = DISK,
): (sectionPath: string, isWanted?: (name: string) => boolean) => ConfigFile[] {
  const spellings = new Map<string, string[]>();
  for (const folder of ['governance', 'cost-controls']) {
    for (const name of shelf.namesIn(join(root, folder))) {
      const usual = `${folder}/${name.toLowerCase().replace(YAML_ENDING, '.yml')}`;
      spellings.set(usual, [...(spellings.get(usual) ?? []), `${folder}/${name}`]);
    }
  }
  return (sectionPath, isWanted = () => true) => {
    const names = [...(spellings.get(`${sectionPath}.yml`) ?? [])];
    if (names.length > 1) throw new Problem(`${root} has both ${names.join(' and ')}`, 'keep one of them');
    for (const folder of spellings.get(`${sectionPath}.d`)?.filter((name) => isWanted(`${name}/`)) ?? []) {
      const inside = shelf
        .namesIn(join(root, folder))
        .filter((name) => YAML_ENDING.test(name) && !name.startsWith('.'));
      if (inside.length > MAX_FILES)
        throw new Problem(`${join(root, folder)} has over ${MAX_FILES} files`, 'join some');
      names.push(...inside.map((name) => `${folder}/${name}`));
    }
    return names.filter(isWanted).map((name) => shelf.currentFile(root, name));
  };
}

function fixFor(file: ConfigFile): string {
  const lines = new TextDecoder().decode(file.bytes).split(LINE_END);
  for (const [slip, fix] of PASTING_SLIPS) {
    const index = lines.findIndex((line) => slip.test(line));
    if (index >= 0) return `${fix} line ${index + 1}`;
  }
  return 'correct or remove that file';
}

/** A refusal carries this to the model, so whatever it quotes of the file is cut down to one harmless word. */
export function mistakeIn(file: ConfigFile, cause: string): Problem {
  const tamed = cause.replace(/(?<=not |received |: )(["`]).*\1/gs, (quote) => label(quote.slice(1, -1).slice(0, 40)));
  const path = file.path.slice(0, -file.name.length) + label(file.name);
  return new Problem(`${path}: ${visibleLine(tamed.slice(0, 300))}`, fixFor(file));
}

export function parseYaml(file: ConfigFile): unknown {
  // The parser takes a lone CR for text, so a comment on the first line would swallow the whole file.
  const text = decode(file.bytes, file.path).replace(LINE_END, '\n');
  const yaml: typeof import('yaml') = require('yaml');
  const lineCounter = new yaml.LineCounter();
  try {
    const options = { lineCounter, merge: true, prettyErrors: false, resolveKnownTags: false } as const;
    const documents = yaml.parseAllDocuments(text, { ...options, logLevel: 'error' });
    for (const document of documents) {
      const { errors, warnings } = document;
      const anchors = new Set<string | undefined>();
      yaml.visit(document, {
        Node(_, node) {
          if (!yaml.isAlias(node)) anchors.add(node.anchor);
          else if (!anchors.has(node.source)) {
            const at = node.range?.[0] ?? 0;
            throw new yaml.YAMLParseError([at, at], 'BAD_ALIAS', 'a value that starts with * needs quotes around it');
          }
        },
      });
      if (errors[0]) throw errors[0];
      // The parser would drop the tag and go on: `!deploy now` would be `now`.
      const tag = warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
      if (tag) throw new yaml.YAMLParseError(tag.pos, tag.code, 'a value that starts with ! needs quotes around it');
    }
    const [first, second] = documents.filter(({ contents }) => !yaml.isScalar(contents) || contents.value !== null);
    if (second)
      throw new yaml.YAMLParseError(
        [second.range[0], second.range[1]],
        'MULTIPLE_DOCS',
        'a second document starts at this ---',
      );
    return first?.toJS() ?? {};
  } catch (error) {
    const where = error instanceof yaml.YAMLError ? `line ${lineCounter.linePos(error.pos[0]).line}: ` : '';
    throw mistakeIn(file, `${where}${messageOf(error)}`);
  }
}

function isSlip(key: string, complaint: string): boolean {
  const known = complaint.split(KNOWN_KEYS)[1]?.split(', ') ?? [];
  return known.some((ours) => ours[0] === key[0] && leven(ours, key) === 1);
}

/** Whether a file has none of our keys at its top, not even with a slip of one letter, and so is another tool's. */
export function isForeign(file: ConfigFile, schema: v.GenericSchema<unknown, unknown>): boolean {
  const parsed = parseYaml(file);
  const isUnknown = ([key, value]: [string, unknown]): boolean => {
    const [issue] = v.safeParse(schema, { [key]: value }).issues ?? [];
    return issue?.expected === 'never' && issue.path?.length === 1 && !isSlip(key.toLowerCase(), issue.message);
  };
  return !isObject(parsed) || (Object.keys(parsed).length > 0 && Object.entries(parsed).every(isUnknown));
}

export function parseFile<File>(file: ConfigFile, schema: v.GenericSchema<unknown, File>): File {
  const result = v.safeParse(schema, parseYaml(file), { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const where = v.getDotPath(issue)?.replace(/.*?(?= \(given twice\)$|$)/s, label);
  throw mistakeIn(file, where ? `${where}: ${issue.message}` : issue.message);
}
