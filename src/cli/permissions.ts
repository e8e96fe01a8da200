import { mkdirSync } from 'node:fs';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { remotesOf } from '../effects/remotes.js';
import { type Context, shortPath } from '../guard/context.js';
import { logPermissions, permissionsInForce, permit, revoke } from '../guard/permit.js';
import { changeTeamRules } from '../guard/team-rules.js';
import { noProjectRoot } from '../platform/project.js';
import { describeCover } from '../policy/describe-rule.js';
import { fitsAnyCase, ON_REPOSITORY } from '../policy/matching.js';
import { type Answer, parseRule, type Rule, ruleText, whyNotAllowable } from '../policy/rule.js';
import { visibleLine } from '../text/display.js';
import { messageOf, Problem } from '../text/problem.js';
import { shellWord } from '../text/shell-word.js';
import { durationOf } from './event-filter.js';
import { sound, thisProject } from './input.js';
import { listPermissions } from './list-permissions.js';
import { localTime, paint, printJson } from './output.js';
import { approverIdentity } from './person.js';
import { signerIfPinned } from './signer.js';

const MAX_DAYS = 3650;

interface Options {
  remove?: boolean;
  user?: boolean;
  team?: boolean;
  ask?: boolean;
  /** Milliseconds. */
  for?: number;
  json?: boolean;
}

function lifetime(typed: string): number {
  const duration = durationOf(typed);
  if (duration && duration <= MAX_DAYS * 86_400_000) return duration;
  throw new InvalidArgumentError('Give a time such as 30m, 1h or 7d.');
}

function typedRule(words: readonly string[], answer: Answer, { remove }: Options): Rule {
  let rule: Rule;
  try {
    rule = parseRule(words.join(' '));
  } catch (error) {
    throw new Problem(messageOf(error), 'see `devops allow --help`');
  }
  const objection = answer === 'allow' && !remove && whyNotAllowable(rule);
  if (objection) throw new Problem(objection, 'approve each such call with `devops approve`');
  return rule;
}

function meaning(answer: Answer, rule: Rule): string {
  if (answer === 'allow')
    return `It covers ${describeCover(rule)}. It does not hold in a session that has read a suspected prompt injection.`;
  return answer === 'ask'
    ? 'You will be asked about each such call.'
    : 'Such calls are refused, and no approval lifts that.';
}

/** A rule for a misspelt remote would silently cover nothing. It is added even so, since the remote may come later. */
function doubtAbout({ world, store }: Context, { kind, target = '*' }: Rule): string | undefined {
  const [name = ''] = target.split(' ');
  const remotes = [...(remotesOf(world, store.root)?.keys() ?? [])];
  if (!ON_REPOSITORY.includes(kind) || /[*/:]/.test(name)) return undefined;
  if (remotes.some((remote) => fitsAnyCase(name, remote))) return undefined;
  return `No remote is named ${name} here, so it matches nothing yet.${remotes.length > 0 ? ` There is ${remotes.join(', ')}.` : ''}`;
}

/**
 * "Always" stores a remote by its address, with a second rule for a default branch, and people know it by its name.
 * Only an `allow` is removed by either.
 */
function spellings(context: Context, answer: Answer, rule: Rule): Rule[] {
  if (answer !== 'allow' || !ON_REPOSITORY.includes(rule.kind)) return [rule];
  const [name = '', ...branch] = rule.target?.split(' ') ?? [];
  const address = remotesOf(context.world, context.store.root)?.get(name);
  if (!address) return [rule];
  if (branch.length > 0) return [rule, { ...rule, target: [address, ...branch].join(' ') }];
  const forBranches = permissionsInForce(context)
    .map((permission) => permission.rule)
    .filter(({ kind, target }) => kind === rule.kind && target?.startsWith(`${address} `));
  return [rule, { ...rule, target: address }, ...forBranches];
}

/** Removing the rule for a remote can leave others for it, such as one that the person typed for a branch. */
function stillAllowed(context: Context, removed: readonly Rule[]): string[] {
  return permissionsInForce(context)
    .filter(({ answer, rule }) => answer === 'allow' && ON_REPOSITORY.includes(rule.kind))
    .filter(({ rule }) => removed.some((gone) => `${ruleText(rule)} `.startsWith(`${ruleText(gone)} `)))
    .map(({ rule }) => `Still allowed: ${ruleText(rule)}. ${elsewhere(context, rule)}`);
}

function isBareFolder({ store }: Context): boolean {
  return store.repository === store.root && !store.project.stat('events.jsonl');
}

/** A rule for every project is logged apart from a bare folder, which must stay empty for `git clone`. */
function placeFor(context: Context, { user }: Options): Context {
  if (!user || !isBareFolder(context)) return context;
  mkdirSync(noProjectRoot(), { recursive: true, mode: 0o700 });
  const project = { root: noProjectRoot(), repository: noProjectRoot() };
  return { ...context, store: context.machine.storeOf(project) };
}

/** Where a rule is, for one who asked to remove it from somewhere else. */
function elsewhere(context: Context, rule: Rule): string {
  const alike = permissionsInForce(context).filter((permission) => permission.rule.kind === rule.kind);
  const found = alike.find((permission) => ruleText(permission.rule) === ruleText(rule));
  const named = alike.slice(0, 3).map((permission) => `'${ruleText(permission.rule)}'`);
  if (!found)
    return `There is no such rule. ${named.length > 0 ? `Did you mean ${named.join(' or ')}? ` : ''}\`devops allow\` lists those in force.`;
  if ('isDropped' in found)
    return `It comes from the last trusted version of ${shortPath(context, found.origin)}: \`devops trust\` drops it.`;
  const command = `devops ${found.answer === 'ask' ? 'deny --ask' : found.answer} ${shellWord(ruleText(rule))} --remove`;
  const isTeams = found.origin.startsWith(`${context.store.root}/`);
  const way =
    'reach' in found
      ? `${command}${found.reach === 'user' ? ' --user' : ''}`
      : isTeams
        ? `${command} --team`
        : 'an editor';
  return `It is in ${shortPath(context, found.origin)}, as ${found.answer}: use ${way}.`;
}

async function change(context: Context, answer: Answer, rule: Rule, options: Options): Promise<void> {
  const { store } = context;
  const isRemoval = options.remove === true;
  const shown = visibleLine(`${answer}: ${ruleText(rule)}`);
  // Tightening needs no key, but a changed team file is pinned anew.
  const loosens = (answer === 'allow') !== isRemoval;
  const preamble = isRemoval ? `To remove: ${shown}` : `To add: ${shown}\n${visibleLine(meaning(answer, rule))}`;
  const signer = loosens || options.team ? await signerIfPinned(preamble) : undefined;
  const given = { answer, rules: [rule], signer, approver: await approverIdentity(store.root) };
  const reach = options.user ? 'user' : 'project';
  const expires_at = options.for ? new Date(Date.now() + options.for).toISOString() : undefined;

  const team = options.team ? changeTeamRules(store, answer, rule, isRemoval, signer) : undefined;
  if (team?.isChanged) logPermissions(store, isRemoval ? 'removed' : 'added', given, { for: 'team' });
  if (!team && !isRemoval) permit(store, { ...given, reach }, expires_at);
  const meant = isRemoval ? spellings(context, answer, rule) : [];
  const revoked = isRemoval && !team ? meant.filter((one) => revoke(store, { ...given, rules: [one], reach })) : [];
  if (isRemoval && !(team ? team.isChanged : revoked.length > 0)) {
    process.exitCode = 1;
    if (options.json) return printJson({ removed: null });
    return console.error(`devops: nothing was removed. ${visibleLine(elsewhere(context, rule))}`);
  }

  const texts = (revoked.length > 0 ? revoked : [rule]).map(ruleText);
  const result = { answer, rule: texts[0], for: team ? 'team' : reach, expires_at: expires_at ?? null };
  if (options.json) return printJson(isRemoval ? { removed: result } : { added: result });
  const where = team
    ? `in ${visibleLine(shortPath(context, team.file))}`
    : options.user
      ? 'for every project'
      : 'for this project';
  console.log(
    `${paint.green(isRemoval ? 'Removed' : 'Added')} ${where}${expires_at ? `, until ${localTime(expires_at)}` : ''}: ${visibleLine(`${answer}: ${texts.join(', ')}`)}`,
  );
  if (isRemoval) {
    if (answer === 'allow') for (const line of stillAllowed(context, meant)) console.log(visibleLine(line));
    return;
  }
  console.log(visibleLine(meaning(answer, rule)));
  const doubt = doubtAbout(context, rule);
  if (doubt) console.log(visibleLine(doubt));
  if (!team && !options.user && store.repository === store.root)
    console.log('This folder is no git checkout. The rule will not hold in one made later: for that, add --user.');
  if (team && answer === 'allow')
    console.log(
      team.isTrusted
        ? 'Commit the file. It counts for teammates once they run `devops trust`.'
        : 'It counts once you have read that file and run `devops trust`.',
    );
  const stronger = permissionsInForce(context).find(
    (other) => answer === 'allow' && other.answer !== answer && ruleText(other.rule) === result.rule,
  );
  if (stronger)
    console.log(
      `The same rule is under ${stronger.answer} in ${visibleLine(shortPath(context, stronger.origin))}, which wins.`,
    );
}

function define(
  program: Command,
  name: 'allow' | 'deny',
  [summary, description]: [string, string],
  examples: string[],
): Command {
  return program
    .command(name)
    .summary(summary)
    .description(description)
    .argument(
      '[rule...]',
      'a kind of action and perhaps its target (push origin), a command (run make *) or a tool (tool NAME); * stands for any text. Without it, list the rules',
    )
    .option('--remove', 'take the rule away')
    .addOption(new Option('--user', 'for all of your projects').conflicts('team'))
    .option('--team', "in the repository's governance/permissions.yml, to commit")
    .addOption(
      new Option('--for <time>', 'only for so long, such as 1h or 7d')
        .argParser(lifetime)
        .conflicts(['team', 'remove']),
    )
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      `\n\`devops explain COMMAND\` shows which kinds of action a command takes. Paths start at the project's root.\n\nExample:\n  ${examples.join('\n  ')}`,
    )
    .action((words: string[], options: Options) => {
      const answer = options.ask ? 'ask' : name;
      if (words.length === 0 && (options.remove || options.for))
        throw new Problem('no rule was given', `name one; \`devops ${name}\` lists those in force`);
      const rule = words.length > 0 ? typedRule(words, answer, options) : undefined;
      const context = sound(thisProject());
      return rule
        ? change(placeFor(context, options), answer, rule, options)
        : listPermissions(context, options.json === true);
    });
}

export function register(program: Command): void {
  define(
    program,
    'allow',
    [
      'stop being asked about something, or list your rules',
      'Add a rule that lets one kind of action through without asking, in this project unless you say otherwise. No rule holds in a session that has read a suspected prompt injection.',
    ],
    [
      "devops allow 'push origin'",
      "devops allow 'fetch docs.vendor.example' --user",
      "devops allow 'run npm run migrate *' --for 1h",
    ],
  );
  define(
    program,
    'deny',
    [
      'always refuse something, or list your rules',
      'Add a rule that refuses one kind of action, whatever the agent has read. No approval lifts it, and it wins over an allow rule.',
    ],
    ['devops deny publish', "devops deny 'run terraform destroy *' --team"],
  ).option('--ask', 'ask each time, rather than refuse');
}
