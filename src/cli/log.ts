import { setTimeout } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import { withWorktrees } from '../guard/context.js';
import { describeEvent } from '../report/describe-event.js';
import type { Cursor, Event } from '../state/event-reader.js';
import { logCheckpoint } from '../state/events.js';
import { visibleLine } from '../text/display.js';
import { redact } from '../text/secrets.js';
import { chosenEvents, type EventFilter, withOutcomeOptions, withPeriodOptions } from './event-filter.js';
import { thisProject } from './input.js';
import { localTime, paint, printJson } from './output.js';
import { approverIdentity, checkRationale } from './person.js';

const POLL_MS = 300;
/** How much of the past `--follow` starts with, unless `--since` says. */
const FOLLOWED_BACKLOG = 20;
const COLOURS = new Map([
  ...['high', 'hold', 'deny', 'fault', 'rejected'].map((outcome) => [outcome, paint.red] as const),
  ...['medium', 'ask'].map((outcome) => [outcome, paint.yellow] as const),
  ...['approved', 'cleared'].map((outcome) => [outcome, paint.green] as const),
]);

interface Options extends EventFilter {
  follow?: boolean;
  json?: boolean;
  checkpoint?: boolean;
  rationale?: string;
}

function asLine(event: Event): string {
  const { outcome, detail } = describeEvent(event);
  const session = typeof event.session === 'string' ? event.session.slice(0, 8) : '-';
  return [
    paint.dim(localTime(event.ts)),
    visibleLine(session).padEnd(8),
    (COLOURS.get(outcome) ?? String)(visibleLine(outcome).padEnd(13)),
    visibleLine(detail),
  ].join('  ');
}

async function show(options: Options): Promise<void> {
  const cursor: Cursor = new Map();
  const stores = withWorktrees(thisProject()).map(({ store }) => store);
  const fresh = (): Event[] => chosenEvents(stores, options, cursor);
  const print = (event: Event): void => (options.json ? printJson(event, 0) : console.log(asLine(event)));

  const past = fresh();
  past.slice(options.follow && options.since === undefined ? -FOLLOWED_BACKLOG : 0).forEach(print);
  if (past.length === 0 && !options.follow) {
    console.error(cursor.size > 0 ? 'No event matches.' : 'Nothing is logged in this project. See `devops doctor`.');
  }
  while (options.follow) {
    await setTimeout(POLL_MS);
    fresh().forEach(print);
  }
}

async function checkpoint({ rationale }: Options): Promise<void> {
  const why = redact(checkRationale(rationale));
  const { store } = thisProject();
  logCheckpoint(store, await approverIdentity(store.root), why);
  console.log('`devops verify --state` now checks the log from here on, and says so. No line was removed.');
}

export function register(program: Command): void {
  withOutcomeOptions(withPeriodOptions(program.command('log')))
    .description('show what agents read and did in this project, the oldest first')
    .option('-f, --follow', 'go on printing events as they happen')
    .option('--json', 'print one JSON object a line')
    .addOption(
      new Option(
        '--checkpoint',
        'accept the log as it is, after `verify --state` found a gap that you can explain',
      ).conflicts(['follow', 'json', 'session', 'since', 'risk', 'verdict']),
    )
    .option('--rationale <text>', 'with --checkpoint: the explanation')
    .addHelpText('after', '\nExample:\n  devops log --since 2h --verdict hold,deny --risk high')
    .action((options: Options) => (options.checkpoint ? checkpoint(options) : show(options)));
}
