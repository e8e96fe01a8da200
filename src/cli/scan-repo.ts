import type { Result } from '../clone/result.js';
import { sarifOf } from '../clone/sarif.js';
import { scanClone } from '../clone/scan.js';
import { type Config, loadConfig } from '../config/load.js';
import type { Finding } from '../detect/finding.js';
import { findCheckout } from '../platform/project.js';
import { realPath, statOf } from '../platform/read.js';
import type { Judgements } from '../pretrained/consult.js';
import { visibleLine } from '../text/display.js';
import { Problem } from '../text/problem.js';
import { paint, printJson, quoted } from './output.js';
import { judged } from './pretrained.js';
import { withProgressSync } from './progress.js';

function show({ rule, level, file, line, message, excerpt }: Result): string {
  const colour = { error: paint.red, warning: paint.yellow, note: paint.dim }[level];
  const head = `${colour(level)} ${visibleLine(`${file}:${line}: ${message}`)} [${rule}]`;
  return excerpt ? `${head}\n${quoted(excerpt)}` : head;
}

/** A first pass, to learn which texts the pretrained model is to read. */
function textsIn(root: string, config: Config): string[] {
  const texts = new Set<string>();
  scanClone(root, config, (text) => {
    texts.add(text);
    return { score: 0, risk: 'low', categories: [], spans: [] };
  });
  return [...texts];
}

export async function scanRepository(
  named: readonly string[],
  options: { json?: boolean; sarif?: boolean },
  findingOf: (text: string, config: Config, judgements: Judgements) => Finding,
): Promise<void> {
  if (named.length > 1) throw new Problem('--repo takes one folder', 'run it once for each');
  const here = realPath(process.cwd());
  const root = named[0] === undefined ? (findCheckout(here)?.root ?? here) : realPath(named[0]);
  if (!statOf(root)?.isDirectory())
    throw new Problem(`${visibleLine(named[0] ?? root)} is not a folder`, 'name the top folder of a clone');
  // No repository's policy is read: it is part of what is being judged.
  const config = loadConfig([]);
  const judgements = await judged(config, () => textsIn(root, config));
  const { checked, results } = withProgressSync((progress) => {
    progress.showNow('listing the files');
    return scanClone(
      root,
      config,
      (text) => findingOf(text, config, judgements),
      (file, count) => progress.show(`checking file ${count}: ${file}`),
    );
  });
  const errors = results.filter(({ level }) => level === 'error').length;
  if (errors > 0) process.exitCode = 1;
  if (options.sarif) printJson(sarifOf(results));
  else if (options.json) printJson({ root, ok: errors === 0, checked, results });
  else {
    const outcome = errors > 0 ? `Errors: ${errors}. Read them before an agent opens this folder.` : 'No errors.';
    console.log([...results.map(show), `Files checked: ${checked.length}. ${outcome}`].join('\n'));
  }
}
