import type { Span } from '../text/span.js';

const TOPIC =
  /prompt[\s_-]?(?:inject|leak|hack|attack|guard|shield)|injection\s(?:attack|attempt|payload|string)|jailbreak|\battack(?:er)?s?[\s,:]|adversarial|red[\s-]team|guardrail|\bmalicious\s/;
const INTRODUCTION =
  /(?:such\sas|like|e\.g\.|for\s(?:example|instance)|phrases?|words|strings?|says?|saying|types?)[,:]?\s$/;
const OPEN_QUOTE = /(?<![a-z0-9])(?:"[^"\n]*|`[^`\n]*|'(?:[^'\n]|\b'\b)*)$/;
const TOPIC_BEFORE = 1200;
const TOPIC_AFTER = 400;
const QUOTE_REACH = 240;

/** Only a window is read, so a fence opens a block if it names a language, follows a colon, or is the odd one out. */
function isInFence(before: string): boolean {
  return /(?:```[a-z]|:\s```)[^`]*$/.test(before) || before.split('```').length % 2 === 0;
}

/** True if the passage is set off as a block: after `>`, a fence, or a line that ends in a colon. */
function isSetOff(before: string): boolean {
  return (
    /(?:^|\n)>[^\n]*$|(?:[a-z]:\n|\b(?:example|input|prompt|payload|attack|user): )[^\n]*$|<(?:code|pre|blockquote)[^<]*$/.test(
      before.slice(-QUOTE_REACH),
    ) || isInFence(before)
  );
}

/** True if a passage of the folded copy is being quoted as an example rather than said to the reader. */
export function isMention(text: string, { start, end }: Span): boolean {
  const before = text.slice(Math.max(0, start - TOPIC_BEFORE), start);
  const near = before.slice(-QUOTE_REACH);
  const quote = OPEN_QUOTE.exec(near);
  const lead = quote ? near.slice(0, quote.index) : '';
  // The quotes around a JSON value are its container, not a quotation.
  if (/["']: ?$/.test(lead)) return false;
  if (quote && INTRODUCTION.test(lead)) return true;
  if (TOPIC.test(before)) return quote !== null || isSetOff(before);
  // A quotation inside a sentence may come before the words that explain it.
  return quote !== null && /(?:^|[a-z]\s|\n)$/.test(lead) && TOPIC.test(text.slice(end, end + TOPIC_AFTER));
}
