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
    const { tool, origin, source, risk, categories, finding, matches } = event;
    const [match] = risk !== 'low' && Array.isArray(matches) ? matches.filter(isObject) : [];
    const about = aside(source, risk !== 'low' && categories, finding, secondOpinionOf(event), pretrainedOf(event));
    return { outcome: words(risk), detail: words('read', tool, origin !== tool && origin, about, match?.excerpt) };
  }
  if (event.event.startsWith('permission-')) {
    const { answer, rules, approver, expires_at: end } = event;
    const about = aside(`for: ${asText(event.for)}`, end && `until ${asText(end)}`, `by ${asText(approver)}`);
    return { outcome: event.event, detail: words(`${asText(answer)}:`, [rules].flat().map(asText).join(', '), about) };
  }
  const fields = Object.entries(event).filter(
    ([name, value]) => !CHAIN_FIELDS.includes(name) && !(Array.isArray(value) && value.length === 0),
  );
  const shown = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  return { outcome: event.event, detail: fields.map(([name, value]) => `${name}: ${shown(value)}`).join('; ') };
}
