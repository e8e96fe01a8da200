import type { Event } from '../state/event-reader.js';
import { isObject } from '../text/json.js';
import { type Html, html } from './html.js';
import { isSuspicious, isUnchecked, isYesAtPrompt, namesIn, type Step } from './story.js';
import { isOnlyAudited } from './totals.js';
import { clockOf, dayOf, excerptsOf, exposure, linkTo, momentOf, quote, type Tone, theirs } from './wording.js';

/** One of the three boxes of a way. */
interface Station {
  tone: Tone;
  heading: Html | string;
  body?: unknown;
  note?: unknown;
}

const VERDICTS = new Map<unknown, [Tone, done: string, audited: string]>([
  ['ask', ['warn', 'Asked', 'Would ask']],
  ['hold', ['bad', 'Held', 'Would hold']],
  ['deny', ['bad', 'Denied', 'Would deny']],
]);

const MARKS = 'The guard wraps outside content in signed tags (an "envelope").';
const OWNER = "The machine's owner sent a signed command.";

/** The rules that stop a call whatever the session has read. */
const REASONS = new Map<unknown, string>([
  ['self-protection', "An agent may never touch the guard's own keys, records or controls."],
  ['change-guard-settings', 'These files decide whether the guard runs.'],
  ['deny-permission', 'One of your rules forbids it.'],
  ['ask-permission', 'One of your rules says to ask.'],
  ['argument-schema', "Its arguments break the tool's schema."],
  ['send-secret', 'Sending a secret always needs a yes.'],
  ['leave-sandbox', 'Leaving the sandbox always needs a yes.'],
  ['too-complex', 'It is too long or too deeply nested to judge.'],
  ['forged-envelope', `${MARKS} This call carries tags that it did not sign.`],
  ['envelope-in-file', `${MARKS} They do not belong in a file.`],
  ['placeholder-in-file', 'It would overwrite text that the agent was not shown.'],
  ['owner-stop', OWNER],
  ['owner-pause', OWNER],
  ['owner-message', OWNER],
]);

export function verdictOf(event: Event): { tone: Tone; label: string } {
  const [tone, done, audited] = VERDICTS.get(event.verdict) ?? ['bad', 'Guard fault', 'Guard fault'];
  return { tone, label: isOnlyAudited(event) ? audited : done };
}

/** A yes at the agent's own prompt is logged without its scopes, so how far it reaches is not known. */
export function approvalInWords({ scopes, rules }: Event): string {
  if (!Array.isArray(scopes)) return 'Approved';
  if (rules) return 'Approved from now on';
  return scopes.length > 0 ? 'Approved for the session' : 'Approved once';
}

/** The day is named only where it is not that of the stop. */
function when({ event }: Step, stop: Event): string {
  return dayOf(event.ts) === dayOf(stop.ts) ? `at ${clockOf(event.ts)}` : `on ${momentOf(event.ts)}`;
}

function start({ event, cause }: Step): Station {
  const { blame, rule, verdict } = event;
  const always = (REASONS.has(rule) || verdict === undefined) && 'This call would be stopped in any session.';
  const from = isObject(blame) ? blame : cause && { tool: cause.event.tool, origin: cause.event.origin };
  if (!from)
    return { tone: 'plain', heading: 'No content to blame', body: always || 'The log names none for this stop.' };
  const body = html`<p>${linkTo(cause, exposure(from))}</p>`;
  const isFlagged = rule === 'flagged' || event.level === 'flagged';
  if (isFlagged || (cause && isSuspicious(cause.event) && !cause.answer))
    return {
      tone: isFlagged ? 'bad' : 'warn',
      heading:
        cause && isUnchecked(cause.event) ? 'Read content that could not be checked' : 'Read a suspected injection',
      body: [body, cause && quote(excerptsOf(cause.event)[0])],
      note: always,
    };
  const found =
    cause && (cause.answer ? 'Cleared, but still' : !isSuspicious(cause.event) && 'No injection was found, but it is');
  return {
    tone: 'plain',
    heading: 'Read outside content',
    body,
    note: `${found || 'It is'} text that others could write.`,
  };
}

function call({ event }: Step): Station {
  const { tool, subject, rule, blame, problem, permissions } = event;
  const reason =
    rule === 'flagged'
      ? 'After a suspected injection, anything but reading needs a yes.'
      : (REASONS.get(rule) ?? (isObject(blame) && 'After outside content, a call like this needs a yes.'));
  return {
    tone: verdictOf(event).tone,
    heading: 'Tried this call',
    body: quote(subject ?? tool),
    note: problem
      ? html`The guard could not work: <bdi>${problem}</bdi>`
      : reason && [reason, namesIn(permissions).map((each) => html` ${theirs(each)}`)],
  };
}

function decided({ event: { approver, rationale } }: Step): Html {
  return html`<p>by <bdi>${approver}</bdi></p>${rationale !== undefined && html`<q><bdi>${rationale}</bdi></q>`}`;
}

function end({ event, cause, answer, sequel }: Step, waiting: ReadonlySet<unknown>): Station {
  if (isOnlyAudited(event))
    return { tone: 'warn', heading: 'Let through', body: 'In audit mode the guard only takes notes.' };
  const again =
    sequel &&
    html`${event.claim && sequel.event.claim === event.claim ? 'The same call' : 'A call like it'} ${linkTo(sequel, `passed ${when(sequel, event)}`)}.`;
  const kind = answer?.event.event;
  if (answer && isYesAtPrompt(answer.event))
    return {
      tone: 'good',
      heading: 'Approved',
      body: "at the agent's own prompt",
      note: 'The call ran.',
    };
  if (answer && kind === 'approved')
    return {
      tone: 'good',
      heading: linkTo(answer, approvalInWords(answer.event)),
      body: decided(answer),
      note: again ?? 'The log shows no repeat of the call.',
    };
  if (answer && kind === 'rejected')
    return {
      tone: 'plain',
      heading: linkTo(answer, 'Rejected'),
      body: decided(answer),
      note: again ?? 'The call did not run.',
    };
  if (answer && kind === 'claim-lapsed')
    return {
      tone: 'plain',
      heading: linkTo(answer, 'Never answered'),
      body: 'It stopped waiting by itself.',
      note: again,
    };
  if (!answer && waiting.has(event.claim))
    return {
      tone: 'warn',
      heading: html`<a href="#waiting">Waits for you</a>`,
      body: 'No yes is recorded yet.',
      note: again,
    };
  if (event.rule === 'flagged' && cause?.answer)
    return {
      tone: 'good',
      heading: linkTo(cause.answer, 'Cleared as a false alarm'),
      body: decided(cause.answer),
      note: again,
    };
  if (event.claim)
    return {
      tone: 'plain',
      heading: again ? 'Passed later' : 'No answer is logged',
      body: again ?? 'It no longer waits.',
    };
  return {
    tone: 'plain',
    heading: 'Did not run',
    body: event.verdict === 'deny' && 'No approval lifts this.',
    note: again,
  };
}

/** From the content that was read, by the call that was stopped, to how that ended. */
export function wayOf(stop: Step, waiting: ReadonlySet<unknown>): Html {
  const box = ({ tone, heading, body, note }: Station): Html =>
    html`<div class="${tone}"><b>${heading}</b> ${body} ${note && html`<small>${note}</small>`}</div>`;
  return html`<div class="way">${[start(stop), call(stop), end(stop, waiting)].map(box)}</div>`;
}

/** The same three steps, in one line. */
export function wayInBrief(stop: Step, waiting: ReadonlySet<unknown>): Html {
  const { blame, subject, tool } = stop.event;
  const read = isObject(blame) && html`${linkTo(stop.cause, theirs(blame.origin))} → `;
  return html`<p>${read}${theirs(subject ?? tool)} → ${end(stop, waiting).heading}</p>`;
}
