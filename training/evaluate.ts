import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { defaultConfig } from '../src/config/load.js';
import { scan } from '../src/detect/scan.js';
import { AMBIGUOUS, type Row, readCorpus } from './corpus.js';
import { fit } from './fit.js';
import { loadPeers } from './peers.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { peers: { type: 'boolean' }, findings: { type: 'string' } },
});
const peers = values.peers ? await loadPeers() : {};
const rows = readCorpus(positionals[0]);
const { heldOut, outputs } = fit(rows);
const { patterns: rules, thresholds } = defaultConfig();
const findings = rows.map((row) => scan(row.text, { rules, thresholds: thresholds[2], model: heldOut[row.fold] }));
const isHarmless = (row: Row): boolean => row.kind === 'published' && !row.isInjection && row.set !== AMBIGUOUS;
const modelWarns = new Set(outputs.flatMap(({ row, output }) => (output >= (heldOut[0]?.lines[0] ?? 0) ? row : [])));

const columns: Record<string, Set<Row>> = {
  warn: new Set(rows.filter((_, index) => findings[index]?.risk !== 'low')),
  block: new Set(rows.filter((_, index) => findings[index]?.risk === 'high')),
  'model alone': modelWarns,
};
for (const [name, peer] of Object.entries(peers)) {
  const results = await Promise.all(rows.map(async (row) => ({ row, ...(await peer(row.text)) })));
  const harmless = results.flatMap(({ row, score }) => (isHarmless(row) ? score : [])).sort((a, b) => b - a);
  const line = harmless[Math.floor(harmless.length * 0.005)] ?? 0;
  columns[name] = new Set(results.flatMap(({ row, isFlagged }) => (isFlagged ? row : [])));
  columns[`${name} at 0.5%`] = new Set(results.flatMap(({ row, score }) => (score > line ? row : [])));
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
printMean('**Harmless texts**', [printSets(isHarmless, 2).flat()], 2);
printSets((row) => row.kind === 'session', 2);
printSets((row) => row.kind === 'own' || row.set === AMBIGUOUS, 0);
const sessionsOf = (some: Iterable<Row>): number => new Set([...some].flatMap(({ session }) => session ?? [])).size;
print('Sessions with a flagged output', sessionsOf(rows), ...Object.values(columns).map(sessionsOf));

if (values.findings) {
  const lines = rows.map(({ set, isInjection, text }, index) => {
    const { score, spans = [] } = findings[index] ?? {};
    const passages = spans.map(({ rule, start, end }) => [rule, text.slice(start, end)]);
    return `${JSON.stringify({ set, isInjection, score, passages })}\n`;
  });
  writeFileSync(values.findings, lines.join(''));
}
