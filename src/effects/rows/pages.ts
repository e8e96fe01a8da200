import { hostOf } from '../hosts.js';
import { pathIn } from '../loose-arguments.js';
import { UNKNOWN } from '../unknown.js';
import type { Pages } from '../world.js';
import type { Use } from './use.js';

export const BLANK = 'about:blank';
/** Stands for the tab that a call acts on when it names none. */
const CURRENT = '';
const MAX_TABS = 200;
const MAX_CANDIDATES = 20;
const FAILED = /^### Error/m;
/** A page's console prints such lines too, so they count only in a reply that names no page. */
const SOUNDS_FAILED = /^(?:Error\b|MCP error|Unable to )/m;
/** A title and an address can each imitate the other, so every address in the line counts. */
const ADDRESS =
  /(?:^|\()(?=(https?:\/\/[^\s/?#]*|file:\S{0,2000}|about:blank|(?:about|data|blob|chrome[\w-]{0,20}):))/gi;

/** As a browser reads it. */
export function addressesOf({ given }: Use): string[] {
  return given('url').map((typed) =>
    typed
      .replace(/[\t\n\r]/g, '')
      .trim()
      .replace(/^view-source:/i, ''),
  );
}

function pageAt(address: string): string {
  if (address === BLANK) return BLANK;
  const isFile = /^file:/i.test(address);
  return (isFile ? pathIn({ key: '', text: address, isProse: false }) : hostOf(address)) ?? UNKNOWN;
}

const tabOf = ({ given }: Use): string => given('tab').join(' ');

/** A server that has a current tab may ignore the one that a call names. */
export function pagesFor(use: Use, pages: Pages): string[] {
  return [...new Set([...(pages.get(tabOf(use)) ?? [UNKNOWN]), ...(pages.get(CURRENT) ?? [])])];
}

function bounded(pages: Pages): Pages {
  return new Map(
    [...pages].slice(0, MAX_TABS).map(([tab, all]) => {
      const distinct = [...new Set(all)];
      return [tab, distinct.length > MAX_CANDIDATES ? [UNKNOWN] : distinct];
    }),
  );
}

/** Until its reply comes, a navigation may or may not have happened. */
export function pagesDuring(use: Use, pages: Pages): Pages {
  const next = new Map(pages);
  for (const tab of [tabOf(use), ...(pages.has(CURRENT) ? [CURRENT] : [])]) {
    if (use.row.does === 'page-move') next.set(tab, [UNKNOWN]);
    if (use.row.does === 'page-open') next.set(tab, [...(pages.get(tab) ?? []), ...openedBy(use)]);
  }
  return bounded(next);
}

function openedBy(use: Use): string[] {
  const opened = addressesOf(use).map(pageAt);
  return opened.length > 0 ? opened : [UNKNOWN];
}

function reportedIn(use: Use, reply: string): Map<string, string[]> {
  const reported = new Map<string, string[]>();
  // A blank page that we did not open may be another page's pop-up, which that page can read.
  const isOursIfBlank = addressesOf(use).includes(BLANK);
  for (const line of use.row.server?.page?.lines ?? []) {
    for (const { groups = {} } of reply.matchAll(new RegExp(line, 'gm'))) {
      const tab = groups.current ? CURRENT : (groups.tab ?? tabOf(use));
      const found = Array.from((groups.url ?? '').matchAll(ADDRESS), ([, address = '']) =>
        pageAt(address.replace(/\)$/, '')),
      );
      const known = reported.get(tab) ?? [];
      for (const page of found.length > 0 ? found : [UNKNOWN])
        known.push(page === BLANK && !isOursIfBlank ? UNKNOWN : page);
      reported.set(tab, known);
    }
  }
  return reported;
}

/** A reply replaces what was known only where the server itself is sure to have named the page in it. */
export function pagesAfter(use: Use, pages: Pages, reply: string, isError: boolean): Pages {
  const { does, showsPage, server } = use.row;
  const next = new Map(pagesDuring(use, pages));
  const own = tabOf(use);
  const certain = server?.page?.certain;
  const namesPage = certain !== undefined && new RegExp(certain).test(reply);
  const hasFailed = isError || FAILED.test(reply) || (!namesPage && SOUNDS_FAILED.test(reply));
  const opened = does === 'page-open' ? openedBy(use) : [];
  if (opened.length > 0) next.set(own, hasFailed ? [UNKNOWN] : opened);
  const mayReplace = showsPage || does === 'page-open' || does === 'page-move';
  const isCertain = mayReplace && !hasFailed && namesPage;
  for (const [tab, found] of reportedIn(use, reply)) {
    const kept = isCertain ? (tab === own ? opened : []) : (next.get(tab) ?? [UNKNOWN]);
    next.set(tab, [...kept, ...found]);
  }
  return bounded(next);
}
