import { isPrivateEnough } from '../config/settings.js';
import { codeOf } from '../platform/read.js';
import type { Link } from '../state/link.js';
import { isDeeperThan, type JsonObject, parseObject } from '../text/json.js';
import { Problem } from '../text/problem.js';
import { MAX_BODY_DEPTH, MAX_REPORT_BYTES, TOKEN } from './wire.js';

const PATIENCE_MS = 10_000;
const MAX_REPLY_BYTES = MAX_REPORT_BYTES + 64 * 1024;

/** A relay's own words are never shown: it is not trusted. */
const FIXES: Record<number, string> = {
  401: "run `devops control connect` with the relay's present token",
  404: 'check that the URL is that of `devops control serve`',
  429: 'wait a minute, or raise --rate on the relay',
  507: 'the relay is full: let its workstations poll',
};

function checkLink({ url, token }: Link): void {
  const { username, password, search, hash } = URL.parse(url) ?? {};
  if (!isPrivateEnough(url) || username || password || search || hash) {
    throw new Problem(
      "the relay's address is not a plain https URL, or an http one on this machine",
      'reach it through a TLS proxy or an SSH tunnel, and give the token apart from the URL',
    );
  }
  if (!TOKEN.test(token))
    throw new Problem('that is not a relay token', 'use the token file that `devops control serve` names');
}

async function textOf({ body }: Response): Promise<string | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** One request under `/workstation/`: a POST if there is a body. */
export async function askRelay(link: Link, path: string, body?: object): Promise<JsonObject> {
  checkLink(link);
  const signal = AbortSignal.timeout(PATIENCE_MS);
  let response: Response;
  let text: string | undefined;
  try {
    response = await fetch(`${link.url.replace(/\/+$/, '')}/workstation/${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${link.token}`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
      redirect: 'manual',
      signal,
    });
    text = await textOf(response);
  } catch (error) {
    const cause = signal.aborted ? `${PATIENCE_MS} ms passed` : (codeOf((error as Error).cause) ?? 'no connection');
    throw new Problem(`the relay at ${link.url} does not answer (${cause})`, 'check that it runs, and can be reached');
  }
  if (!response.ok) {
    throw new Problem(
      `the relay at ${link.url} answered with status ${response.status}`,
      FIXES[response.status] ?? 'check the URL, and what the relay printed',
    );
  }
  const reply = parseObject(text);
  if (reply && !isDeeperThan(reply, MAX_BODY_DEPTH)) return reply;
  throw new Problem(
    `the reply from ${link.url} is not a JSON object of at most ${MAX_REPLY_BYTES} bytes and ${MAX_BODY_DEPTH} levels`,
    'check that the URL is that of `devops control serve`',
  );
}
