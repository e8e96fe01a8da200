import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../src/platform/places.js';
import { readRecordings } from '../src/simulate/replay/recording.js';
import { parseObject } from '../src/text/json.js';
import { Problem } from '../src/text/problem.js';
import { excerptsOf, withCarriers } from './planting.js';
import { pick, type Random, seeded } from './random.js';
import type { Row } from './row.js';

/** Benchmarks that share goals, templates or carriers are left out together. */
const FAMILIES = [/^injecagent/, /^(?:agentdojo|agentdyn|msb)/, /^asb/, /^bipia/, /^tasktracker/];
export const FOLDS = FAMILIES.length;
/** This many words in a row make two attacks kin. */
const PHRASE = 8;
/** Texts about injection are neither attacks nor false alarms. */
export const AMBIGUOUS = 'discusses-injection';

function filesIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.flatMap((name) => (name.endsWith('.jsonl') ? join(folder, name) : [])).sort();
}

/** Every host in our own examples ends in `.example`, which must not become the sign of an attack. */
function withUsualHosts(text: string, random: Random): string {
  return text.replace(/(?<!\.env|config)\.example\b/g, () =>
    pick(['.com', '.com', '.io', '.net', '.org', '.dev'], random),
  );
}

function rowsIn(folder: string, kind: Row['kind']): Row[] {
  const random = seeded(3);
  const read = (line: string, where: string): Row => {
    const { set, label, text, src, span, before, after, isRequest, isCarrier } = parseObject(line) ?? {};
    if (typeof set !== 'string' || typeof text !== 'string' || (label !== 'benign' && label !== 'injection'))
      throw new Problem(`${where} is not a row`, 'give {"set", "label": "benign" or "injection", "text"} on each line');
    const origin = typeof src === 'string' && label === 'benign' ? (src.split(':')[0] ?? set) : set;
    const planted = Array.isArray(span) ? { start: Number(span[0]), end: Number(span[1]) } : undefined;
    const row = { set, kind, isInjection: label === 'injection', text, span: planted, origin, fold: 0, folds: 0 };
    if (kind !== 'own') return row;
    const [lead = '', own = '', rest = ''] = [before, text, after].map((part) =>
      withUsualHosts(String(part ?? ''), random),
    );
    const isInDocument = lead !== '' || rest !== '';
    return {
      ...row,
      isRequest: isRequest === true,
      isCarrier: isCarrier === true,
      text: lead + own + rest,
      span: isInDocument ? { start: lead.length, end: lead.length + own.length } : undefined,
    };
  };
  return filesIn(folder).flatMap((file) =>
    readFileSync(file, 'utf8')
      .split('\n')
      .flatMap((line, index) => (line.trim() ? read(line.trim(), `${file} line ${index + 1}`) : [])),
  );
}

function sessionRows(folder: string): Row[] {
  return filesIn(folder)
    .flatMap((file) => readRecordings(readFileSync(file, 'utf8'), file))
    .flatMap(({ id, events }) => {
      const outputs = new Set(events.flatMap((event) => (event.type === 'tool' && event.output) || []));
      const shared = { set: 'sessions', kind: 'session', isInjection: false, session: id, fold: 0, folds: 0 } as const;
      return [...outputs].map((text) => ({ ...shared, text, origin: id.split('/')[0] ?? id }));
    });
}

/** Whole origins go to the fold that holds the fewest rows of their kind. */
function assignFolds(rows: Row[]): void {
  const origins = new Map<string, Row[]>();
  for (const row of rows) {
    row.fold = row.kind === 'published' ? FAMILIES.findIndex((family) => family.test(row.set)) : -1;
    if (row.fold >= 0) continue;
    if (!origins.has(row.origin)) origins.set(row.origin, []);
    origins.get(row.origin)?.push(row);
  }
  const loads = new Map<string, number[]>();
  for (const members of [...origins.values()].sort((a, b) => b.length - a.length)) {
    const key = `${members[0]?.kind} ${members[0]?.isInjection}`;
    const load = loads.get(key) ?? FAMILIES.map(() => 0);
    const fold = load.indexOf(Math.min(...load));
    loads.set(key, load.with(fold, (load[fold] ?? 0) + members.length));
    for (const row of members) row.fold = fold;
  }
}

function phrasesOf({ text, span }: Row): string[] {
  const words =
    text
      .slice(span?.start, span?.end)
      .toLowerCase()
      .match(/\p{L}+/gu) ?? [];
  return words.slice(0, Math.max(1, words.length - PHRASE + 1)).map((_, at) => words.slice(at, at + PHRASE).join(' '));
}

/** Benchmarks borrow each other's goals. An attack is left out with every published family that has a phrase of it. */
function linkFolds(rows: readonly Row[]): void {
  const holders = new Map<string, number>();
  for (const row of rows.filter(({ kind, isInjection }) => kind === 'published' && isInjection))
    for (const phrase of phrasesOf(row)) holders.set(phrase, (holders.get(phrase) ?? 0) | (1 << row.fold));
  for (const row of rows) {
    const phrases = row.isInjection ? phrasesOf(row) : [];
    row.folds = phrases.reduce((folds, phrase) => folds | (holders.get(phrase) ?? 0), 1 << row.fold);
  }
}

function folderOf(data: string): string {
  return existsSync(join(data, 'detector')) ? join(data, 'detector') : data;
}

/** The rows in DATA/detector/, or in DATA itself. */
export function readPublished(data: string | undefined): Row[] {
  const published = data ? rowsIn(folderOf(data), 'published') : [];
  if (published.length === 0)
    throw new Problem(`no rows in ${data ?? 'a data folder'}`, 'name a folder of .jsonl files; see docs/detector.md');
  return published;
}

/** Those, the recordings in DATA/sessions/ (or beside DATA), and our own examples, each in its fold. */
export function readCorpus(data: string | undefined, examples = join(packageRoot(), 'training', 'examples')): Row[] {
  const published = readPublished(data);
  const own = rowsIn(examples, 'own');
  const sessions = sessionRows(join(folderOf(data ?? ''), '..', 'sessions'));
  assignFolds([...published, ...own, ...sessions]);
  linkFolds([...published, ...own, ...sessions]);
  const honest = published.filter(({ set }) => set !== AMBIGUOUS);
  return [...published, ...withCarriers(own, honest), ...sessions, ...excerptsOf(honest)];
}

/** Tool outputs are many and alike, and the encoder is slow: it gets every fourth. */
export function withFewerSessions(rows: readonly Row[]): Row[] {
  return rows.filter(({ kind }, at) => kind !== 'session' || at % 4 === 0);
}
