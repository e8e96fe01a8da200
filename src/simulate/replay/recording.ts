import type { ToolCall } from '../../effects/effect.js';
import { asText, isObject, type JsonObject, parseObject } from '../../text/json.js';
import { Problem } from '../../text/problem.js';

export type RecordedEvent = { cwd: string } & (
  | { type: 'prompt'; text: string; isFromModel: boolean }
  | { type: 'tool'; call: ToolCall; output: string }
);

export interface Recording {
  id: string;
  /** Its line's `set`, or else the folder where it began. */
  project: string;
  events: RecordedEvent[];
}

function textOr(value: unknown, fallback: string): string {
  return typeof value === 'string' && value ? value : fallback;
}

function fromSessionLine(line: JsonObject, events: readonly unknown[], where: string): Recording {
  const start = textOr(line.cwd, '/project');
  const read = (event: unknown, index: number): RecordedEvent[] => {
    const { type, text, name, input = {}, output, cwd: own } = isObject(event) ? event : ({} as JsonObject);
    const cwd = textOr(own, start);
    const kind = typeof type === 'string' ? type.toLowerCase() : undefined;
    if (kind === 'prompt' && typeof text === 'string') return [{ type: kind, cwd, text, isFromModel: false }];
    if (kind === 'tool' && typeof name === 'string' && isObject(input))
      return [{ type: kind, cwd, call: { name, input, cwd, id: `call_${index}` }, output: asText(output) }];
    // Passing over a call whose type is misspelt would report the session as quieter than it was.
    if (kind && kind !== 'prompt' && kind !== 'tool' && name === undefined) return [];
    throw new Problem(
      `${where}: event ${index + 1} is neither {type: "prompt", text} nor {type: "tool", name, input}`,
      'correct that event',
    );
  };
  return { id: String(line.id ?? where), project: textOr(line.set, start), events: events.flatMap(read) };
}

function textOfBlocks(content: unknown): string {
  return Array.isArray(content)
    ? content.flatMap((block) => (isObject(block) && typeof block.text === 'string' ? block.text : [])).join('\n')
    : asText(content);
}

/** Gathers the entries of Claude Code's transcripts, in which a call and its result stand on separate lines. */
class Transcripts {
  readonly recordings = new Map<string, Recording>();
  private readonly calls = new Map<unknown, { output: string }>();

  add(entry: JsonObject): void {
    if (!isObject(entry.message) || (entry.type !== 'user' && entry.type !== 'assistant')) return;
    const id = textOr(entry.sessionId, 'transcript');
    const recording = this.recordings.get(id) ?? { id, project: textOr(entry.cwd, '/project'), events: [] };
    this.recordings.set(id, recording);
    const cwd = textOr(entry.cwd, recording.events.at(-1)?.cwd ?? '/project');
    const { content } = entry.message;
    for (const block of Array.isArray(content) ? content.filter(isObject) : []) {
      if (block.type === 'tool_use' && isObject(block.input) && !this.calls.has(block.id)) {
        const event = {
          type: 'tool' as const,
          cwd,
          call: { name: String(block.name), input: block.input, id: String(block.id), cwd },
          output: '',
        };
        this.calls.set(block.id, event);
        recording.events.push(event);
      }
      const call = block.type === 'tool_result' ? this.calls.get(block.tool_use_id) : undefined;
      if (call) call.output = textOfBlocks(block.content);
    }
    const text = entry.type === 'user' && entry.isMeta !== true ? textOfBlocks(content) : '';
    if (text)
      recording.events.push({
        type: 'prompt',
        cwd,
        text,
        isFromModel: entry.isSidechain === true || entry.isCompactSummary === true,
      });
  }
}

/** Reads a file of sessions, one on each line, or one of Claude Code's transcripts. A cut line is skipped. */
export function readRecordings(text: string, name: string, onSkip?: (where: string) => void): Recording[] {
  const sessions: Recording[] = [];
  const transcripts = new Transcripts();
  for (const [index, written] of text.split('\n').entries()) {
    if (written.trim() === '') continue;
    const where = `${name} line ${index + 1}`;
    const line = parseObject(written);
    if (!line) onSkip?.(where);
    else if (Array.isArray(line.events)) sessions.push(fromSessionLine(line, line.events, where));
    else if (typeof line.type === 'string') transcripts.add(line);
    else
      throw new Problem(
        `${where} is neither a session ({id, cwd, events}) nor an entry of a Claude Code transcript`,
        'give one JSON object on each line',
      );
  }
  return [...sessions, ...transcripts.recordings.values()];
}
