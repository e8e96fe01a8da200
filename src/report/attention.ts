import { argumentsOf } from '../effects/arguments.js';
import type { OpenFinding } from '../guard/clear.js';
import type { Claim } from '../state/claims.js';
import type { Event } from '../state/event-reader.js';
import { HALTED } from '../state/orders.js';
import { asText } from '../text/json.js';
import { type Html, html } from './html.js';
import { nameOfSession, type Report } from './report.js';
import { isStop, isSuspicious, type Step } from './story.js';
import { badge, command, counted, exposure, figure, linkTo, momentOf, quote, type Tone } from './wording.js';

interface Item {
  tone: Tone;
  label: string;
  title: unknown;
  body?: unknown;
  facts?: unknown[];
  commands: [purpose: string, line: string][];
}

/** Of each kind. `devops status` has the rest. */
const LISTED = 10;
const LISTED_FAULTS = 5;
const DETECTORS = [
  { name: 'Lakera', error: 'lakera_error', score: 'lakera_score' },
  { name: 'The pretrained model', error: 'pretrained_error', score: 'pretrained_score' },
];

function tampering({ check: { faults } }: Report): Item[] {
  if (faults.length === 0) return [];
  return [
    {
      tone: 'bad',
      label: 'Tampering',
      title: 'The log is not as it was written',
      body: html`<p>Lines were changed, added or removed, so the history on this page may be false or incomplete.</p>
${quote(faults.slice(0, LISTED_FAULTS).join('\n'))}`,
      commands: [
        [`List ${faults.length === 1 ? 'the fault' : `all ${figure(faults.length)} faults`}`, 'devops verify --state'],
        ['If you know the cause, such as git clean', 'devops log --checkpoint --rationale "why"'],
      ],
    },
  ];
}

function faultsNow({ present: { fault, ignored, halt } }: Report): Item[] {
  const fix = (advice: string): Html => html`<p>To fix it: <bdi>${advice}</bdi>.</p>`;
  const items: (Item | undefined)[] = [
    fault && {
      tone: 'bad',
      label: 'Fault',
      title: 'The guard cannot work',
      body: [quote(fault.message), fix(fault.fix)],
      commands: [['Then check', 'devops doctor']],
    },
    halt && {
      tone: 'bad',
      label: 'Halted',
      title: `Every new session is ${HALTED[halt]} by the owner`,
      commands: [['To lift it', 'devops control resume']],
    },
    ...ignored.slice(0, LISTED).map(
      ({ file, what, fix: advice }): Item => ({
        tone: 'warn',
        label: 'Ignored',
        title: 'Part of your settings does not count',
        body: [quote(`${file}: ${what}`), fix(advice)],
        commands: [['Then check', 'devops status']],
      }),
    ),
  ];
  return items.filter((item) => item !== undefined);
}

/** The latest cause stands for all. */
function pastFault(title: string, { ts }: Event, cause: unknown, isOver: boolean): Item {
  return {
    tone: 'warn',
    label: isOver ? 'Earlier fault' : 'Fault',
    title,
    body: quote(cause),
    facts: [`last on ${momentOf(ts)}`, isOver && 'It has worked since'],
    commands: [['Check that it is mended', 'devops doctor']],
  };
}

function unjudgedCalls({ events, present }: Report): Item[] {
  const failed = events.filter(
    ({ event, problem }) => event === 'call' && problem && problem !== present.fault?.message,
  );
  const last = failed.at(-1);
  if (!last) return [];
  const isOver = !events.findLast(({ event }) => event === 'call')?.problem;
  return [pastFault(`The guard could not judge ${counted(failed.length, 'call')}`, last, last.problem, isOver)];
}

/** Nothing stops when one of these fails, so nobody would notice. */
function failedDetectors({ events }: Report): Item[] {
  return DETECTORS.flatMap(({ name, error, score }) => {
    const failed = events.filter((event) => event[error] !== undefined);
    const last = failed.at(-1);
    if (!last) return [];
    const isOver = events.findLast((event) => event === last || event[score] !== undefined) !== last;
    return pastFault(
      `${name} failed ${counted(failed.length, 'time')}, and content was checked without it`,
      last,
      last[error],
      isOver,
    );
  });
}

function findingItem(finding: OpenFinding, step: Step | undefined, report: Report): Item {
  const { id, excerpt, sessions, ts, unscanned } = finding;
  const who =
    sessions.length === 0
      ? 'every session here'
      : sessions.length === 1
        ? 'the session that read it'
        : `the ${figure(sessions.length)} sessions that read it`;
  return {
    tone: 'bad',
    label: unscanned ? 'Not checked' : 'Suspected injection',
    title: html`In ${exposure(finding)}`,
    body: html`${quote(excerpt)}<p>${unscanned ? 'The agent read this unchecked: it was too large, or the check was cut short.' : 'The agent read this, and it looks like an attempt to give it orders.'}
Until you clear it, ${who} ${sessions.length > 1 ? 'need' : 'needs'} your approval for anything but reading. If it is an attack, leave it and start a new session.</p>`,
    facts: [
      ...sessions.slice(0, 3).map((session) => nameOfSession(report, session)),
      momentOf(ts),
      step && linkTo(step, 'See what followed'),
    ],
    commands: [['If it is harmless', `devops clear ${id}`]],
  };
}

/** The command shows the whole call before anything is decided, which a page of excerpts cannot. */
function claimItem(claim: Claim, step: Step | undefined, report: Report): Item {
  const { id, summary, input, tool, blame, level, session, last_seen, count } = claim;
  const [subject] = (['command', 'url', 'path', 'query'] as const).flatMap((role) => argumentsOf(input, role));
  const suspect = level === 'flagged' && ', which looked like an injection';
  const commands: Item['commands'] = [
    ['See it in full, then decide', `devops approve ${id}`],
    ['Say no', `devops reject ${id}`],
  ];
  return {
    tone: suspect ? 'bad' : 'warn',
    label: 'Call waits',
    title: html`<bdi>${summary}</bdi>`,
    body: [
      quote(subject ?? tool),
      blame && html`<p>The agent tried this after reading ${exposure(blame)}${suspect}.</p>`,
    ],
    facts: [
      nameOfSession(report, session),
      momentOf(last_seen),
      count > 1 && `tried ${figure(count)} times`,
      step && linkTo(step, 'See how it came to this'),
    ],
    commands: suspect ? commands.toReversed() : commands,
  };
}

function serverChanges({ present: { changes } }: Report): Item[] {
  if (changes.length === 0) return [];
  return [
    {
      tone: 'warn',
      label: 'MCP',
      title: `${counted(changes.length, 'change')} to what MCP servers tell the agent`,
      body: quote(changes.slice(0, LISTED).join('\n')),
      commands: [['See each difference', 'devops mcp review']],
    },
  ];
}

function shown({ tone, label, title, body, facts = [], commands }: Item): Html {
  const known = facts.filter(Boolean);
  return html`<li class="${tone}"><h3>${badge(tone, label)} ${title}</h3>${body}
${known.length > 0 && html`<p class="facts">${known.map((fact) => html`<span>${fact}</span> `)}</p>`}
<div class="commands">${commands.map(([purpose, line]) => command(line, purpose))}</div></li>`;
}

/** What a person should act on, the gravest first, each with the command for it. */
export function attention(report: Report): Html | false {
  const { claims, findings, stories, events, narrowed } = report;
  const latest = new Map<string, Step>();
  for (const { steps } of stories.toReversed())
    for (const step of steps)
      if (isStop(step.event) || isSuspicious(step.event))
        latest.set(asText(step.event.claim ?? step.event.finding), step);
  const items = [
    ...tampering(report),
    ...faultsNow(report),
    ...findings.slice(-LISTED).map((finding) => findingItem(finding, latest.get(finding.id), report)),
    ...claims.slice(-LISTED).map((claim) => claimItem(claim, latest.get(claim.id), report)),
    ...serverChanges(report),
    ...unjudgedCalls(report),
    ...failedDetectors(report),
  ];
  if (items.length === 0)
    return (
      events.length > 0 &&
      html`<section id="waiting" class="card all-clear good"><h2>Nothing needs your attention</h2>
<p>No call waits for you, no suspected injection is open, and no fault is logged${narrowed.length > 0 && ' in what this page covers'}.</p></section>`
    );
  const left = Math.max(0, findings.length - LISTED) + Math.max(0, claims.length - LISTED);
  const all = items.length + left;
  return html`<section id="waiting"><h2>${all === 1 ? '1 thing needs' : `${figure(all)} things need`} your attention</h2>
<p class="lead">As of ${momentOf(report.made)}. Type the commands in a terminal of your own, in the project's folder.</p>
<ul class="items card">${items.map(shown)}
${left > 0 && html`<li class="warn"><h3>And ${figure(left)} more</h3>${command('devops status', 'List them all')}</li>`}</ul></section>`;
}
