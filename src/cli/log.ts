import { setTimeout } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import { withWorktrees } from '../guard/context.js';
import { describeEvent } from '../report/describe-event.js';
import type { Cursor, Event } from '../state/event-reader.js';
import { logCheckpoint } from '../state/events.js';
import { sessionsOf } from '../state/session.js';
import { describeSession, sessionNamer } from '../state/session-names.js';
import type { Store } from '../state/store.js';
import { visibleLine } from '../text/display.js';
import { didYouMean } from '../text/nearest.js';
import { redact } from '../text/secrets.js';
import { chosenEvents, type EventFilter, withOutcomeOptions, withPeriodOptions } from './event-filter.js';
import { thisProject } from './input.js';
import { localTime, paint, printJson } from './output.js';
import { approverIdentity, checkRationale } from './person.js';

const POLL_MS = 300;
/** How much of the past `--follow` starts with, unless `--since` says. */
const FOLLOWED_BACKLOG = 20;
/** A session that has had no line among this many is named again. */
const HEADING_REACH = 20;
const FRESH_MS = 2000;
const KEY = [
  'low, medium, high: something was read, and this is how likely it is to be a prompt injection',
  'pass, ask, hold, deny: a call ran, asked you first, waited for `devops approve`, or was refused',
  'flagged: the session had read a suspected injection. c-… is a stopped call (claim), f-… a suspected injection (finding)',
];
const COLOURS = new Map([
  ...['high', 'hold', 'deny', 'fault', 'rejected'].map((outcome) => [outcome, paint.red] as const),
  ...['medium', 'ask'].map((outcome) => [outcome, paint.yellow] as const),
  ...['approved', 'cleared'].map((outcome) => [outcome, paint.green] as const),
]);
const OUTCOME_COLUMNS = 13;
/** For the events whose own names do not fit that column. */
const SHORT_NAMES = new Map([
  ['permission-added', 'rule-added'],
  ['permission-removed', 'rule-removed'],
  ['model-installed', 'model-added'],
  ['settings-refused', 'settings-kept'],
  ['boundary-rejected', 'bad-source'],
  ['sensitive-reply', 'private-reply'],
  ['mcp-definition', 'mcp-to-review'],
  ['log-checkpoint', 'checkpoint'],
]);

interface Options extends EventFilter {
  follow?: boolean;
  json?: boolean;
  checkpoint?: boolean;
  rationale?: string;
}

function asLine(event: Event, session: string): string {
  const { outcome, detail } = describeEvent(event);
  return [
    paint.dim(localTime(event.ts)),
    visibleLine(session).padEnd(8),
    (COLOURS.get(outcome) ?? String)(visibleLine(SHORT_NAMES.get(outcome) ?? outcome).padEnd(OUTCOME_COLUMNS)),
    visibleLine(detail),
  ].join('  ');
}

/** Each line has its session's short id, and a heading says whose that is wherever none did lately. */
function linePrinter(store: Store): (event: Event) => void {
  const headed = new Map<string, number>();
  let nameOf = sessionNamer(store);
  let row = 0;
  return (event) => {
    row++;
    const id = event.session;
    if (typeof id !== 'string') return console.log(asLine(event, '-'));
    const above = headed.get(id);
    // While the log is followed, a session that has just started gets its title later.
    const isUntitled = above !== undefined && Date.now() - Date.parse(event.ts) < FRESH_MS && !nameOf(id).title;
    if (isUntitled) nameOf = sessionNamer(store);
    const name = nameOf(id);
    if (above === undefined || row - above > HEADING_REACH || (isUntitled && name.title))
      console.log(paint.bold(describeSession(name)));
    headed.set(id, row);
    console.log(asLine(event, id.startsWith('shared:') ? 'shared' : name.short));
  };
}

async function show(options: Options): Promise<void> {
  const cursor: Cursor = new Map();
  const context = thisProject();
  const stores = withWorktrees(context).map(({ store }) => store);
  const fresh = (): Event[] => chosenEvents(stores, options, cursor);
  const print = options.json ? (event: Event): void => printJson(event, 0) : linePrinter(context.store);

  const past = fresh();
  if (!options.json && process.stdout.isTTY && past.length > 0) console.log(paint.dim(`${KEY.join('\n')}\n`));
  past.slice(options.follow && options.since === undefined ? -FOLLOWED_BACKLOG : 0).forEach(print);
  if (past.length === 0 && !options.follow) {
    const nameOf = sessionNamer(context.store);
    const ids = stores.flatMap(sessionsOf).map(({ id }) => id);
    const { session = '' } = options;
    const meant = ids.some((id) => id.startsWith(session))
      ? ''
      : didYouMean(
          session,
          ids.map((id) => nameOf(id).short),
        );
    console.error(
      cursor.size > 0
        ? `No event matches.${visibleLine(meant)}`
        : 'Nothing is logged in this project. See `devops doctor`.',
    );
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
    .summary('see what agents have read and done')
    .description('Show what agents read and did in this project, and what the guard made of it, the oldest first.')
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
