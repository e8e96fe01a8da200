import type { Command } from 'commander';
import type { ToolCall } from '../effects/effect.js';
import { withoutMarks } from '../effects/unknown.js';
import { shortPath } from '../guard/context.js';
import { allowCommand } from '../guard/messages.js';
import type { Decision } from '../policy/decision.js';
import { ruleText } from '../policy/rule.js';
import { LEVELS } from '../policy/verdict.js';
import { describeEffect } from '../policy/wording.js';
import { explain } from '../simulate/explain.js';
import { visibleLine } from '../text/display.js';
import { isDeeperThan, MAX_DEPTH, parseObject } from '../text/json.js';
import { Problem } from '../text/problem.js';
import { redact } from '../text/secrets.js';
import { sound, thisProject } from './input.js';
import { paint, printJson, quoted } from './output.js';
import { legendFor, VERDICT_MEANS } from './words.js';

function quote(word: string): string {
  const [, name = '', value = ''] = /^(\w+=)?(.*)$/s.exec(word) ?? [];
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `${name}'${value.replaceAll("'", "'\\''")}'`;
}

/** The first word may be a whole command line. The person's shell has already taken the quotes off the others. */
function commandLine([first = '', ...rest]: readonly string[]): string {
  return [rest.length > 0 && /^\w+=/.test(first) ? quote(first) : first, ...rest.map(quote)].join(' ');
}

function callOf(words: readonly string[], tool: string | undefined): ToolCall {
  const cwd = process.cwd();
  if (tool === undefined) {
    if (words.length === 0) throw new Problem('there is nothing to explain', 'give a command, or --tool NAME');
    return { name: 'Bash', input: { command: commandLine(words) }, cwd };
  }
  const input = words.length > 1 ? undefined : parseObject(words[0] ?? '{}');
  if (!input || isDeeperThan(input, MAX_DEPTH))
    throw new Problem(
      "the tool's arguments are not one JSON object",
      `put them in single quotes, as in '{"path": "a.txt"}'`,
    );
  return { name: tool, input, cwd };
}

function ruleOf({ rule, permissions = [] }: Decision): {
  rule: string;
  permissions: Record<'answer' | 'rule' | 'origin', string>[];
} {
  return {
    rule,
    permissions: permissions.map(({ answer, rule, origin }) => ({ answer, rule: ruleText(rule), origin })),
  };
}

export function register(program: Command): void {
  program
    .command('explain')
    .summary('see whether a command would be stopped, and why')
    .description(
      'Show what a shell command or a tool call would do, when the guard would stop it, and how to stop being asked. Nothing is run.',
    )
    .argument('[command...]', 'put it in quotes if it has a pipe, a redirect, a variable or a glob')
    .passThroughOptions()
    .option('--tool <name>', 'explain a call of this tool; its arguments follow, as JSON')
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      '\nExample:\n  devops explain git push --force\n  devops explain \'env | sort\'\n  devops explain --tool mcp__fs__write_file \'{"path": "~/.zshrc"}\'',
    )
    .action((words: string[], options: { json?: boolean; tool?: string }) => {
      const endsInJson = words.length > 1 && words.at(-1) === '--json';
      const call = callOf(endsInJson ? words.slice(0, -1) : words, options.tool);
      const context = sound(thisProject());
      const { effects, verdicts, decisions } = explain(context, call);
      const { mode } = context.config.settings;
      if (options.json || endsInJson) {
        const listed = effects.map(({ kind, via, target }) => ({
          kind,
          via,
          target: target && redact(withoutMarks(target, '...')),
        }));
        return printJson({
          mode,
          ignored: context.config.ignored.length > 0 ? context.config.ignored : undefined,
          effects: listed,
          verdicts,
          rules: Object.fromEntries(LEVELS.map((level) => [level, ruleOf(decisions[level])])),
        });
      }
      if (words.length > 1 && !options.tool)
        console.log(`${paint.bold('Command')}\n${quoted(redact(String(call.input.command)), '  ')}\n`);
      console.log(paint.bold('What it would do'));
      for (const effect of effects)
        console.log(
          `  ${effect.kind.padEnd(17)} ${describeEffect(effect, (target) => redact(shortPath(context, target)))}`,
        );
      if (effects.length === 0) console.log('  none: it is read-only and local');
      console.log(
        paint.bold(
          mode === 'audit'
            ? '\nIn audit mode everything passes; the log would say'
            : `\nIn ${mode} mode, by what the session has read`,
        ),
      );
      for (const level of LEVELS) {
        const { rule, permissions } = ruleOf(decisions[level]);
        const named = permissions.map((each) => `${each.answer}: ${each.rule}, in ${shortPath(context, each.origin)}`);
        const why = named.length > 0 ? named.join('; ') : rule === 'level' ? '' : `rule: ${rule}`;
        const verdict = verdicts[level];
        console.log(
          `  ${level.padEnd(8)} ${verdict.padEnd(5)} ${VERDICT_MEANS[verdict]}${why && visibleLine(` (${why})`)}`,
        );
      }
      console.log(['', ...legendFor(LEVELS)].join('\n'));
      const { ignored } = context.config;
      for (const { file, what, fix } of ignored)
        console.log(`\n${visibleLine(`Not counted above: ${what} in ${shortPath(context, file)}. Fix: ${fix}.`)}`);
      const { tainted } = decisions;
      if ('always' in tainted && tainted.always.isWhole)
        console.log(`\nTo stop being asked: ${visibleLine(allowCommand(tainted.always.rules.map(ruleText)))}`);
    });
}
