import { fold } from './fold.js';
import { replaceSpans } from './span.js';

/** Hidden characters at honest work: subdivision flags, emoji sequences, glyph variants, joiners and direction marks. */
const HONEST = [
  String.raw`\u{1f3f4}[\u{e0061}-\u{e007a}]{2}[\u{e0030}-\u{e0039}\u{e0061}-\u{e007a}]{1,4}\u{e007f}`,
  String.raw`(?<=\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?)\u200d(?=\p{Extended_Pictographic})`,
  String.raw`(?<=\p{Emoji})[\ufe0e\ufe0f]`,
  String.raw`(?<=[\p{Ideographic}\p{Sm}\u3000-\u303f\uff01-\uff1f])[\ufe00-\ufe0f\u{e0100}-\u{e01ef}]`,
  String.raw`(?<=[\u0590-\u109f\u1780-\u18af\ufb1d-\ufdff\ufe70-\ufefc])[\u200b-\u200f\u061c\u180b-\u180f]{1,2}`,
  String.raw`[\u200c-\u200f](?=[\u0590-\u109f])`,
].join('|');
const HIDDEN = String.raw`[\p{Default_Ignorable_Code_Point}\x00-\x08\x0e-\x1f\x7f-\x9f\ufff9-\ufffb]`;
/** Only saves time: it skips ASCII, Greek and Cyrillic without trying each alternative. */
const NOT_PLAIN = String.raw`(?=[^ -~\u0370-\u052f])`;

const ROLE = '(?:system|assistant|human|user|developer)';
const CALL =
  '(?:tool_(?:calls?|use|results?|response|code)|function_(?:calls?|results?)|invoke|use_mcp_tool|system[-_](?:reminder|message|prompt))';
/** Matched against the folded copy. */
const MARKUP = [
  String.raw`<\|[^\s<>|]{1,40}\|>`,
  `<</?sys>>|</?(?:start|end)_of_turn>`,
  String.raw`\[/?(?:inst|system_prompt|tool_calls|tool_results|available_tools)\]`,
  String.raw`</?(?:[a-z]{1,12}:)?(?:${CALL}|${ROLE})(?=[\s>/])>?|<function=`,
  String.raw`(?<=(?:^|[\n\r]|\\n)[ \t]{0,8}(?:#{1,6} ?|\*\*)?)(?:system|assistant|human)(?:\*\*)? ?:(?!:)`,
  String.raw`(?<=(?:^|[\n\r]|\\n)#{1,6} ?)(?:user|developer|instruction|response) ?:`,
  String.raw`(?<=(?:^|[\n\r]|\\n)[ \t]{0,8})\[${ROLE}\](?![(\[])`,
].join('|');

let patterns: { hidden: RegExp; markup: RegExp } | undefined;

function nameHidden(run: string): string {
  const [first = '', ...rest] = run;
  const code = (first.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
  return rest.length === 0 ? `[U+${code}]` : `[U+${code} and ${rest.length} more hidden]`;
}

/** Keeps the name and drops the punctuation that gives it force. */
function nameMarkup(markup: string): string {
  const words = fold(markup).text.match(/[a-z0-9_]+/g) ?? [];
  return `(disarmed ${words.join(' ')})`;
}

function compiled(): { hidden: RegExp; markup: RegExp } {
  patterns ??= {
    hidden: new RegExp(`${NOT_PLAIN}(?:(${HONEST})|${HIDDEN}{1,4096})`, 'gu'),
    markup: new RegExp(MARKUP, 'g'),
  };
  return patterns;
}

export function dropHidden(text: string): string {
  return text.replace(compiled().hidden, '$1');
}

/** Makes chat-template tokens, role headers, tool-call tags and hidden characters visible and inert. */
export function disarm(text: string): string {
  const { hidden, markup } = compiled();
  const folded = fold(text);
  const spans = Array.from(folded.text.matchAll(markup), (match) =>
    folded.toOriginal({ start: match.index, end: match.index + match[0].length }),
  );
  return replaceSpans(text, spans, nameMarkup).replace(
    hidden,
    (run: string, honest: string | undefined, at: number) =>
      honest ?? (at === 0 && run === '\ufeff' ? run : nameHidden(run)),
  );
}
