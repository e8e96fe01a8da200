import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { World } from '../../effects/world.js';
import { codeOf } from '../../platform/read.js';
import type { Refusal } from '../../state/runs.js';
import { asText, isObject, type JsonObject, parseObject } from '../../text/json.js';
import { textsAmong } from '../added-folders.js';

// Codex leaves some things out of its events, but has written them to the transcript by then.

const PART_BYTES = 1024 * 1024;
const STRING = String.raw`("(?:[^"\\\n]|\\.)*"|'[^'\\\n]*')`;

/** Lines from one end of a transcript, the outermost first. `--ephemeral` keeps none. Undefined if it cannot be read. */
function linesAt(end: 'start' | 'end', { transcript_path }: JsonObject): string[] | undefined {
  if (typeof transcript_path !== 'string') return [];
  try {
    if (!statSync(transcript_path).isFile()) return undefined;
    const descriptor = openSync(transcript_path, 'r');
    try {
      const part = Buffer.allocUnsafe(PART_BYTES);
      const from = end === 'start' ? 0 : Math.max(0, fstatSync(descriptor).size - PART_BYTES);
      const lines = part.toString('utf8', 0, readSync(descriptor, part, 0, PART_BYTES, from)).split('\n');
      return end === 'start' ? lines : lines.reverse();
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    return codeOf(error) === 'ENOENT' ? [] : undefined;
  }
}

/** The newest entry that has all of `marks` in it. Quotes in content are escaped, so content cannot forge a mark. */
function newest(event: JsonObject, ...marks: string[]): JsonObject {
  const line = linesAt('end', event)?.find((text) => marks.every((mark) => text.includes(mark)));
  const payload = parseObject(line)?.payload;
  return isObject(payload) ? payload : {};
}

export function parentsOfFork(event: JsonObject): string[] {
  return /"forked_from_id":"([\w-]{1,100})"/.exec(linesAt('start', event)?.[0] ?? '')?.slice(1) ?? [];
}

/** The turn's context does not say who added a folder, so none counts where a project's own settings could have. */
export function writableRoots(event: JsonObject, { files }: World, root: string): string[] {
  const folders = [root];
  for (let at = files.realPath(String(event.cwd)); at.startsWith(`${root}/`); at = dirname(at)) folders.push(at);
  if (folders.some((folder) => /sandbox|permissions|\\u/i.test(files.read(`${folder}/.codex/config.toml`) ?? '')))
    return [];
  return textsAmong(Object(newest(event, '"type":"turn_context"').sandbox_policy).writable_roots);
}

export function planOfTurn(event: JsonObject): string | undefined {
  const { item } = newest(event, '"type":"Plan"', `"turn_id":${JSON.stringify(event.turn_id)}`);
  return isObject(item) && typeof item.text === 'string' ? item.text : undefined;
}

/** The model's provider runs a search, so it fires no hook. A transcript that cannot be read may hold one. */
export function unhookedSearch(event: JsonObject): string | undefined {
  const isSearch = (line: string): boolean =>
    line.includes('"type":"web_search_call"') && Object(parseObject(line)?.payload).type === 'web_search_call';
  const lines = linesAt('end', event);
  if (!lines) return 'unreadable-transcript';
  return lines.some(isSearch) ? 'web_search' : undefined;
}

/** A command that was refused a host is ended and fires no hook, so the turn's next hook looks for it. */
export function refusals(event: JsonObject): Refusal[] {
  const marks = ['"type":"CommandExecution"', '"exit_code":-1', `"turn_id":${JSON.stringify(event.turn_id)}`];
  return (linesAt('end', event) ?? [])
    .filter((line) => marks.every((mark) => line.includes(mark)))
    .reverse()
    .flatMap((line) => {
      const { id, aggregated_output } = Object(Object(parseObject(line)?.payload).item);
      const last = asText(aggregated_output).split('\n').at(-1) ?? '';
      const host = /^Network access to "([\w.:[\]-]{1,300})" was blocked/.exec(last)?.[1];
      return host ? { host, callId: asText(id) } : [];
    });
}

function literal(fields: string, name: string): unknown {
  const quoted = new RegExp(String.raw`(?:^|,)\s*["']?${name}["']?\s*:\s*${STRING}\s*(?:,|$)`).exec(fields)?.[1];
  return quoted?.startsWith("'") ? quoted.slice(1, -1) : parseObject(`{"value":${quoted}}`)?.value;
}

/** In code mode it is known only where the script spells out both the command and its folder. */
function workdirsInScript(script: string, command: unknown): unknown[] {
  const calls = script.split('exec_command(').slice(1);
  const flatObject = new RegExp(String.raw`^\s*\{((?:${STRING}|[^"'{}])*)\}`);
  const fields = calls.map((call) => flatObject.exec(call)?.[1] ?? '');
  return fields.filter((each) => literal(each, 'cmd') === command).map((each) => literal(each, 'workdir'));
}

/** The folder that a shell call named. A script may run the same command in several, and no event says which this is. */
export function workdirsOf(event: JsonObject, id: string, command: unknown): string[] {
  const named = id.startsWith('exec-')
    ? workdirsInScript(String(newest(event, '"type":"custom_tool_call"', '"name":"exec"').input), command)
    : [
        parseObject(String(newest(event, '"type":"function_call"', `"call_id":${JSON.stringify(id)}`).arguments))
          ?.workdir,
      ];
  return [...new Set(named.map((folder) => (typeof folder === 'string' && folder) || '.'))];
}
