import { type Command, Option } from 'commander';
import { shippedModel } from '../config/model.js';
import type { Finding } from '../detect/finding.js';
import { scan } from '../detect/scan.js';
import { MAX_SCAN_CHARS } from '../guard/examine.js';
import { excerptOf } from '../state/quarantine.js';
import { visibleLine } from '../text/display.js';
import { parseObject } from '../text/json.js';
import { findSensitive } from '../text/personal.js';
import { Problem } from '../text/problem.js';
import { withLines } from '../text/span.js';
import { MAX_JSONL_BYTES, nameOfInput, readInput, sound, thisProject } from './input.js';
import { paint, printJson } from './output.js';

const LISTED_MATCHES = 50;

type Detector = (text: string) => Finding;

/** Checks every row before it prints any, so that a reader never takes a part for the whole. */
async function scanRows(detect: Detector, file: string | undefined): Promise<void> {
  const rows = (await readInput(file, MAX_JSONL_BYTES)).split('\n').flatMap((line, index) => {
    if (line.trim() === '') return [];
    const { id = null, text } = parseObject(line) ?? {};
    if (typeof text === 'string' && text.length <= MAX_SCAN_CHARS) return [{ id, text }];
    throw new Problem(
      `${nameOfInput(file)} line ${index + 1} is not a JSON object with a string in "text" (of at most ${MAX_SCAN_CHARS} characters)`,
      'give one {"id", "text"} object on each line',
    );
  });
  for (const { id, text } of rows) {
    const { score, risk, categories } = detect(text);
    printJson({ id, score, risk, categories }, 0);
  }
}

async function scanFiles(detect: Detector, files: readonly (string | undefined)[], json: boolean): Promise<void> {
  const results = [];
  for (const file of files) {
    const text = await readInput(file);
    const { score, risk, categories, spans } = detect(text);
    const matches = withLines(text, spans.slice(0, LISTED_MATCHES)).map((match) => ({
      ...match,
      excerpt: excerptOf(text, match),
    }));
    results.push({ file: nameOfInput(file), score, risk, categories, matches });
    if (risk === 'high') process.exitCode = 1;
    if (json) continue;
    const colour = { low: paint.green, medium: paint.yellow, high: paint.red }[risk];
    console.log(`${visibleLine(nameOfInput(file))}: ${colour(risk)} (${[score.toFixed(2), ...categories].join(', ')})`);
    for (const { line, rule, excerpt } of matches) console.log(`  line ${line}, ${visibleLine(`${rule}: ${excerpt}`)}`);
  }
  if (json) printJson(results);
}

/** Says where each secret or piece of personal data is, and never prints one. */
async function scanSecrets(files: readonly (string | undefined)[], json: boolean): Promise<void> {
  const results = [];
  for (const file of files) {
    const text = await readInput(file);
    const found = withLines(text, findSensitive(text));
    results.push({ file: nameOfInput(file), found });
    if (found.length > 0) process.exitCode = 1;
    const name = visibleLine(nameOfInput(file));
    if (!json)
      console.log(
        found.map(({ line, kind }) => `${name}:${line}: ${kind}`).join('\n') ||
          `${name}: no secret or personal data found`,
      );
  }
  if (json) printJson(results);
}

export function register(program: Command): void {
  program
    .command('scan')
    .description('run the detector and record nothing; exit 1 if a file is high risk')
    .argument('[files...]', 'default: stdin')
    .option('--jsonl', 'read {id, text} lines and print {id, score, risk, categories} lines')
    .addOption(
      new Option('--secrets', 'look for secrets and personal data instead; exit 1 if there is any').conflicts('jsonl'),
    )
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops scan README.md notes.md')
    .action(async (named: string[], options: { jsonl?: boolean; secrets?: boolean; json?: boolean }) => {
      const { patterns, thresholds } = sound(thisProject()).config;
      const detect: Detector = (text) =>
        scan(text, { rules: patterns, model: shippedModel(), thresholds: thresholds[2] });
      const files = named.length > 0 ? named : [undefined];
      if (options.secrets) return scanSecrets(files, options.json === true);
      if (!options.jsonl) return scanFiles(detect, files, options.json === true);
      for (const file of files) await scanRows(detect, file);
    });
}
