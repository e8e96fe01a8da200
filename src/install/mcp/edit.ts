import { isDeepStrictEqual } from 'node:util';
import { visibleLine } from '../../text/display.js';
import type { JsonObject } from '../../text/json.js';
import { tried } from '../../text/outcome.js';
import { Problem } from '../../text/problem.js';
import type { Span } from '../../text/span.js';
import type { Client } from './clients.js';
import { BEARER, PASSED_ON, tableOf, urlKeyOf, variableFor, wordsOf, wrapperLength } from './entry.js';
import { dataAt, type Outline, outlineOf, type Path, type Value } from './outline.js';

// Wrapping only inserts words, renames keys and moves the person's own words as they spelled them, so unwrapping gives
// the same bytes back with no copy of the file. Each result is parsed again and compared with what it should say.

interface Splice extends Span {
  text: string;
}

const NOWHERE: Value = { start: 0, end: 0, next: () => '' };
const listed = (words: readonly string[]): string => words.map((word) => JSON.stringify(word)).join(', ');
const insertion = (at: number, text: string): Splice => ({ start: at, end: at, text });
const between = (start: number, end: number, text = ''): Splice => ({ start, end, text });

/** One entry's text. */
class Spelling {
  readonly entry: JsonObject;
  /** The key of the list of words, and how many words come before that list. */
  readonly list: string;
  readonly skipped: number;

  constructor(
    private readonly outline: Outline,
    private readonly path: Path,
    readonly client: Client,
  ) {
    this.entry = tableOf(dataAt(outline.data, path));
    [this.list, this.skipped] = client.isOneList ? ['command', 0] : ['args', 1];
  }

  at(...path: Path): Value {
    return this.outline.valueAt([...this.path, ...path]) ?? NOWHERE;
  }

  word(index: number): Value {
    return index < this.skipped ? this.at('command') : this.at(this.list, index - this.skipped);
  }

  raw({ start, end }: Span): string {
    return this.outline.text.slice(start, end);
  }

  /** Inside whatever quotes it has. */
  respelled(span: Span, from: unknown, to: unknown): Splice {
    return { ...span, text: this.raw(span).replace(String(from), () => String(to)) };
  }

  renamed(path: Path, to: string): Splice[] {
    return this.outline.keysAt([...this.path, ...path]).map((span) => this.respelled(span, path.at(-1), to));
  }

  typeFor(wanted: JsonObject): Splice[] {
    return 'type' in wanted ? [this.respelled(this.at('type'), this.entry.type, wanted.type)] : [];
  }
}

function wrapping(from: Spelling, wanted: JsonObject): Splice[] {
  const { entry, client } = from;
  const words = wordsOf(wanted, client) ?? [];
  const length = wrapperLength(words);
  const [program, ours] = [listed(words.slice(0, 1)), listed(words.slice(from.skipped, length))];
  const urlKey = urlKeyOf(entry);
  if (!urlKey) {
    if (client.isOneList) return [insertion(from.word(0).start, `${ours}, `)];
    const command = from.at('command');
    const moved = `${ours}, ${from.raw(command)}`;
    if (!('args' in entry)) return [{ ...command, text: `${program}${command.next('args')}[${moved}]` }];
    const hasWords = words.length > length + 1;
    const added = hasWords ? insertion(from.word(1).start, `${moved}, `) : insertion(from.at('args').start + 1, moved);
    return [{ ...command, text: program }, added];
  }
  const url = from.at(urlKey);
  const list = `[${[ours, from.raw(url), listed(words.slice(length + 1))].filter(Boolean).join(', ')}]`;
  const bearer = BEARER in entry ? [from.at(BEARER)] : [];
  return [
    ...from.typeFor(wanted),
    ...from.renamed([urlKey], 'command'),
    { ...url, text: client.isOneList ? list : program + url.next('args') + list },
    ...from.renamed([client.headers], client.env),
    ...Object.keys(tableOf(entry[client.headers])).flatMap((key) =>
      from.renamed([client.headers, key], variableFor(key)),
    ),
    ...from.renamed([BEARER], PASSED_ON),
    ...bearer.map((value) => ({ ...value, text: `[${from.raw(value)}]` })),
  ];
}

function unwrapping(from: Spelling, wanted: JsonObject): Splice[] {
  const { entry, client } = from;
  const words = wordsOf(entry, client) ?? [];
  const length = wrapperLength(words);
  const [command, list, own] = [from.at('command'), from.at(from.list), from.word(length)];
  const urlKey = urlKeyOf(wanted);
  if (!urlKey) {
    if (client.isOneList) return [between(from.word(0).start, own.start)];
    if (!('args' in wanted)) return [between(command.start, list.end, from.raw(own))];
    const end = words.length > length + 1 ? from.word(length + 1).start : own.end;
    return [{ ...command, text: from.raw(own) }, between(from.word(1).start, end)];
  }
  const bearer = BEARER in wanted ? [{ ...from.at(PASSED_ON), text: from.raw(from.at(PASSED_ON, 0)) }] : [];
  return [
    ...from.typeFor(wanted),
    ...from.renamed(['command'], urlKey),
    between(command.start, list.end, from.raw(own)),
    ...from.renamed([client.env], client.headers),
    ...Object.keys(tableOf(wanted[client.headers])).flatMap((key) => from.renamed([client.env, variableFor(key)], key)),
    ...from.renamed([PASSED_ON], BEARER),
    ...bearer,
  ];
}

function spliced(text: string, splices: readonly Splice[]): string {
  return splices
    .toSorted((a, b) => b.start - a.start)
    .reduce((whole, { start, end, text: part }) => whole.slice(0, start) + part + whole.slice(end), text);
}

/** The file with the entry at `path` wrapped or unwrapped, so that it says `wanted` and nothing else has changed. */
export function withEntry(outline: Outline, file: string, path: Path, client: Client, wanted: JsonObject): Outline {
  const expected = structuredClone(outline.data);
  Object(dataAt(expected, path.slice(0, -1)))[path.at(-1) ?? ''] = wanted;
  const saying = (text: string): Outline | undefined => {
    const { value } = tried(() => outlineOf(text, file));
    return isDeepStrictEqual(value?.data, expected) ? value : undefined;
  };
  const splices = wrapperLength(wordsOf(wanted, client) ?? []) > 0 ? wrapping : unwrapping;
  // The second way is for an entry that someone has laid out anew.
  const result =
    saying(spliced(outline.text, splices(new Spelling(outline, path, client), wanted))) ??
    saying(outline.with(path, wanted));
  if (result) return result;
  throw new Problem(
    `the server "${visibleLine(String(path.at(-1)))}" in ${visibleLine(file)} cannot be changed safely`,
    'write each of its keys once; nothing was changed',
  );
}
