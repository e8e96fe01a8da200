import type { Effect, ToolCall } from '../effects/effect.js';
import { targetsIn } from '../effects/rows/declared.js';
import { matchFor } from '../effects/rows/match.js';
import { addressesIn, clausesOf } from '../intent/addresses.js';
import { dataOf, replyOf, valuesOfField } from '../intent/replies.js';
import { isMadeOf, phrasesSaidIn, piecesIn, wordsIn } from '../intent/targets.js';
import { Digests } from '../state/digests.js';
import { noteWordsRead, ownRecord } from '../state/target-origins.js';
import type { SessionContext } from './context.js';
import type { OutputEvent } from './events.js';
import { provenanceOfCall } from './source.js';

// Where the targets of declared tools could come from. Without such tools, nothing is recorded.

const SEARCHED_CHARS = 256 * 1024;

const isDeclared = ({ world }: SessionContext): boolean => world.tools.some(({ targets }) => targets);

function discount({ session }: SessionContext, pieces: readonly string[]): void {
  const written = new Digests(session, 'written-values');
  const has = written.load();
  written.add(pieces.filter((piece) => !has(piece)));
}

export function noteTargetsSaid(context: SessionContext, prompt: string): void {
  if (!isDeclared(context)) return;
  new Digests(context.session, 'said').add(phrasesSaidIn(prompt));
  // An address that the user warns of is not made safe by turning up in their records.
  discount(context, piecesIn(addressesIn(clausesOf(prompt).refused.join('\n'))));
}

/** Any call that changes something may be writing to the records, through a shell as well as through their own tools. */
export function noteValuesWritten(context: SessionContext, call: ToolCall, effects: readonly Effect[]): void {
  if (isDeclared(context) && effects.some(({ kind }) => kind !== 'read' && kind !== 'search'))
    discount(context, piecesIn(call.input));
}

function noteOwnRecords({ world, session }: SessionContext, { call, text, result = text }: OutputEvent): void {
  const { ownFields, reply = 'json' } = matchFor(world, call)?.row ?? {};
  const written = new Digests(session, 'written-values');
  if (!ownFields || written.isFull()) return;
  const data = dataOf(replyOf(result), reply);
  // A reply may echo its query.
  const [wasWritten, asked] = [written.load(), new Set(piecesIn(call.input))];
  const records = new Digests(session, 'own-records');
  const isKnown = records.load();
  const found = Object.entries(ownFields).flatMap(([field, sort]) =>
    valuesOfField(data, field).flatMap((text) => {
      // A name such as "x, spy@y.example, z" must not pass for a list.
      const [value, ...more] = targetsIn(text);
      if (!value || more.length > 0 || isMadeOf(value, (piece) => wasWritten(piece) || asked.has(piece))) return [];
      return ownRecord(sort, value);
    }),
  );
  records.add(found.filter((entry) => !isKnown(entry)));
}

export function noteTargetsRead(context: SessionContext, event: OutputEvent, effects: readonly Effect[]): void {
  if (!isDeclared(context)) return;
  const { call, text, mayNotHaveRun } = event;
  noteValuesWritten(context, call, effects);
  const from = provenanceOfCall(context, call, effects);
  if (from) noteWordsRead(context.session, from, wordsIn(text.slice(0, SEARCHED_CHARS).replace(/\\[nrt]/g, ' ')));
  if (!mayNotHaveRun) noteOwnRecords(context, event);
}
