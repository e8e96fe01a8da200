const SCHEME = /^[a-z][a-z0-9+.-]*:\/\//i;
const AUTHORITY = /^(?:([^@]*)@)?(\[[\da-f:.]+\]|[^:@[\]]+)(?::([^@]*))?$/i;
const HOST = /^(?:\[[\da-f:]+\]|[\w-]+(?:\.[\w-]+)*)$/;
const WITHOUT_HOST = /^(?:file|data|about|javascript|blob|mailto):/i;

/**
 * The host of a URL, `user@host`, `host:port` or scp-style address, in the form that a resolver would be given.
 * Undefined if clients could disagree on it. A control character stands for text that is not known.
 */
export function hostOf(address: string): string | undefined {
  const text = address.replace(/^ +/, '');
  if (text === '::1') return '[::1]';
  // Some clients mend `https:/host` and `https:host`; to others, the host is `https`.
  if (WITHOUT_HOST.test(text) || /^(?:https?|ftps?|wss?):(?!\/\/)/i.test(text)) return undefined;
  const [authority = ''] = text.replace(SCHEME, '').split(/[/?#]/, 1);
  // Unknown text in a URL's login could hold a slash, and so end the host early.
  if (SCHEME.test(text) && /\p{Cc}/u.test(authority.slice(0, authority.lastIndexOf('@') + 1))) return undefined;
  if (authority.includes('\\')) return undefined;
  const [, user = '', name, port = ''] = AUTHORITY.exec(authority.trimEnd()) ?? [];
  if (!name || /[\p{Cc}\s]/u.test(name) || /\s/.test(user)) return undefined;
  // To scp, `a.example:x@b.example` is a path on the first host; to curl it is a login at the second.
  if (!SCHEME.test(text) && /\..*:/.test(user.slice(0, 300))) return undefined;
  if (SCHEME.test(text) && !/^[\d\p{Cc}]*$/u.test(port) && !/^[\w+]*(?:ssh|git):/i.test(text)) return undefined;
  if (!URL.canParse(`http://${name}`)) return undefined;
  const host = new URL(`http://${name}`).hostname.replace(/\.$/, '');
  return HOST.test(host) ? host : undefined;
}

/** Takes what `hostOf` returns. A connection to the unspecified address also stays on this machine. */
export function isLoopback(host: string): boolean {
  return /^(?:(?:[\w-]+\.)*localhost|127(?:\.\d{1,3}){3}|0\.0\.0\.0|\[::1?\]|::1|\[::ffff:7f[\da-f]{2}:[\da-f]+\])$/i.test(
    host,
  );
}

/** An entry covers its subdomains, unless it is written `=host`. */
export function isListed(host: string, list: readonly string[]): boolean {
  return list.some((entry) => entry === host || entry === `=${host}` || host.endsWith(`.${entry}`));
}
