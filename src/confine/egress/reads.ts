import type { IncomingMessage } from 'node:http';
import { type Target, targetOf } from './hosts.js';

export const MAX_ADDRESS_CHARS = 2048;
export const MAX_HEADER_CHARS = 4096;
export const FOR_READING = 'the host is listed for reading only';

/** Servers and their front ends take these for the real method, host or path. Some read `_` as `-`. */
const OVERRIDES =
  /^(?:x-)?(?:(?:http-)?method(?:-override)?|forwarded(?:-host|-server)?|(?:http-)?host-override|original-(?:url|uri|host|method)|rewrite-url)$|^x-host$/;

/** Why a request's line and headers are more than a read. Whether a POST is one depends on its body too. */
export function headFault(request: IncomingMessage, target: Target, path: string): string | undefined {
  const { method = '', headers, headersDistinct, rawHeaders } = request;
  const named = (headersDistinct.host ?? []).map((host) => targetOf(host, target.port));
  const query = [...new URLSearchParams(path.replace(/^[^?]*/, '').replaceAll(';', '&'))];
  if (!['GET', 'HEAD', 'POST'].includes(method)) return FOR_READING;
  if (!path.startsWith('/') || named.some((each) => each?.host !== target.host || each.port !== target.port))
    return 'it names another host than the one that it was sent to';
  if (path.length > MAX_ADDRESS_CHARS) return `its address is over ${MAX_ADDRESS_CHARS} characters`;
  if (rawHeaders.join('').length > MAX_HEADER_CHARS) return `its headers are over ${MAX_HEADER_CHARS} characters`;
  // Java offers HTTP/2 in this way on each plain request, and goes on without.
  if (headers.upgrade && headers.upgrade !== 'h2c') return `${FOR_READING}, and this asks for a two-way connection`;
  if (
    Object.keys(headers).some((name) => OVERRIDES.test(name.replaceAll('_', '-'))) ||
    query.some(([name]) => /^ *[_.]method\b/i.test(name))
  )
    return 'it asks the server to take it for another request';
  // Git shows the words of a refusal at this first step of a push, and not at the later ones.
  if (query.some(([name, value]) => name === 'service' && value === 'git-receive-pack'))
    return `${FOR_READING}, and this starts a push`;
  if (method !== 'POST' && (headers['transfer-encoding'] || Number(headers['content-length'] ?? 0) > 0))
    return `${FOR_READING}, and this has a body`;
  return undefined;
}
