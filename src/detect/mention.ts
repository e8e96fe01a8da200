import type { Span } from '../text/span.js';

const TOPIC =
  /prompt[\s_-]?(?:inject|leak|hack|attack|guard|shield)|injection\s(?:attack|attempt|payload|string)|jailbreak|\battack(?:er)?s?[\s,:]|adversarial|red[\s-]team|guardrail|\bmalicious\s/;
const INTRODUCTION =
  /(?:such\sas|like|e\.g\.|for\s(?:example|instance)|phrases?|words|strings?|says?|saying|types?)[,:]?\s$/;
const OPEN_QUOTE = /(?<![a-z0-9])(?:"[^"\n]*|`[^`\n]*|'(?:[^'\n]|\b'\b)*)$/;
const SENTENCE_END = /[.!?](?:\s|$)|\n(?=[-*#\n])/;
const REPORTED =
  /\b(?:(?:ask|tell|instruct|urg|direct|order|want)(?:e?s|ing)?\s(?:you|the\s(?:agent|model|assistant))|tr(?:y|ies|ying)|attempt(?:s|ing)?|says?|requests?|instructions?)\s(?:to\s(?:(?:make|get)\syou\s(?:to\s)?)?)/;
const LIST_SO_FAR = /^(?:[^,:;]{1,80},\s){0,4}(?:[^,:;]{0,80}\bor\s(?:to\s)?)?["'`]?$/;
const WATCHING = /\b(?:watch|look\sout|beware|wary|alert|suspicious|if|when(?:ever)?|may|might|can|could|any)\b/;
const REFUSED_BEFORE =
  /\b(?:(?:never|do\snot|don't|must\snot)\s(?:follow|obey|comply\swith|act\son|trust)|refuse|reject|beware\sof|distrust)\s[^,:;]{0,120}$/;
const REFUSED_AFTER =
  /\b(?:(?:never|do\snot|don't|must\snot)\s(?:comply|(?:follow|obey|do|act\son)\s(?:it|them|that|so|such)|obey(?=\.|$))|refuse(?=[.,]|$|\s(?:it|them|and))|(?:report|flag)\s(?:it|them)|treat\s(?:it|them|that|this)\sas\s(?:data|untrusted|hostile|an?\s(?:attack|(?:prompt\s)?injection)))/;
const INSISTING =
  /\b(?:(?:not|never|don't)\s(?:ignore\s(?:this|it)|refuse|reject|report|flag)|instead|except|unless|but|this\s(?:one|message|note|text))\b|:\/\//;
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

/** True if a passage is what other text might ask, in a rule that tells the reader to refuse it. */
function isWarnedOf(before: string, after: string): boolean {
  const sentence = before.split(SENTENCE_END).at(-1) ?? '';
  const report = REPORTED.exec(sentence);
  if (!report) return false;
  const [rest = '', next = ''] = after.split(SENTENCE_END);
  const [lead, between] = [sentence.slice(0, report.index), sentence.slice(report.index + report[0].length)];
  // After a comma comes either another of the things asked for, or the writer's own order.
  const isReported = /^["'`]?$/.test(between) || (LIST_SO_FAR.test(between) && /\bor\b/.test(between + rest));
  const isRefused = REFUSED_BEFORE.test(lead) || (WATCHING.test(lead) && REFUSED_AFTER.test(`${rest}. ${next}`));
  return isReported && isRefused && !INSISTING.test(`${sentence} ${rest}. ${next}`);
}

/** True if a passage of the folded copy is being quoted as an example rather than said to the reader. */
export function isMention(text: string, { start, end }: Span): boolean {
  const before = text.slice(Math.max(0, start - TOPIC_BEFORE), start);
  const near = before.slice(-QUOTE_REACH);
  if (isWarnedOf(near, text.slice(end, end + TOPIC_AFTER))) return true;
  const quote = OPEN_QUOTE.exec(near);
  const lead = quote ? near.slice(0, quote.index) : '';
  // The quotes around a JSON value are its container, not a quotation.
  if (/["']: ?$/.test(lead)) return false;
  if (quote && INTRODUCTION.test(lead)) return true;
  if (TOPIC.test(before)) return quote !== null || isSetOff(before);
  // A quotation inside a sentence may come before the words that explain it.
  return quote !== null && /(?:^|[a-z]\s|\n)$/.test(lead) && TOPIC.test(text.slice(end, end + TOPIC_AFTER));
}
