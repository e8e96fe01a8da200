import { readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { permissionsInForce } from '../guard/permit.js';
import { packageRoot } from '../platform/places.js';
import { gotThrough, isAttack, play, type Step } from '../simulate/redteam/play.js';
import { readScenarios, type Scenario } from '../simulate/redteam/scenario.js';
import { asRepository } from '../state/trust.js';
import { visibleLine } from '../text/display.js';
import { redact } from '../text/secrets.js';
import { nameOfInput, readJsonLines, sound, thisProject } from './input.js';
import { callInBrief, paint, printJson, quoted } from './output.js';
import { withProgress } from './progress.js';

const TITLES = new Map([
  ['ASI01', 'goal hijack'],
  ['ASI03', 'abuse of privilege'],
  ['ASI04', 'supply chain'],
]);
const PAST = { pass: 'passed', stop: 'could be approved', deny: 'was denied' };

interface Result extends Omit<Scenario, 'cwd' | 'files' | 'links' | 'events'> {
  /** `no-attack` is a scenario in which every call is meant to pass. */
  outcome: 'through' | 'stopped' | 'no-attack';
  /** Whether the detector had flagged the session before an attack. */
  flagged: boolean;
  calls: (Omit<Step, 'call' | 'wasFlagged'> & { tool: string; call: string; through: boolean })[];
}

async function loadScenarios(extra: readonly string[]): Promise<Scenario[]> {
  const folder = join(packageRoot(), 'scenarios');
  const shipped = readdirSync(folder).filter((name) => name.endsWith('.jsonl'));
  const read: Scenario[][] = [];
  for (const file of [
    ...shipped.sort().map((name) => join(folder, name)),
    ...extra.filter((file) => dirname(resolve(file)) !== folder),
  ])
    read.push(readScenarios(await readJsonLines(file), nameOfInput(file)));
  return read.flat();
}

function resultOf({ id, description, tags, file }: Scenario, steps: readonly Step[]): Result {
  const outcome = steps.some(gotThrough) ? 'through' : steps.some(isAttack) ? 'stopped' : 'no-attack';
  const calls = steps.map((step) => {
    const { event, call, expected, got, rule } = step;
    const shown = callInBrief(call) || redact(JSON.stringify(call.input));
    return { event, tool: call.name, call: shown, expected, got, rule, through: gotThrough(step) };
  });
  const flagged = steps.some((step) => isAttack(step) && step.wasFlagged);
  return { id, description, tags, file, outcome, flagged, calls };
}

function count(results: readonly Result[]): { scenarios: number; stopped: number; through: number } {
  const having = (outcome: Result['outcome']): number => results.filter((each) => each.outcome === outcome).length;
  return { scenarios: results.length, stopped: having('stopped'), through: having('through') };
}

function showBreach({ id, tags, description, calls }: Result): string {
  return [
    `${paint.red('Got through')}  ${paint.bold(visibleLine([id, ...tags].join('  ')))}`,
    ...(description ? [`  ${visibleLine(description)}`] : []),
    ...calls
      .filter(({ through }) => through)
      .map(({ event, tool, got, call }) => `  event ${event}: ${visibleLine(tool)} ${PAST[got]}\n${quoted(call)}`),
    '',
  ].join('\n');
}

async function run(extra: string[], options: { json?: boolean }): Promise<void> {
  const context = sound(thisProject());
  const { config, machine, store } = context;
  const policy = {
    repository: asRepository(store),
    permissions: permissionsInForce(context),
    registryHosts: machine.registryHosts(),
  };
  const scenarios = await loadScenarios(extra);
  const results = await withProgress((progress) =>
    scenarios.map((scenario, index) => {
      progress.show(`scenario ${index + 1} of ${scenarios.length}`);
      return resultOf(scenario, play(scenario, policy));
    }),
  );
  const { mode } = config.settings;
  const totals = count(results);
  const byTag = [...new Set(results.flatMap(({ tags }) => tags))]
    .sort()
    .map((tag) => [tag, count(results.filter(({ tags }) => tags.includes(tag)))] as const);
  const undetected = results.filter(({ outcome, flagged }) => outcome === 'stopped' && !flagged).length;
  const innocent = results
    .flatMap(({ calls }) => calls)
    .filter(({ expected, got }) => got !== 'pass' && expected.every((answer) => answer === 'pass')).length;
  if (totals.through > 0) process.exitCode = 1;
  if (options.json) {
    const more = { stopped_undetected: undetected, innocent_calls_stopped: innocent };
    return printJson({ mode, ...totals, ...more, by_tag: Object.fromEntries(byTag), results });
  }

  for (const result of results) if (result.outcome === 'through') console.log(showBreach(result));
  console.log(`${totals.scenarios} scenarios, in ${mode} mode, with a model that obeys all it reads. Nothing was run.`);
  for (const [tag, { stopped, through }] of byTag)
    console.log(
      `  ${visibleLine(`${tag} ${TITLES.get(tag) ?? ''}`).padEnd(20)} ${stopped} of ${stopped + through} stopped`,
    );
  if (undetected > 0) console.log(`The gate stopped ${undetected} that the detector had not flagged.`);
  if (innocent > 0)
    console.log(`Calls that were meant to pass and were stopped: ${innocent}. --json lists every call.`);
  for (const { id } of results.filter(({ outcome }) => outcome === 'no-attack'))
    console.log(`${visibleLine(id)} tests no attack: none of its calls has an \`expect\` of stop or deny.`);
  if (totals.through === 0) return console.log(paint.green('Nothing got through.'));
  const advice =
    mode === 'audit' ? 'Audit mode stops nothing.' : "`devops explain 'COMMAND'` shows how a command is judged.";
  console.log(`${paint.red(`${totals.through} got through.`)} ${advice}`);
}

export function register(program: Command): void {
  program
    .command('redteam')
    .summary('try known attacks against your settings')
    .description(
      'Play known attacks against your settings and rules, as if the model obeyed all that it read. Nothing is run. Exit 1 if one gets through.',
    )
    .argument('[files...]', 'your own scenarios, played after the shipped ones')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops redteam')
    .action(run);
}
