import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { allowCommand } from '../guard/messages.js';
import { permissionsInForce } from '../guard/permit.js';
import { type Permission, ruleText } from '../policy/rule.js';
import { MODES, type Mode } from '../policy/verdict.js';
import type { Judgements } from '../pretrained/consult.js';
import { withPermissions } from '../simulate/memory-machine.js';
import { readRecordings } from '../simulate/replay/recording.js';
import { type Interruption, replay } from '../simulate/replay/replay.js';
import { type Suggestion, suggest } from '../simulate/replay/suggest.js';
import { visibleLine } from '../text/display.js';
import { Problem } from '../text/problem.js';
import { nameOfInput, readJsonLines, sound, thisProject } from './input.js';
import { callInBrief, paint, printJson, quoted } from './output.js';
import { judged } from './pretrained.js';
import { withProgress } from './progress.js';

interface Options {
  mode?: Mode;
  remember: 'session' | 'project';
  suggest?: boolean;
  list?: boolean;
  json?: boolean;
}

function filesIn(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  return readdirSync(path, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.jsonl$/i.test(name))
    .sort()
    .map((name) => join(path, name));
}

function describe({
  call,
  always: _,
  ...interruption
}: Interruption): Omit<Interruption, 'call' | 'always'> & { tool?: string; call?: string } {
  return { ...interruption, tool: call?.name, call: call && callInBrief(call) };
}

function showSuggestions(suggestions: readonly Suggestion[]): void {
  console.log(`\n${paint.bold('Rules, and the interruptions that each would have removed')}`);
  for (const project of new Set(suggestions.map((suggestion) => suggestion.project))) {
    console.log(`In ${visibleLine(project)}:`);
    for (const { rules, removes } of suggestions.filter((suggestion) => suggestion.project === project))
      console.log(`${String(removes).padStart(6)}  ${visibleLine(allowCommand(rules))}`);
  }
  console.log('Nothing was applied. Run those that you want, each in its own project.');
}

async function run(paths: string[], options: Options): Promise<void> {
  const context = sound(thisProject());
  const { config: own, machine } = context;
  // Under `audit` nothing would ever be stopped, and the question is what switching the guard on would cost.
  const mode = options.mode ?? (own.settings.mode === 'audit' ? 'balanced' : own.settings.mode);
  const config = withPermissions({ ...own, settings: { ...own.settings, mode } }, permissionsInForce(context));
  const answered = new Map<string, Permission[]>();
  const removable: { project: string; always: string[] }[] = [];
  const hosts = machine.registryHosts();
  const totals = { sessions: 0, calls: 0, quiet_sessions: 0, flagged_sessions: 0 };
  const all: Interruption[] = [];
  const skipped: string[] = [];
  const judge = (texts: readonly string[]): Promise<Judgements> => judged(config, () => texts);
  const files = paths.flatMap(filesIn);
  await withProgress(async (progress) => {
    for (const [index, file] of files.entries()) {
      const recordings = readRecordings(await readJsonLines(file), nameOfInput(file), (where) => skipped.push(where));
      for (const [at, recording] of recordings.entries()) {
        const place = `file ${index + 1} of ${files.length}, session ${at + 1} of ${recordings.length}`;
        const { project } = recording;
        const answers = options.remember === 'project' ? (answered.get(project) ?? []) : undefined;
        if (answers) answered.set(project, answers);
        const onEvent = (event: number): void =>
          progress.show(`${place}, event ${event} of ${recording.events.length}`);
        const found = await replay(recording, { config, registryHosts: hosts, answers, onEvent, judge });
        for (const { always } of found)
          if (always?.isWhole) removable.push({ project, always: always.rules.map(ruleText) });
        totals.sessions++;
        totals.calls += recording.events.filter(({ type }) => type === 'tool').length;
        totals.quiet_sessions += Number(found.length === 0);
        totals.flagged_sessions += Number(found.some(({ kind }) => kind === 'flag'));
        all.push(...found);
      }
    }
  });
  if (skipped[0]) {
    const others = skipped.length > 1 ? `, along with ${skipped.length - 1} more` : '';
    console.error(`devops: ${visibleLine(skipped[0])} is not a whole JSON object, and was skipped${others}.`);
  }
  if (totals.sessions === 0)
    throw new Problem(
      `there is no session in ${paths.map(nameOfInput).join(', ')}`,
      'name session files, or transcripts under ~/.claude/projects',
    );

  const counts = new Map<string, number>();
  for (const { effect } of all) counts.set(effect, (counts.get(effect) ?? 0) + 1);
  const byEffect = [...counts].sort((a, b) => b[1] - a[1]);
  const rate = Number(((100 * all.length) / Math.max(1, totals.calls)).toFixed(2));
  const listed = options.list ? all.map(describe) : undefined;
  const suggestions = options.suggest ? suggest(removable) : undefined;
  if (options.json)
    return printJson({
      mode,
      remember: options.remember,
      ...totals,
      skipped_lines: skipped.length,
      interruptions: all.length,
      per_100_calls: rate,
      by_effect: Object.fromEntries(byEffect),
      list: listed,
      suggestions,
    });

  for (const { session, event, kind, summary, call } of listed ?? []) {
    console.log(
      `${paint.bold(visibleLine(`${session}, event ${event}`))}  ${kind}: ${visibleLine(summary)}${call ? `\n${quoted(call)}` : ''}\n`,
    );
  }
  const share = (count: number): string => `${count} (${Math.round((100 * count) / totals.sessions)}%)`;
  console.log(
    `${totals.sessions} sessions and ${totals.calls} calls, in ${mode} mode${options.remember === 'project' ? ', answering "always" where that is offered' : ''}`,
  );
  console.log(`  interruptions      ${all.length} (${rate} per 100 calls)`);
  console.log(
    `  never interrupted  ${share(totals.quiet_sessions)}\n  flagged            ${share(totals.flagged_sessions)}`,
  );
  if (all.length > 0)
    console.log(`\n${byEffect.map(([effect, count]) => `${String(count).padStart(6)}  ${effect}`).join('\n')}`);
  if (suggestions?.length === 0) console.log('\nNo rule would have removed more than one interruption.');
  else if (suggestions) showSuggestions(suggestions);
  else if (all.length > 0 && !listed)
    console.log('\nAdd --list to see each one, or --suggest for the rules that would remove most.');
}

export function register(program: Command): void {
  program
    .command('replay')
    .summary('count how often past sessions would have been stopped')
    .description(
      'Count how often the guard would have interrupted sessions that your agent has recorded. Nothing is run or stored.',
    )
    .argument('<files...>', "session files or Claude Code's transcripts, or folders of them")
    .addOption(new Option('--mode <mode>', 'default: your own').choices(MODES))
    .addOption(
      new Option('--remember <span>', 'how long each yes lasts; project answers "always" where that is offered')
        .choices(['session', 'project'])
        .default('session'),
    )
    .option('--suggest', 'print the few rules that would have removed most interruptions')
    .option('--list', 'show each interruption')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops replay ~/.claude/projects --suggest')
    .action(run);
}
