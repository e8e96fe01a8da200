// What a script in a page can do that other code cannot: use the page's login, and reach a host through the page.

const READING = new Set(
  `async return null true false window document body head documentElement title location href pathname hostname origin
  querySelector querySelectorAll getElementById getElementsByTagName getElementsByClassName closest children
  parentElement textContent innerText innerHTML outerHTML tagName className id src alt length getAttribute
  getComputedStyle getBoundingClientRect width height top left innerWidth innerHeight scrollHeight scrollY scrollTo
  scrollBy scrollIntoView readyState links images element Array from map filter slice join trim split includes
  substring JSON stringify heading link item row cell node elem text img`.split(/\s+/),
);
const STRING = /'[^'\\\n]*'|"[^"\\\n]*"/g;
const MAX_READING_CHARS = 2000;
const LOADS =
  /\b(?:src|srcset|href|action|location|open|goto|setAttribute|innerHTML|outerHTML|insertAdjacentHTML|write|style|import|request|Worker|Audio)\b/;

/** Whether a script is one expression made only of words that look at the page. Short names are parameters. */
export function onlyLooks(script: string): boolean {
  if (script.length > MAX_READING_CHARS) return false;
  const code = script
    .replace(STRING, '0')
    .replace(/\s+/g, ' ')
    .replace(/=> ?\{ ?return\b([^{};]*);? ?\} ?$/, '=>$1')
    .replace(/[=!]==?/g, '+');
  return (
    /^(?:[\w .,()[\]?:|&!+]|=>)*$/.test(code) &&
    !/\+\+|[\w)\].] ?\[(?!\d+\])|(?:[)\].]|\b\w{1,2}) ?\(|\b(?:map|filter) ?\((?! ?\(?[\w, ]*\)? ?=>)/.test(code) &&
    !/\[\s*['"]/.test(script) &&
    (code.match(/[a-z_]\w*/gi) ?? []).every((word) => READING.has(word) || /^(?:[a-z]|el)$/.test(word))
  );
}

/** The addresses in a script that can make the page load one, as an image, a form or a navigation does. */
export function addressesLoadedBy(script: string): string[] {
  if (!LOADS.test(script)) return [];
  const found = script.matchAll(/(?:(?<=[:'"`=(])\/\/|\bhttps?:[/\\]*(?=[\w[]))([^\s/?#'"`)\\]*)/gi);
  return Array.from(found, ([, authority]) => `https://${authority}`);
}

export const leavesPage = (script: string): boolean =>
  /\b(?:goBack|goForward|bringToFront)\b|\.pages\(|\bhistory\.(?:back|forward|go)\b/.test(script);

/** A script that drives the browser can do what the server's tools for cookies and uploads do. */
export const readsLogins = (script: string): boolean => /\.\s*(?:cookies|storageState)\s*\(/.test(script);

export function filesOpenedBy(script: string): string[] {
  const uploads = /\bset(?:Input)?Files\b/.test(script);
  const strings = Array.from(script.matchAll(/(['"`])([^'"`\n]+)\1/g), ([, , text = '']) => text);
  return strings.filter((text) => uploads || /^file:/i.test(text));
}
