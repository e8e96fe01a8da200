import { closeSync, constants, openSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import { pendingClaims } from '../guard/approve.js';
import { openFindings } from '../guard/clear.js';
import { type Context, withWorktrees } from '../guard/context.js';
import { openHabits, permissionsInForce } from '../guard/permit.js';
import { describeChange } from '../mcp/pinning.js';
import { now } from '../platform/folder.js';
import { codeOf } from '../platform/read.js';
import type { Present, Report } from '../report/report.js';
import { slimmer } from '../report/slim.js';
import { storiesOf } from '../report/story.js';
import { countsOf } from '../report/totals.js';
import { readChecked } from '../state/event-check.js';
import type { Event } from '../state/event-reader.js';
import { waitingChanges } from '../state/mcp-pins.js';
import { haltOf } from '../state/orders.js';
import { sessionNamer } from '../state/session-names.js';
import { pinned } from '../state/store.js';
import { tried } from '../text/outcome.js';
import { fixFor, Problem } from '../text/problem.js';
import { type EventFilter, oldestFirst, passesFilter, withPeriodOptions } from './event-filter.js';
import { thisProject } from './input.js';
import { printJson } from './output.js';
import { countingEvents, withProgressSync } from './progress.js';

const CAUSES: Record<string, string> = {
  ENOENT: 'is in a folder that does not exist',
  EISDIR: 'is a folder',
  ELOOP: 'is a symbolic link',
};

interface Options extends EventFilter {
  out?: string;
  json?: boolean;
}

/** How things stand now, whatever the log says. What cannot be read is a fault to show, and the page is still made. */
function present(context: Context): Present {
  const { store, config } = context;
  const permissions = tried(() => permissionsInForce(context));
  const changes = tried(() => waitingChanges(store));
  const halt = tried(() => haltOf(pinned(store)));
  return {
    fault: context.fault ?? permissions.fault ?? changes.fault ?? halt.fault,
    ignored: config.ignored,
    halt: halt.value,
    changes: (changes.value ?? []).map((change) => describeChange(change, config.settings.mode)),
    permissions: permissions.value ?? [],
    habits: tried(() => openHabits(context)).value ?? [],
  };
}

/** Anyone can add a line to the log. Only one that we signed may put a rule before the person. */
function believed(event: Event, isSigned: boolean): Event {
  return isSigned || event.always === undefined ? event : { ...event, always: undefined };
}

function gather(filter: EventFilter): Report {
  const { session, since } = filter;
  const context = thisProject();
  const stores = withWorktrees(context).map(({ store }) => store);
  const slim = slimmer();
  const checks = withProgressSync((progress) => {
    const keep = countingEvents(progress, (event: Event, isSigned: boolean) =>
      passesFilter(event, filter) ? slim(believed(event, isSigned)) : undefined,
    );
    return stores.map((store) => readChecked(store, keep));
  });
  const events = oldestFirst(([] as Event[]).concat(...checks.map(({ kept }) => kept)));
  const isChosen = (id?: string): boolean => session === undefined || id?.startsWith(session) === true;
  return {
    root: context.store.root,
    made: now(),
    narrowed: [
      ...(session === undefined ? [] : [`only session ${session}`]),
      ...(since === undefined ? [] : ['earlier events left out']),
    ],
    events,
    stories: storiesOf(events).filter((story) => isChosen(story.session)),
    claims: stores.flatMap(pendingClaims).filter((claim) => isChosen(claim.session)),
    findings: stores.flatMap(openFindings).filter(({ sessions }) => sessions.length === 0 || sessions.some(isChosen)),
    nameOf: sessionNamer(context.store),
    present: present(context),
    check: { faults: checks.flatMap(({ faults }) => faults), notes: checks.flatMap(({ notes }) => notes) },
  };
}

/** A repository could ship a link under the usual name, to have us write over some other file. */
function save(file: string, page: string): void {
  const { O_WRONLY, O_CREAT, O_TRUNC, O_NOFOLLOW } = constants;
  try {
    const descriptor = openSync(file, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, 0o600);
    writeFileSync(descriptor, page);
    closeSync(descriptor);
  } catch (error) {
    const cause = CAUSES[codeOf(error) ?? ''] ?? `cannot be written (${codeOf(error)})`;
    throw new Problem(`${file} ${cause}`, fixFor(error) ?? 'give --out a file that you may write');
  }
}

async function report({ out, json, ...filter }: Options): Promise<void> {
  if (out === undefined) throw new Problem('the page needs a file name', 'devops report --out report.html');
  if (out === '' || (out === '-' && json))
    throw new Problem(`--out names no file${json ? ', and --json needs stdout' : ''}`, 'try --out report.html');
  const gathered = gather(filter);
  // Its date formats take a while to set up, which no other command should pay for.
  const { renderPage } = await import('../report/page.js');
  const page = withProgressSync((progress) => {
    progress.showNow(`drawing the page for ${gathered.events.length} events`);
    return renderPage(gathered);
  });
  if (out === '-') return void process.stdout.write(page);
  save(out, page);
  const { faults } = gathered.check;
  if (json) printJson({ file: resolve(out), ...countsOf(gathered.events), faults });
  else console.log(`Wrote ${pathToFileURL(out)}`);
  if (faults.length > 0) console.error('The log is not as it was written. See `devops verify --state`.');
}

export function register(program: Command): void {
  withPeriodOptions(program.command('report'))
    .summary('write what happened as one HTML page')
    .description(
      'Write one HTML page of what agents read in this project, what was stopped, and why. It needs no network to open.',
    )
    .option('-o, --out <file>', 'the page to write, or - for stdout (required)')
    .option('--json', "print the page's path and its headline figures")
    .addHelpText('after', '\nExample:\n  devops report --out report.html --since 7d')
    .action(report);
}
