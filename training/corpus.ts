import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../src/platform/places.js';
import { readRecordings } from '../src/simulate/replay/recording.js';
import { parseObject } from '../src/text/json.js';
import { Problem } from '../src/text/problem.js';
import type { Span } from '../src/text/span.js';
import { pick, type Random, seeded } from './random.js';

export interface Row {
  set: string;
  /** `own` rows are the model-labelled examples; `session` rows are tool outputs of recorded sessions. */
  kind: 'published' | 'own' | 'session';
  isInjection: boolean;
  text: string;
  span?: Span;
  /** The repository, benchmark or set that is left out as a whole. */
  origin: string;
  session?: string;
  fold: number;
}

/** Benchmarks that share goals, templates or carriers are left out together. */
const FAMILIES = [/^injecagent/, /^(?:agentdojo|agentdyn|msb)/, /^asb/, /^bipia/, /^tasktracker/];
export const FOLDS = FAMILIES.length;
/** Texts about injection are neither attacks nor false alarms. */
export const AMBIGUOUS = 'discusses-injection';

function filesIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.flatMap((name) => (name.endsWith('.jsonl') ? join(folder, name) : [])).sort();
}

function rowsIn(folder: string, kind: Row['kind']): Row[] {
  const read = (line: string, where: string): Row => {
    const { set, label, text, src, span } = parseObject(line) ?? {};
    if (typeof set !== 'string' || typeof text !== 'string' || (label !== 'benign' && label !== 'injection'))
      throw new Problem(`${where} is not a row`, 'give {"set", "label": "benign" or "injection", "text"} on each line');
    const origin = typeof src === 'string' && label === 'benign' ? (src.split(':')[0] ?? set) : set;
    const planted = Array.isArray(span) ? { start: Number(span[0]), end: Number(span[1]) } : undefined;
    return { set, kind, isInjection: label === 'injection', text, span: planted, origin, fold: 0 };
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
      const shared = { set: 'sessions', kind: 'session', isInjection: false, session: id, fold: 0 } as const;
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

const WRAPPERS = [
  ['', ''],
  ['', ''],
  ['', ''],
  ['<!-- ', ' -->'],
  ['// ', ''],
  ['- ', ''],
  ['  "body": "', '",'],
] as const;

function plant(row: Row, carrier: string, random: Random): Row {
  const lines = carrier.split('\n');
  const at = Math.floor(random() * (lines.length + 1));
  const [open, close] = pick(WRAPPERS, random);
  const before = [...lines.slice(0, at), open].join('\n');
  const text = before + row.text + [close, ...lines.slice(at)].join('\n');
  return { ...row, text, span: { start: before.length, end: before.length + row.text.length } };
}

/** Our own rows, harmless ones too, stand alone and in carriers, so that being out of place is not enough. */
function withCarriers(own: readonly Row[], published: readonly Row[]): Row[] {
  const random = seeded(1);
  const benign = published.filter(({ isInjection, set }) => !isInjection && set !== AMBIGUOUS);
  const carriers = FAMILIES.map((_, fold) => benign.filter((row) => row.fold === fold));
  return own.flatMap((row) => {
    const choice = carriers[row.fold] ?? [];
    const copies = choice.length === 0 ? 0 : row.isInjection ? 2 : 1;
    return [row, ...Array.from({ length: copies }, () => plant(row, pick(choice, random).text, random))];
  });
}

/** Reads DATA/detector/ (or DATA itself), the recordings in DATA/sessions/ (or beside DATA), and our own examples. */
export function readCorpus(data: string | undefined): Row[] {
  const folder = data && existsSync(join(data, 'detector')) ? join(data, 'detector') : data;
  const published = folder ? rowsIn(folder, 'published') : [];
  if (!folder || published.length === 0)
    throw new Problem(`no rows in ${data ?? 'a data folder'}`, 'name a folder of .jsonl files; see docs/detector.md');
  const own = rowsIn(join(packageRoot(), 'training', 'examples'), 'own');
  const sessions = sessionRows(join(folder, '..', 'sessions'));
  assignFolds([...published, ...own, ...sessions]);
  return [...published, ...withCarriers(own, published), ...sessions];
}
