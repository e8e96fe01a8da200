import { visibleLine } from '../text/display.js';
import { redact } from '../text/secrets.js';
import { type JobResult, type Stopped, TITLES } from './stops.js';

// With these, a summary stays below the 1 MiB that GitHub takes from one step.
const MAX_ITEMS = 50;
const MAX_CHARS = 300;

/** The first character of what would end a code span, or start a runner's command: `::x`, `##[x]` or `##vso[x]`. */
const ACTIVE = /`|:(?=:)|#(?=#|\[|vso\[)/gi;

/** How the text is dressed. `quote` is given other people's text, already inert. */
interface Dress {
  heading(text: string): string;
  quote(text: string): string;
}

const MARKDOWN: Dress = { heading: (text) => `### ${text}`, quote: (text) => `\` ${text} \`` };
const PLAIN: Dress = { heading: String, quote: String };

function inert(text: string): string {
  const whole = visibleLine(redact(text)).replace(ACTIVE, (mark) => `\\u{${mark.charCodeAt(0).toString(16)}}`);
  const characters = [...whole];
  return characters.length > MAX_CHARS ? `${characters.slice(0, MAX_CHARS).join('')}…` : whole;
}

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

function headline({ calls, stops, doubts }: JobResult): string {
  const total = stops.reduce((sum, { count }) => sum + count, 0);
  if (total > 0) return `devops: ${counted(total, 'stop')}, with ${counted(calls, 'call')} judged`;
  if (doubts.length > 0) return 'devops cannot show that this job was guarded';
  return `devops: nothing was stopped, with ${counted(calls, 'call')} judged`;
}

function render(result: JobResult, { heading, quote }: Dress): string {
  const shown = (text: string): string => quote(inert(text));
  const item = ({ kind, what, why, rule, after, count }: Stopped): string =>
    [
      `- ${TITLES[kind]}${count > 1 ? ` (${count} times)` : ''}: ${shown(what)}`,
      ...Object.entries({ Why: why, Rule: rule, 'After reading': after }).flatMap(([name, text]) =>
        text ? `  - ${name}: ${shown(text)}` : [],
      ),
    ].join('\n');
  const list = <Item>(title: string, items: readonly Item[], line: (item: Item) => string): string[] => {
    if (items.length === 0) return [];
    const rest = items.length > MAX_ITEMS ? [`- And ${items.length - MAX_ITEMS} more, which --json lists.`] : [];
    return [title, [...items.slice(0, MAX_ITEMS).map(line), ...rest].join('\n')];
  };
  const advice = `If the job needs one of these, give it beforehand with ${quote('devops allow')}. If not, read what the agent was given, and check what it did post.`;
  return `${[
    heading(headline(result)),
    ...list('What was stopped:', result.stops, item),
    ...(result.stops.length > 0 ? [advice] : []),
    ...list('The record cannot be relied on:', result.doubts, (doubt) => `- Cause: ${shown(doubt)}`),
    ...list('These ran, because the mode is audit. Otherwise they would have been:', result.audited, item),
  ].join('\n\n')}\n`;
}

export const asMarkdown = (result: JobResult): string => render(result, MARKDOWN);
export const asPlainText = (result: JobResult): string => render(result, PLAIN);
