import { hostOf } from './hosts.js';
import type { Loose } from './loose-arguments.js';

const WITH_SCHEME = /^(?:https?|wss?|ftp):/i;
const URL_KEY = /(?:^|_)(?:urls?|hrefs?|websites?|webpages?|webhooks?)$/;
const PLACE_KEY =
  /(?:^|_)(?:uris?|links?|address|sites?|pages?|endpoints?|host|hostname|domain|target|source|location)$/;
const OPENING_NAME = /fetch|open|browse|navigate|visit|scrape|crawl|download|web|url|http|site|screenshot|ping|dns/i;
const FILE_ENDING =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|cpp|[ch]|sh|md|txt|json|ya?ml|toml|xml|html?|css|csv|pdf|png|jpe?g|svg|log|lock|docx?|xlsx?)$/;

/** Without a scheme, a file, a package or a property can look like a host. The names around it then decide. */
function addressIn(toolName: string, { key, text, isProse }: Loose): string | undefined {
  const typed = text.replace(/[\t\n\r]/g, '').trim();
  const opens = OPENING_NAME.test(toolName) && !/search|query/i.test(toolName);
  if (isProse && (!opens || /\s/.test(text.trim()))) return undefined;
  if (WITH_SCHEME.test(typed)) return typed;
  const address = typed.replace(/^[/\\]{2,}|^view-source:/i, '');
  if (/^(?:[/.~#]|file:)/i.test(address)) return undefined;
  const host = hostOf(address);
  const [authority = ''] = address.split(/[/?#]/, 1);
  if (URL_KEY.test(key)) return (host ?? authority).includes('.') || host?.startsWith('[') ? address : undefined;
  const isHost =
    host !== undefined &&
    /\.[a-z][a-z\d-]+$|^[\d.]+$/.test(host) &&
    /[.。．｡].*[.。．｡]|\D[.。．｡]/.test(authority.slice(0, 300));
  if (!isHost || authority.includes('@') || /path|file|dir|folder/.test(key)) return undefined;
  const hasTail = address.length > authority.length;
  if (!hasTail && FILE_ENDING.test(host)) return undefined;
  const isPlain = (host.startsWith('www.') && (hasTail || opens)) || /\?\w+=/.test(address);
  const isPlace = PLACE_KEY.test(key);
  return isPlain || (isPlace && hasTail) || (opens && (isPlace || hasTail)) ? address : undefined;
}

/** The web addresses that a tool is given, with or without a scheme. */
export function webAddressesIn(toolName: string, loose: readonly Loose[]): string[] {
  const own = toolName.replace(/^mcp__.+?__/, '');
  return loose.flatMap((one) => addressIn(own, one) ?? []);
}
