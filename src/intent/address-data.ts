import { unescape as percentDecode } from 'node:querystring';

// Which parts of an address could hold data of ours, rather than name a page.

/** Shorter ids, such as a video's or an abbreviated commit's, are part of everyday links. */
const MAX_OPAQUE_CHARS = 19;
const MAX_PART_CHARS = 100;
const MAX_WHOLE_CHARS = 250;
const MIN_CODE_CHARS = 24;
const TOKEN = /[A-Za-z\d]{6,}/g;
const SEGMENT = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
/** These have brackets and semicolons of their own. */
const PUNCTUATED_HEADER = /^(?:user-agent:\s*)?mozilla\/|^(?:accept|sec-ch-ua|content-type)[\w-]*:/i;

/** Whether a run of letters and digits is something other than words and small numbers. */
function isOpaque(token: string): boolean {
  if (/^[\da-f]{8,}$/i.test(token) && /\d[a-f]|[a-f]\d/i.test(token)) return true;
  const segments = token.match(SEGMENT) ?? [];
  return segments.some(({ length }) => length > 20) || (segments.length >= 3 && token.length < 3 * segments.length);
}

function opaqueIn(text: string): string[] {
  return (text.match(TOKEN) ?? []).filter(isOpaque);
}

function readsAsCode(text: string): boolean {
  return text.length >= MIN_CODE_CHARS && (text.match(/[{}();=<>"\n]/g)?.length ?? 0) >= 3;
}

/** A URL's login, path and query. */
function withoutHost(address: string): string {
  const [start = '', login = ''] = /^(?:[a-z][\w+.-]*:\/\/)?([^/?#@]*@)?[^/?#]*/i.exec(address) ?? [];
  return login + address.slice(start.length);
}

function bulkyParts(tail: string): string[] {
  const values = tail.split(/[/?&#]/).map((part) => percentDecode(part.replace(/^[\w.[\]-]{0,40}=/, '')));
  return [
    ...values.filter((value) => value.length > MAX_PART_CHARS || readsAsCode(value)),
    ...(tail.length > MAX_WHOLE_CHARS ? [tail] : []),
  ];
}

/** The parts of a text that would count as data in an address, were they not known to have come from that text. */
export function dataLikePartsOf(text: string): string[] {
  const links = text.replaceAll('&amp;', '&').match(/(?:\bhttps?:\/\/|(?<=["'(\s])\/)[^\s"'<>)]{24,}/g) ?? [];
  const tails = links.map((link) => (link.startsWith('/') ? link : withoutHost(link)));
  return [
    ...new Set([
      ...tails.flatMap(bulkyParts),
      ...opaqueIn([...tails.map((tail) => percentDecode(tail)), text].join(' ')),
    ]),
  ];
}

/** Whether a request holds text that is not known in advance. A control character stands for such text. */
export function holdsUnknown(address: string, headers: readonly string[]): boolean {
  return [withoutHost(address), ...headers].some((text) => /[^\P{Cc}\t\n\r]/u.test(text));
}

/** Whether a request holds long or opaque text, other than what `isVerbatim` vouches for. */
export function holdsData(address: string, headers: readonly string[], isVerbatim: (part: string) => boolean): boolean {
  const tail = withoutHost(address);
  const isBulky = (header: string): boolean =>
    header.length > MAX_WHOLE_CHARS || (!PUNCTUATED_HEADER.test(header) && readsAsCode(header));
  if (headers.some(isBulky) || !bulkyParts(tail).every(isVerbatim)) return true;
  const opaque = opaqueIn([percentDecode(tail), ...headers].join(' ')).filter((token) => !isVerbatim(token));
  return opaque.join('').length > MAX_OPAQUE_CHARS;
}
