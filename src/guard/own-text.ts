import { scan } from '../detect/scan.js';
import { possibleSpans } from '../detect/second-stage.js';
import { argumentsOf } from '../effects/arguments.js';
import { effectsOf } from '../effects/call.js';
import type { Command, Effect, ToolCall } from '../effects/effect.js';
import { kindOfTool } from '../effects/tools.js';
import { isInUse } from '../pretrained/consult.js';
import { Digests } from '../state/digests.js';
import type { Span } from '../text/span.js';
import type { Context, SessionContext } from './context.js';
import { holdsInstructions } from './pretrained-texts.js';

// What the agent wrote is no news to it, so reading that back flags nothing.

const MAX_WRITTEN_CHARS = 1024 * 1024;
const PASSAGE_TAIL = 300;
/** These print only their words, their input or the files that they name. Git, for one, prints what no effect shows. */
const PLAIN_PROGRAM = /^(?:cat|head|tail|nl|grep|rg|sed|wc|cut|sort|tee|cd|echo|printf|true)$/;

/**
 * A passage runs from a match to the end of its line. It is the same under a line number or a file name, and no
 * longer the same once the rest of that line changes.
 */
export function passageOf(text: string, { start, end }: Span): string {
  const tail = /^[^\n]*/.exec(text.slice(end - 1, end + PASSAGE_TAIL))?.[0].slice(1) ?? '';
  return (text.slice(start, end) + tail).replace(/\s+/g, ' ').trim();
}

function textWrittenBy({ config }: Context, { name, input }: ToolCall): string {
  const kind = kindOfTool(config.tools, name);
  if (kind === 'write') return argumentsOf(input, 'written').join('\n');
  if (kind === 'shell') return argumentsOf(input, 'command').join('\n');
  return kind === 'patch'
    ? (
        argumentsOf(input, 'patch')
          .join('\n')
          .match(/(?<=^\+).*/gm) ?? []
      ).join('\n')
    : '';
}

/** Whatever a flagged session writes may have come from the flagged content. */
export function noteOwnText(context: SessionContext, call: ToolCall, effects: readonly Effect[]): void {
  const { session, config } = context;
  const paths = effects.flatMap(({ kind, target }) => (kind.startsWith('write') && target ? target : []));
  if (paths.length === 0 || session.marks.isFlagged()) return;
  const text = textWrittenBy(context, call).slice(0, MAX_WRITTEN_CHARS);
  const matches = scan(text, { rules: config.patterns, thresholds: config.thresholds[2] }).spans;
  const willBeJudged = isInUse(config.patterns) && paths.some((path) => holdsInstructions(context, path));
  const spans = [...matches, ...(willBeJudged ? possibleSpans(text) : [])];
  if (spans.length === 0) return;
  const passages = spans.map((match) => `passage ${passageOf(text, match)}`);
  new Digests(session, 'own-text').add([...passages, ...paths.map((path) => `file ${path}`)]);
}

/** Tells the agent's own passages in a local call's output. The same words in somebody else's file are not its own. */
export function ownPassages({ session, world }: Context, call: ToolCall): (passage: string) => boolean {
  if (!session) return () => false;
  const has = new Digests(session, 'own-text').load();
  const commands: Command[] = [];
  const effects = effectsOf({ ...world, commands }, call);
  const showsOnlyOwn =
    effects.some(({ kind }) => kind === 'read') &&
    effects.every(({ target }) => target !== undefined && has(`file ${target}`)) &&
    commands.every(({ words: [program = ''] }) => PLAIN_PROGRAM.test(program));
  return (passage) => showsOnlyOwn && has(`passage ${passage}`);
}
