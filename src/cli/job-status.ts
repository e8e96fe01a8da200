import { type Command, Option } from 'commander';
import { withWorktrees } from '../guard/context.js';
import { asMarkdown, asPlainText } from '../report/job-summary.js';
import { isGreen, type JobResult, stopIn, withoutRepeats } from '../report/stops.js';
import { readPeriod } from '../state/event-period.js';
import type { Event } from '../state/event-reader.js';
import { lastFailure } from '../state/failures.js';
import { allSessions } from '../state/session.js';
import type { Store } from '../state/store.js';
import { visibleJson } from '../text/display.js';
import { mapStrings } from '../text/json.js';
import { tried } from '../text/outcome.js';
import { explainError, Problem } from '../text/problem.js';
import { redact } from '../text/secrets.js';
import { moment } from './event-filter.js';
import { thisProject } from './input.js';
import { countingEvents, withProgressSync } from './progress.js';

export interface JobOptions {
  failOnStop?: boolean;
  since?: number;
  everywhere?: boolean;
  markdown?: boolean;
  json?: boolean;
}

const NEVER_FIRED =
  'No hook fired: the agent did not run here, or ran without the guard. Run devops doctor where it starts.';
const NEVER_JUDGED = 'Tools ran, but no call was judged: the hook before a call did not fire. Run devops doctor.';

function factsOf(event: Event) {
  return {
    name: event.event,
    isToolOutput: event.event === 'content' && event.tool_call_id !== undefined,
    isAudited: event.mode === 'audit',
    stop: stopIn(event),
  };
}

function gather({ since = 0, everywhere }: JobOptions): JobResult {
  const context = thisProject();
  const { machine, store } = context;
  const roots = everywhere ? allSessions(machine.user).map(({ root }) => root) : [];
  const stores = new Map<string, Store>([
    ...roots.map((root) => [root, machine.storeOf({ root, repository: root })] as const),
    ...withWorktrees(context).map((each) => [each.store.root, each.store] as const),
  ]);
  const logs = withProgressSync((progress) => {
    const keep = countingEvents(progress, factsOf);
    return [...stores.values()].map((each) => tried(() => readPeriod(each, since, keep)));
  });
  const events = logs.flatMap(({ value }) => value?.kept ?? []);
  const stops = events.flatMap(({ stop, isAudited }) => (stop && !isAudited ? stop : []));
  const calls = events.filter(({ name }) => name === 'call').length;
  const failure = lastFailure(store.user);
  if (failure && failure.at >= since)
    stops.push({ kind: 'fault', ts: new Date(failure.at).toJSON(), count: 1, what: 'a hook', why: failure.reason });
  const doubts = [
    ...[context, ...logs].flatMap(({ fault }) => (fault ? explainError(fault) : [])),
    ...logs.flatMap(({ value }) => value?.gaps ?? []),
  ];
  if (calls === 0 && doubts.length === 0) {
    if (events.some(({ isToolOutput }) => isToolOutput)) doubts.push(NEVER_JUDGED);
    else if (!events.some(({ name }) => name === 'session-start')) doubts.push(NEVER_FIRED);
  }
  const audited = events.flatMap(({ stop, isAudited }) => (stop && isAudited ? stop : []));
  return { calls, stops: withoutRepeats(stops), audited: withoutRepeats(audited), doubts };
}

/** False, with nothing done, if the options ask for the plain status. */
export function reportJob(options: JobOptions): boolean {
  const { failOnStop, since, everywhere, markdown, json } = options;
  if (!failOnStop && !markdown) {
    if (since === undefined && !everywhere) return false;
    throw new Problem('--since and --everywhere choose from the log', 'add --fail-on-stop or --markdown');
  }
  const { value, fault } = tried(() => gather(options));
  const result = value ?? { calls: 0, stops: [], audited: [], doubts: [explainError(fault)] };
  if (failOnStop && !isGreen(result)) process.exitCode = 1;
  // A runner takes `##[` for a command anywhere in a line.
  const asJson = (): string =>
    visibleJson(JSON.stringify(mapStrings({ ok: isGreen(result), ...result }, redact))).replaceAll('#', '\\u0023');
  process.stdout.write(json ? `${asJson()}\n` : (markdown ? asMarkdown : asPlainText)(result));
  return true;
}

export function withJobOptions(command: Command): Command {
  const options = [
    new Option('--fail-on-stop', 'for a job: exit 1 if the log has a stop, has a gap, or shows no hook firing'),
    // It takes no file: an agent may run `status`, and could have it write anywhere.
    new Option('--markdown', "for a job's page: print what was stopped, and why").conflicts('json'),
    new Option('--since <when>', 'with those: only from an age (30m, 2h), a date or a time on').argParser(moment),
    new Option('--everywhere', 'with those: in every project in which one of your sessions began'),
  ];
  for (const option of options) command.addOption(option.conflicts('watch'));
  return command;
}
