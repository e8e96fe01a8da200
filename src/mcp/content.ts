import type { Finding } from '../detect/finding.js';
import type { Effect, ToolCall } from '../effects/effect.js';
import { escapeTags } from '../envelope/tags.js';
import type { SessionContext } from '../guard/context.js';
import { isUnscanned, MAX_SCAN_CHARS } from '../guard/examine.js';
import { handle } from '../guard/handle.js';
import { cleaned, type Inspection, withoutOwnKeys } from '../guard/inspect-output.js';
import { textsOfOutput, withJudgements } from '../guard/pretrained-texts.js';
import { opinionOnOutput } from '../guard/second-opinion.js';
import { stringsIn } from '../text/json.js';
import { tried } from '../text/outcome.js';
import { Problem } from '../text/problem.js';
import { type Edits, edited, type Node, nodeAt, sourceOf } from './json-tree.js';
import { MODEL_WAIT_MS } from './limits.js';
import { blockTexts, mirrorOf, type Piece, piecesIn } from './pieces.js';
import { proseIn, sealWithin } from './structured.js';
import type { Message } from './wire.js';

/** Below this, an envelope would hold little more than the notice that it was cut. */
const LEAST_ROOM = 1000;
/** A task's result lies one level further in. Every place counts, since a server can fill one as a decoy. */
const RESULTS = [['result'], ['result', 'result'], ['params', 'result']];

/** Whose text a message holds, and what becomes of it. */
export interface Reading {
  context: SessionContext;
  call: ToolCall;
  effects?: readonly Effect[];
  /** For data. Without it text is only sanitised: a prompt is there to be followed, and a log is for the person. */
  room?: number;
  /** `false` where the tool, and so its schema, is not known. */
  outputSchema?: unknown;
  /** The client asked for a page to show. The server's word alone makes nothing one. */
  mayBePage?: boolean;
}

export interface Guarded {
  edits: Edits;
  inspection?: Inspection;
  /** For the model, in place of a result that cannot be mended. */
  withheld?: string;
}

/** Each different text once, as one text to scan, so that a passage that is split between two is still found. */
export function joined(pieces: readonly Piece[]): string {
  return [...new Set(pieces.map(({ text }) => text))].join('\n');
}

/** What each text becomes, given the finding for all of them together. */
function sanitised(pieces: readonly Piece[], finding: Finding): Map<string, string> {
  const texts = new Map<string, string>();
  let start = 0;
  for (const text of finding.risk === 'low' ? [] : new Set(pieces.map((piece) => piece.text))) {
    const spans = finding.spans
      .map((span) => ({
        ...span,
        start: Math.max(span.start - start, 0),
        end: Math.min(span.end - start, text.length),
      }))
      .filter((span) => span.start < span.end);
    texts.set(text, cleaned('sanitise', text, { ...finding, spans }));
    start += text.length + 1;
  }
  return texts;
}

/** The short texts stay whole, and the long ones share what is left. */
function shares(lengths: readonly number[], room: number): number {
  let left = room;
  for (const [at, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - at));
    if (length + LEAST_ROOM > share) return Math.max(share, LEAST_ROOM);
    left -= length;
  }
  return room;
}

/** Scans all of a message's text, records it, and says how the message must change. */
export async function guardContent(message: Message, all: readonly Piece[], reading: Reading): Promise<Guarded> {
  const { context, call, effects, room, outputSchema } = reading;
  const edits: Edits = new Map();
  const results = RESULTS.map((path) => nodeAt(message.tree, ...path));
  const structures = results.flatMap((result) => nodeAt(result, 'structuredContent') ?? []);
  const failure = nodeAt(message.tree, 'error', 'message');
  const bodiesOf = (result: Node | undefined): Node[] => blockTexts(result, reading.mayBePage);
  const blocks = room === undefined ? [] : failure?.type === 'string' ? [failure] : results.flatMap(bodiesOf);
  const known = new Set(structures.flatMap((node) => stringsIn(JSON.parse(sourceOf(message, node)))));
  const mirrors = new Map(
    blocks.flatMap((node) => [mirrorOf(node.value, known) ?? []].flat().map((json) => [node, json] as const)),
  );
  const pieces = all.filter(({ node }) => !mirrors.has(node));

  const text = joined(pieces);
  const opinion = await opinionOnOutput(context, call, text);
  const output = { call, text, effects, isInParts: true };
  const judged = await withJudgements(context, textsOfOutput(context, output), MODEL_WAIT_MS);
  const reply = failure ? { isError: true, content: [] } : (message.body.result ?? message.body);
  const inspection = handle({ kind: 'output', ...output, result: reply, opinion }, judged);
  const { finding, sealPart = escapeTags } = inspection;
  if (isUnscanned(finding))
    throw new Problem(`the server sent over ${MAX_SCAN_CHARS} characters of text`, 'ask it for less');

  const texts = sanitised(pieces, finding);
  const isAllSealed = pieces.length === 1 && pieces[0]?.node === blocks[0];
  const showsKeys = !isAllSealed && (tried(() => withoutOwnKeys(context, text)).value ?? text) !== text;
  const clean = (given: string): string => {
    const mended = texts.get(given) ?? given;
    return showsKeys ? withoutOwnKeys(context, mended) : mended;
  };
  const editsOf = (list: readonly Piece[], into: Edits): Edits => {
    for (const { node, text: given, isEncoded } of finding.risk === 'low' && !showsKeys ? [] : list) {
      const safe = escapeTags(clean(given));
      if (safe !== given) into.set(node, JSON.stringify(isEncoded ? Buffer.from(safe).toString('base64') : safe));
    }
    return into;
  };
  editsOf(pieces, edits);
  const envelopesFor = (bodies: readonly Pick<Piece, 'node' | 'text'>[]): Edits => {
    const limit = shares(
      bodies.map((body) => body.text.length),
      room ?? 0,
    );
    return new Map(bodies.map((body) => [body.node, JSON.stringify(sealPart(body.text, { limit }))]));
  };

  for (const structured of structures) {
    const inside = room === undefined || outputSchema === false ? [] : piecesIn(structured, new Set());
    const prose = proseIn(inside, new Set(blocks.map(({ value }) => value)));
    const envelopes = envelopesFor(prose.map(({ node, text: given }) => ({ node, text: clean(given) })));
    if (!sealWithin(message, structured, outputSchema, edits, envelopes))
      return { edits, inspection, withheld: inspection.withheld ?? UNMENDABLE };
  }
  const bodies = blocks.map((node) => {
    const mirror = mirrors.get(node);
    const changes = mirror && editsOf(piecesIn(mirror.tree, new Set()), new Map());
    return { node, text: mirror && changes?.size ? edited(mirror, changes) : clean(node.value) };
  });
  for (const [node, envelope] of envelopesFor(bodies)) edits.set(node, envelope);
  return { edits, inspection };
}

const UNMENDABLE =
  "devops withheld this result: it may hold a prompt injection, and would not fit the tool's schema without that passage. The call itself has run. Tell the user.";
