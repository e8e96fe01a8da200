import { visible } from '../text/display.js';
import { asText } from '../text/json.js';

/** Our own markup. Anything else that is put into a template is text. */
export class Html {
  constructor(readonly markup: string) {}
}

/** Above every field that the guard writes, but for a long rationale or address. */
const FIELD_CHARS = 2000;

function markupOf(value: unknown): string {
  if (value instanceof Html) return value.markup;
  if (Array.isArray(value)) return value.map(markupOf).join('');
  const text = value === false ? '' : asText(value);
  const rest = text.length > FIELD_CHARS ? `… [${text.length - FIELD_CHARS} more characters in the log]` : '';
  return visible(text.slice(0, FIELD_CHARS)).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`) + rest;
}

/** A template whose values cannot become markup, nor hide or reorder what stands around them. */
export function html(parts: TemplateStringsArray, ...values: unknown[]): Html {
  return new Html(String.raw({ raw: parts }, ...values.map(markupOf)));
}
