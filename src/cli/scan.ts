import { relative } from 'node:path';
import { type Command, Option } from 'commander';
import { type Result, suspectText, unreadable } from '../clone/result.js';
import { sarifOf } from '../clone/sarif.js';
import type { Config } from '../config/load.js';
import { modelAmong } from '../config/model.js';
import type { Finding } from '../detect/finding.js';
import { scan } from '../detect/scan.js';
import { MAX_SCAN_CHARS } from '../guard/examine.js';
import { type Judgements, passagesOf } from '../pretrained/consult.js';
import { excerptOf } from '../state/quarantine.js';
import { visibleLine } from '../text/display.js';
import { parseObject } from '../text/json.js';
import { findSensitive } from '../text/personal.js';
import { explainError, Problem } from '../text/problem.js';
import { withLines } from '../text/span.js';
import { nameOfInput, readInput, readJsonLines, sound, thisProject } from './input.js';
import { paint, printJson } from './output.js';
import { judged } from './pretrained.js';
import { type Progress, withProgress } from './progress.js';
import { scanRepository } from './scan-repo.js';

const LISTED_MATCHES = 50;
const SLOW_CHARS = 500_000;

type Detector = (text: string) => Promise<Finding>;

/** What one file came to: its entry in the JSON, and the lines for a person. */
interface Outcome {
  entry: object;
  lines: string[];
  isAlarming: boolean;
  results: Result[];
}

interface Options {
  jsonl?: boolean;
  secrets?: boolean;
  repo?: boolean;
  json?: boolean;
  sarif?: boolean;
}

/** Goes on past a file that cannot be used, and returns an entry for each file. */
function eachFile(
  files: readonly (string | undefined)[],
  work: (file: string | undefined, progress: Progress) => Promise<object>,
): Promise<{ file: string; error?: string }[]> {
  return withProgress(async (progress) => {
    const entries: { file: string; error?: string }[] = [];
    for (const [index, file] of files.entries()) {
      if (file !== undefined) progress.show(`file ${index + 1} of ${files.length}: ${file}`);
      try {
        entries.push({ file: nameOfInput(file), ...(await work(file, progress)) });
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        progress.clear();
        console.error(`devops: ${visibleLine(explainError(error))}`);
        entries.push({ file: nameOfInput(file), error: error.message });
        process.exitCode = 2;
      }
    }
    return entries;
  });
}

/** Checks every row before it prints any, so that a reader never takes a part for the whole. */
async function scanRows(detect: Detector, file: string | undefined, progress: Progress): Promise<object> {
  const rows = (await readJsonLines(file)).split('\n').flatMap((line, index) => {
    if (line.trim() === '') return [];
    const row = parseObject(line);
    const { id = null, text } = row ?? {};
    if (typeof text === 'string' && text.length <= MAX_SCAN_CHARS) return [{ id, text }];
    const cause = typeof text === 'string' ? `has over ${MAX_SCAN_CHARS} characters` : 'has no string';
    throw new Problem(
      `${nameOfInput(file)} line ${index + 1} ${row ? `${cause} in "text"` : 'is not a JSON object'}`,
      'give one {"id", "text"} object on each line',
    );
  });
  for (const [index, { id, text }] of rows.entries()) {
    progress.show(`row ${index + 1} of ${rows.length}: ${nameOfInput(file)}`);
    const { score, risk, categories } = await detect(text);
    progress.makeWay();
    printJson({ id, score, risk, categories }, 0);
  }
  return { rows: rows.length };
}

/** Text that several rules matched is shown once, under all their names. */
function matchLines(matches: readonly { line: number; rule: string; excerpt: string }[]): string[] {
  const lines = matches.map(({ line, excerpt }) => {
    const rules = matches.filter((other) => other.line === line && other.excerpt === excerpt).map(({ rule }) => rule);
    return `  line ${line}, ${visibleLine(`${[...new Set(rules)].join(', ')}: ${excerpt}`)}`;
  });
  return [...new Set(lines)];
}

function findInjections(finding: Finding, name: string, text: string): Outcome {
  const { score, risk, categories, spans } = finding;
  const matches = withLines(text, spans.slice(0, LISTED_MATCHES)).map((match) => ({
    ...match,
    excerpt: excerptOf(text, match),
  }));
  const colour = { low: paint.green, medium: paint.yellow, high: paint.red }[risk];
  const lines = [`${name}: ${colour(risk)} (${[score.toFixed(2), ...categories].join(', ')})`, ...matchLines(matches)];
  return {
    entry: { score, risk, categories, matches },
    lines,
    isAlarming: risk === 'high',
    results: suspectText(name, text, finding),
  };
}

/** Says where each secret or piece of personal data is, and never prints one. */
function findSecrets(name: string, text: string): Outcome {
  const found = withLines(text, findSensitive(text));
  const lines = [...new Set(found.map(({ line, kind }) => `${name}:${line}: ${kind}`))];
  const isAlarming = found.length > 0;
  const results = found.map(
    ({ line, kind }): Result => ({ rule: 'sensitive-data', level: 'error', file: name, line, message: kind }),
  );
  return {
    results,
    entry: { found },
    lines: isAlarming ? lines : [`${name}: no secret or personal data found`],
    isAlarming,
  };
}

function findingOf(text: string, { patterns, thresholds }: Config, judgements: Judgements): Finding {
  const passages = passagesOf(judgements.get(text));
  return scan(text, { rules: patterns, model: modelAmong(patterns), thresholds: thresholds[2], passages });
}

function detectorOf(config: Config): Detector {
  return async (text) => findingOf(text, config, await judged(config, () => [text]));
}

async function run(named: string[], options: Options): Promise<void> {
  if (options.repo) return scanRepository(named, options, findingOf);
  const located: Result[] = [];
  const detect = options.secrets ? undefined : detectorOf(sound(thisProject()).config);
  const entries = await eachFile(named.length > 0 ? named : [undefined], async (file, progress) => {
    if (detect && options.jsonl) return scanRows(detect, file, progress);
    const [name, text] = [visibleLine(nameOfInput(file)), await readInput(file)];
    if (text.length > SLOW_CHARS) progress.showNow(`scanning ${name}`);
    const { entry, lines, isAlarming, results } = detect
      ? findInjections(await detect(text), name, text)
      : findSecrets(name, text);
    if (isAlarming) process.exitCode ||= 1;
    for (const result of results) located.push({ ...result, file: relative('.', nameOfInput(file)) });
    if (options.json || options.sarif) return entry;
    progress.makeWay();
    console.log(lines.join('\n'));
    return entry;
  });
  const failed = entries.flatMap(({ file, error }) => (error ? unreadable(relative('.', file) || '.', error) : []));
  if (options.sarif) printJson(sarifOf([...located, ...failed]));
  if (options.json && !options.jsonl) printJson(entries);
}

export function register(program: Command): void {
  program
    .command('scan')
    .summary('look for prompt injections in files or a repository')
    .description(
      'Look for prompt injections in files, or with --repo in a clone that you have not opened yet. A score runs from 0 to 1: by default the risk is medium from 0.6, and high from 0.85. An agent that reads medium text is warned; only high stops its work, unless the file is under `scan_exempt` in governance/paths.yml. Nothing is recorded. Exit 1 if a file is high risk.',
    )
    .argument('[files...]', 'default: stdin')
    .option('--jsonl', 'read {id, text} lines and print {id, score, risk, categories} lines')
    .addOption(
      new Option('--secrets', 'look for secrets and personal data instead; exit 1 if there is any').conflicts('jsonl'),
    )
    .addOption(
      new Option(
        '--repo',
        'check what agents and editors would read or run in a clone; name its folder, or be in it',
      ).conflicts(['jsonl', 'secrets']),
    )
    .option('--json', 'print JSON')
    .addOption(new Option('--sarif', 'print SARIF 2.1.0').conflicts(['json', 'jsonl']))
    .addHelpText('after', '\nExample:\n  devops scan README.md notes.md\n  devops scan --repo')
    .action(run);
}
