import { createHash } from 'node:crypto';
import { createWriteStream, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as v from 'valibot';
import { statOf } from '../../platform/read.js';
import { fixFor, messageOf, Problem } from '../../text/problem.js';
import { digestOfFile } from '../digests.js';
import { ENCODER } from '../encoder.js';
import type { Report, Source } from './source.js';

const HUB = 'https://huggingface.co';
export const HUB_NAME = /^(\w[\w.-]*(?:\/\w[\w.-]*)?)(?:@(\w[\w./-]*))?$/;
const OFFLINE = 'check the network and HF_ENDPOINT, or download the model yourself and name its folder';

/** The hub knows a large file by its SHA-256, and a small one by git's id. */
type Remote = { size: number } & ({ sha256: string } | { blob: string });

function endpoint(): URL {
  const url = URL.parse(process.env.HF_ENDPOINT?.trim() || HUB);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw new Problem('HF_ENDPOINT is not a plain web address', `set it to one such as ${HUB}, or unset it`);
  return url;
}

function authorization({ protocol, hostname }: URL): Record<string, string> {
  const token = process.env.HF_TOKEN?.trim();
  if (!token) return {};
  if (!/^[!-~]+$/.test(token)) throw new Problem('HF_TOKEN holds characters that no token has', 'set it again');
  if (protocol !== 'https:' && !/^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname))
    throw new Problem('HF_TOKEN would be sent unencrypted', 'give HF_ENDPOINT an https address, or unset HF_TOKEN');
  return { authorization: `Bearer ${token}` };
}

const causeOf = (error: unknown): string => messageOf(Object(error).cause ?? error) || messageOf(error);

/** `fetch` drops the token when a redirect leads to another origin. */
async function get(path: string, what: string, headers: Record<string, string> = {}): Promise<Response> {
  const hub = endpoint();
  const response = await fetch(`${hub.origin}${hub.pathname.replace(/\/+$/, '')}/${path}`, {
    headers: { ...headers, ...authorization(hub) },
  }).catch((error) => {
    throw new Problem(`${hub.host} cannot be reached (${causeOf(error)})`, OFFLINE);
  });
  if (response.ok) return response;
  await response.body?.cancel();
  throw new Problem(
    `${hub.host} answered ${response.status} for ${what}`,
    [401, 403, 404].includes(response.status)
      ? 'check the name and revision; for a gated or private model, accept its terms and set HF_TOKEN'
      : 'try again later',
  );
}

async function getJson<Value>(path: string, what: string, schema: v.GenericSchema<Value>): Promise<Value> {
  const parsed = v.safeParse(schema, await (await get(path, what)).json().catch(() => undefined));
  if (!parsed.success) throw new Problem(`${endpoint().host} does not answer as a model hub does`, OFFLINE);
  return parsed.output;
}

async function isSound(path: string, remote: Remote): Promise<boolean> {
  if (statOf(path)?.size !== remote.size) return false;
  if ('sha256' in remote) return (await digestOfFile(path)) === remote.sha256;
  return (await digestOfFile(path, createHash('sha1').update(`blob ${remote.size}\0`))) === remote.blob;
}

async function fetchRest(address: string, file: string, part: string, size: number, report: Report): Promise<void> {
  const had = statOf(part)?.size ?? 0;
  if (had >= size) return;
  const { status, body } = await get(address, file, had > 0 ? { range: `bytes=${had}-` } : {});
  let done = status === 206 ? had : 0;
  const out = createWriteStream(part, { flags: done > 0 ? 'a' : 'w', mode: 0o600 });
  let broke: unknown;
  // It ends without an error, so that all that has come is written.
  async function* chunks(): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of body ?? []) {
        yield chunk;
        done += chunk.length;
        if (done > size) return;
        report(`downloading ${file}`, done, size);
      }
    } catch (error) {
      broke = error;
    }
  }
  await pipeline(chunks, out).catch((error) => {
    throw new Problem(`${part} cannot be written (${causeOf(error)})`, fixFor(error) ?? 'try again');
  });
  if (broke && done < size)
    throw new Problem(`the download of ${file} broke off (${causeOf(broke)})`, 'run the command again to resume it');
}

function sourceOf(
  name: string,
  revision: string,
  remotes: ReadonlyMap<string, Remote>,
  downloads: string,
  report: Report,
): Source {
  return {
    name,
    revision,
    sizes: new Map([...remotes].map(([file, { size }]) => [file, size])),
    sha256Of: async (file) => Object(remotes.get(file)).sha256,
    async copy(file, to) {
      const remote = remotes.get(file) as Remote;
      const part = join(downloads, `${'sha256' in remote ? remote.sha256 : remote.blob}.part`);
      // What an earlier run left may be what is wrong, so then there is a second try, from the start.
      for (let tries = statOf(part) ? 2 : 1; tries > 0; tries--) {
        await fetchRest(`${name}/resolve/${revision}/${file}`, file, part, remote.size, report);
        if (await isSound(part, remote)) return renameSync(part, to);
        rmSync(part, { force: true });
      }
      throw new Problem(`${file} came with the wrong digest`, 'try again; if it stays, do not trust this hub or proxy');
    },
  };
}

/** The default needs no word from the hub but its bytes. */
export function encoderSource(downloads: string, report: Report): Source {
  return sourceOf(ENCODER.name, ENCODER.revision, new Map(Object.entries(ENCODER.files)), downloads, report);
}

/** Pins `wanted`, which may be a branch or a tag, to the commit that it names now. */
export async function hubSource(name: string, wanted: string, downloads: string, report: Report): Promise<Source> {
  const hex = (digits: number): v.GenericSchema<string> => v.pipe(v.string(), v.regex(RegExp(`^[\\da-f]{${digits}}$`)));
  const what = `${name}@${wanted}`;
  const api = `api/models/${name}`;
  const { sha } = await getJson(`${api}/revision/${encodeURIComponent(wanted)}`, what, v.object({ sha: hex(40) }));
  const entry = v.object({
    type: v.string(),
    path: v.string(),
    size: v.number(),
    oid: hex(40),
    lfs: v.nullish(v.object({ oid: v.string() })),
  });
  const tree = await getJson(`${api}/tree/${sha}?recursive=true`, what, v.array(entry));
  const remotes = new Map<string, Remote>();
  for (const { type, path, size, oid, lfs } of tree) {
    // These become names on our disk.
    if (type !== 'file' || !/^(?:onnx\/)?\w[\w.-]*$/.test(path)) continue;
    if (lfs && !v.is(hex(64), lfs.oid))
      throw new Problem(`the hub hides the digest of ${path}`, "accept the model's terms and set HF_TOKEN");
    remotes.set(path, lfs ? { size, sha256: lfs.oid } : { size, blob: oid });
  }
  return sourceOf(name, sha, remotes, downloads, report);
}
