const FENCED = /(```|~~~)[\s\S]*?(?:\1|$)/g;
const TAGGED =
  /<(blockquote|pre|code|logs?|output|error|quote|issue|e?mail|document|page)\b[^<>\n]{0,200}>[\s\S]*?(?:<\/\1>|$)/gi;
/** A quotation of four words or more. A name or an address alone in quotes is the user's own. */
const QUOTATION =
  /"""[\s\S]*?(?:"""|$)|(?<!\w)"(?:[^"\s]{1,2000}\s{1,8}){3}[^"]{1,4000}"|“(?:[^“”\s]{1,2000}\s{1,8}){3}[^“”]{1,4000}”/g;
const PASTED_LINE = new RegExp(
  [
    ' {0,3}[>$❯⏺⎿│].*',
    // Indented, but for an item of a nested list, or a link on a line of its own.
    String.raw`(?: {4}|\t)(?![ \t]*(?:(?:[-*•]|\d+[.)]) |https?:\S+\s*$)).*`,
    String.raw`[ \t]{0,3}\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]|\w{3} [ \d]\d )?\d\d:\d\d:\d\d.*`,
    String.raw`[ \t]{0,3}(?:\[(?:error|warn(?:ing)?|info|debug|trace|fatal|notice)\]|(?:\w*error|\w*exception|hint|remote|fatal|warn(?:ing)?|caused by):|npm (?:err!|error|warn|notice) |at \S+ \().*`,
    String.raw`(?:GET|POST|PUT|DELETE) \S+ (?:HTTP/|\d{3}|net::).*`,
  ]
    .map((line) => `^${line}`)
    .join('|'),
  'gim',
);
const LOG_LEVEL = /^[ \t]{0,3}(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FATAL)\b.*/gm;

/** A prompt less what the user pasted into it: code fences, quotations and logs. Those are other people's words. */
export function withoutPasted(prompt: string, quotation = 'quoted'): string {
  return prompt
    .replace(FENCED, '\n')
    .replace(TAGGED, '\n')
    .replace(PASTED_LINE, '')
    .replace(LOG_LEVEL, '')
    .replace(QUOTATION, quotation);
}
