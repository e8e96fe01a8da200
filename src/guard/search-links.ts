import { unescape as percentDecode } from 'node:querystring';
import { kindOfTool } from '../effects/tools.js';
import { dataLikePartsOf } from '../intent/address-data.js';
import { linksInResults, looseLink } from '../intent/search-results.js';
import { Digests } from '../state/digests.js';
import { stringsIn } from '../text/json.js';
import type { SessionContext } from './context.js';
import type { OutputEvent } from './events.js';

const LINK = /\bhttps?:\/\/[^\s"'`<>()\\]+/gi;

/** A link that a search returned holds no data of ours, unless this session wrote it first: results echo the query. */
export function noteSearchLinks({ call, text, links }: OutputEvent, { session, config }: SessionContext): void {
  const kind = kindOfTool(config.tools, call.name);
  if (kind === 'fetch') return;
  const input = stringsIn(call.input).join('\n');
  const written = new Digests(session, 'written-links');
  written.add((input.match(LINK) ?? []).map(looseLink));
  if (kind !== 'search' || written.isFull()) return;
  const wasWritten = written.load();
  const query = percentDecode(input).toLowerCase();
  const data = dataLikePartsOf(input).map((part) => part.toLowerCase());
  const isEcho = (link: string): boolean =>
    wasWritten(link) || query.includes(link) || data.some((part) => link.includes(part));
  new Digests(session, 'found-links').add((links ?? linksInResults(text)).filter((link) => !isEcho(looseLink(link))));
}
