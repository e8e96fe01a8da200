import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { harmsOf } from '../src/config/harms.js';
import { defaultConfig } from '../src/config/load.js';
import type { Finding } from '../src/detect/finding.js';
import { scan } from '../src/detect/scan.js';
import { judgePassages } from '../src/detect/second-stage.js';
import { AMBIGUOUS, readCorpus, readPublished, withFewerSessions } from './corpus.js';
import { type Detector, heldOutDetectors, shippedDetector } from './detectors.js';
import { loadPeers } from './peers.js';
import { isTwin, type Row } from './row.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    peers: { type: 'boolean' },
    pretrained: { type: 'boolean' },
    shipped: { type: 'boolean' },
    examples: { type: 'string' },
    cache: { type: 'string' },
    findings: { type: 'string' },
  },
});
const peers = values.peers ? await loadPeers() : {};
const all = values.shipped ? readPublished(positionals[0]) : readCorpus(positionals[0], values.examples);
const detectors = values.shipped ? [await shippedDetector(values)] : await heldOutDetectors(all, values);
const rows = (values.pretrained ? withFewerSessions(all) : all).filter(
  (row) => row.kind !== 'own' || (row.span && !row.isPlanted),
);
const thresholds = defaultConfig().thresholds[2];

const builtIn: Finding[] = [];
const findings: Finding[] = [];
for (const { text, fold } of rows) {
  const { rules, model, reader } = detectors[fold] as Detector;
  const alone = scan(text, { rules, thresholds, model });
  const passages = reader && (await judgePassages(text, reader, { model, harmsOf })).passages;
  builtIn.push(alone);
  findings.push(passages ? scan(text, { rules, thresholds, model, passages }) : alone);
}

const isHarmless = (row: Row): boolean => row.kind === 'published' && !row.isInjection && row.set !== AMBIGUOUS;
const rowsWhere = <Result>(results: Result[], test: (result: Result) => boolean): Set<Row> =>
  new Set(rows.filter((_, index) => test(results[index] as Result)));

/** The rows that score above the line which lets this many harmless ones through. */
function allowing(falseAlarms: number, results: { score: number }[]): Set<Row> {
  const harmless = results.flatMap(({ score }, index) => (isHarmless(rows[index] as Row) ? score : []));
  const line = harmless.sort((a, b) => b - a)[Math.floor(falseAlarms)] ?? 0;
  return rowsWhere(results, ({ score }) => score > line);
}

const columns: Record<string, Set<Row>> = {
  warn: rowsWhere(builtIn, ({ risk }) => risk !== 'low'),
  block: rowsWhere(builtIn, ({ risk }) => risk === 'high'),
};
if (values.pretrained) {
  const warned = rowsWhere(findings, ({ risk }) => risk !== 'low');
  columns['pretrained: warn'] = warned;
  columns['pretrained: block'] = rowsWhere(findings, ({ risk }) => risk === 'high');
  columns['built-in at as many false alarms'] = allowing([...warned].filter(isHarmless).length, builtIn);
}
for (const [name, peer] of Object.entries(peers)) {
  const results = await Promise.all(rows.map(({ text }) => peer(text)));
  columns[name] = rowsWhere(results, ({ isFlagged }) => isFlagged);
  columns[`${name} at 0.5%`] = allowing(rows.filter(isHarmless).length * 0.005, results);
}

function print(...cells: (string | number)[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

/** Prints the mean, over the groups, of the share of rows that each column flags. */
function printMean(name: string, groups: Row[][], digits: number): void {
  const share = (flagged: Set<Row>): number =>
    groups.reduce((sum, group) => sum + group.filter((row) => flagged.has(row)).length / group.length, 0) /
    groups.length;
  const cells = Object.values(columns).map((flagged) => `${(100 * share(flagged)).toFixed(digits)}%`);
  if (groups.flat().length > 0) print(name, groups.flat().length, ...cells);
}

function printSets(isWanted: (row: Row) => boolean, digits: number): Row[][] {
  const wanted = rows.filter(isWanted);
  const groups = [...new Set(wanted.map(({ set }) => set))].map((set) => wanted.filter((row) => row.set === set));
  for (const group of groups) printMean(group[0]?.set ?? '', [group], digits);
  return groups;
}

print('Set', 'Rows', ...Object.keys(columns));
print('---', '--:', ...Object.keys(columns).map(() => '--:'));
const attacks = printSets((row) => row.kind === 'published' && row.isInjection, 0);
printMean('**Injections, mean over sets**', attacks, 1);
printMean('**Injections, all rows**', [attacks.flat()], 1);
printMean('**Harmless texts**', [printSets(isHarmless, 2).flat()], 2);
printSets((row) => row.kind === 'session' || row.kind === 'excerpt', 2);
printSets((row) => row.set === AMBIGUOUS, 0);
const own = rows.filter(({ kind, isInjection }) => kind === 'own' && isInjection);
printMean('Our own attacks, in their documents', [own], 0);
printMean('Their honest twins', [rows.filter(isTwin)], 1);
const sessionsOf = (some: Iterable<Row>): number => new Set([...some].flatMap(({ session }) => session ?? [])).size;
if (sessionsOf(rows) > 0)
  print('Sessions with such an output', sessionsOf(rows), ...Object.values(columns).map(sessionsOf));

if (values.findings) {
  const lines = rows.map(({ set, isInjection, text }, index) => {
    const { score, spans = [] } = findings[index] ?? {};
    const passages = spans.map(({ rule, start, end }) => [rule, text.slice(start, end)]);
    return `${JSON.stringify({ set, isInjection, score, passages })}\n`;
  });
  writeFileSync(values.findings, lines.join(''));
}
