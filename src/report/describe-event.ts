import { INSTRUCTIONS } from '../intent/exposure.js';
import type { Event } from '../state/event-reader.js';
import { asText, isObject } from '../text/json.js';

/** An event in words. Both are other people's text, still to be escaped for where they are shown. */
export interface Described {
  /** A verdict, a risk, or the event's own name. */
  outcome: string;
  detail: string;
}

const CHAIN_FIELDS = ['v', 'ts', 'event', 'session', 'id', 'after', 'log', 'entry_hmac'];
const ALREADY_AGREED = 'you asked for it, or said yes earlier in the session';

function words(...parts: unknown[]): string {
  return parts.filter(Boolean).map(asText).join(' ');
}

function aside(...parts: unknown[]): string {
  const given = parts.flat().filter(Boolean).map(asText);
  return given.length > 0 ? `(${given.join(', ')})` : '';
}

/** A token that has lapsed must not look like a clean result. */
function secondOpinionOf({ lakera_error: error, lakera_score: score, local_score: local }: Event): string {
  if (error !== undefined) return `Lakera failed: ${asText(error)}`;
  return score === undefined ? '' : `Lakera ${asText(score)}, local ${asText(local)}`;
}

function pretrainedOf({ pretrained_error: error, pretrained_partial: isPartial }: Event): string {
  if (error !== undefined) return `pretrained model not used: ${asText(error)}`;
  return isPartial ? 'pretrained model read only part' : '';
}

/** A field's value without the punctuation of JSON. */
function plainly(value: unknown): string {
  if (Array.isArray(value)) return value.map(asText).join(', ');
  if (!isObject(value)) return asText(value);
  return Object.entries(value)
    .map(([name, each]) => `${name} ${asText(each)}`)
    .join(', ');
}

function whatWasRead({ tool, origin }: Event): string {
  if (tool === INSTRUCTIONS) return words('loaded instructions from', origin);
  return origin && origin !== tool ? words('read', origin, 'with', tool) : words('read the output of', tool);
}

function setupOf({ event, for: scope, agents, files, changed, loosened, approver }: Event): string | undefined {
  const some = (lead: string, list: unknown): string =>
    Array.isArray(list) && list.length > 0 ? words(lead, plainly(list)) : '';
  if (event === 'trusted')
    return words(some('', changed) || 'no file had changed', aside(some('now in force:', loosened)));
  if (event !== 'installed' && event !== 'uninstalled') return undefined;
  const count = Array.isArray(files) && `${files.length} file${files.length === 1 ? '' : 's'}`;
  return words(
    some('hooks for', agents) || 'the guard',
    aside(`for: ${asText(scope)}`, count, `by ${asText(approver)}`),
  );
}

export function describeEvent(event: Event): Described {
  if (event.event === 'call') {
    const { tool, subject, verdict, summary, rule, claim, mode, problem, permissions } = event;
    const wasOnlyNoted = mode === 'audit' && verdict !== 'pass';
    const why = aside(
      summary,
      permissions ?? (rule === 'requested-or-remembered' ? ALREADY_AGREED : rule),
      claim,
      wasOnlyNoted && 'passed in audit mode',
      problem,
    );
    return { outcome: words(verdict ?? 'fault'), detail: words(tool, subject, why) };
  }
  if (event.event === 'content') {
    const { source, risk, categories, finding, matches } = event;
    const [match] = risk !== 'low' && Array.isArray(matches) ? matches.filter(isObject) : [];
    const about = aside(
      source !== 'native-tool' && source,
      risk !== 'low' && categories,
      finding,
      secondOpinionOf(event),
      pretrainedOf(event),
    );
    return { outcome: words(risk), detail: words(whatWasRead(event), about, match?.excerpt) };
  }
  if (event.event.startsWith('permission-')) {
    const { answer, rules, approver, expires_at: end } = event;
    const about = aside(`for: ${asText(event.for)}`, end && `until ${asText(end)}`, `by ${asText(approver)}`);
    return { outcome: event.event, detail: words(`${asText(answer)}:`, [rules].flat().map(asText).join(', '), about) };
  }
  const setup = setupOf(event);
  if (setup) return { outcome: event.event, detail: setup };
  const fields = Object.entries(event).filter(
    ([name, value]) => !CHAIN_FIELDS.includes(name) && !(Array.isArray(value) && value.length === 0),
  );
  return { outcome: event.event, detail: fields.map(([name, value]) => `${name}: ${plainly(value)}`).join('; ') };
}
