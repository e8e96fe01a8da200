import { locate } from '../effects/paths.js';
import { dataLikePartsOf } from '../intent/address-data.js';
import { addressesNamedBy } from '../intent/addresses.js';
import { ordersIn } from '../intent/orders.js';
import { withoutPasted } from '../intent/pasted.js';
import { pushTargetsIn } from '../intent/push-targets.js';
import { isModelWritten, NO_WISHES, readRequest, typedPart } from '../intent/request.js';
import { titleFrom } from '../intent/title.js';
import { findModelPrompt } from '../state/model-prompts.js';
import { Recall } from '../state/recall.js';
import { keepTitle } from '../state/titles.js';
import { tried, tryEach } from '../text/outcome.js';
import type { SessionContext } from './context.js';
import type { PromptEvent } from './events.js';
import { noteTargetsSaid } from './follow-targets.js';
import { noteContent, noteFile, noteWebTool } from './read-unhooked.js';
import { aboutFault, joinRemarks, type Remarks } from './remarks.js';
import { provenance } from './source.js';
import { inheritLevel } from './start-session.js';

/** Of one prompt. Any more are asked about. */
const MAX_NAMED = 500;

/** Each way to read a mention: agents allow quotes, a line range and punctuation after the name. */
function mentionedFiles({ world, cwd }: SessionContext, prompt: string): string[] {
  const mentions = Array.from(prompt.matchAll(/(?<![\w@])@(?:"([^"\n]{1,1024})"|((?:\\ |\S){1,1024}))/g));
  const readings = mentions.flatMap(([, quoted, plain]) => {
    const typed = quoted ?? plain?.replaceAll('\\ ', ' ') ?? '';
    return [typed, typed.replace(/[.,;:!?)\]'"`]{1,8}$/, '').replace(/#L?\d+(?:-L?\d+)?$/, '')];
  });
  return [...new Set([...new Set(readings)].filter(Boolean).map((typed) => locate(world, cwd, typed).real))];
}

function noteUsersWords(context: SessionContext, words: string): void {
  const recall = new Recall(context.session);
  recall.settleLostWords();
  const request = readRequest(words);
  const pushTargets = request.push ? pushTargetsIn(withoutPasted(words)) : [];
  if (!request.continues) recall.setWishes({ ...request, pushTargets, orders: ordersIn(words) });
  if (request.forbidsPush || request.push) recall.setPushForbidden(request.forbidsPush);
  for (const address of addressesNamedBy(words).slice(0, MAX_NAMED)) recall.noteNamed(address);
  recall.noteVerbatim(undefined, dataLikePartsOf(words));
  noteTargetsSaid(context, words);
}

/** What the user types is trusted, but not all that arrives as a prompt was typed. */
function noteWords({ text, isFromModel }: PromptEvent, context: SessionContext): Remarks {
  const { value: authored, fault: unread } = tried(() => findModelPrompt(context.store, text));
  const isNotification = text.trimStart().startsWith('<task-notification>') || text.includes('</task-notification>');
  const isTyped = !authored && !unread && !isFromModel && !isNotification && !isModelWritten(text);
  const lost = isTyped ? tried(() => noteUsersWords(context, typedPart(text))).fault : unread;
  if (lost) tried(() => new Recall(context.session).noteWordsLost());
  if (isTyped) {
    // Nothing is decided by a title, so losing one is no fault.
    tried(() => keepTitle(context.session, () => titleFrom(typedPart(text))));
    return aboutFault(lost);
  }
  const fault = tryEach(
    // A plan or a subagent's task carries the level of the conversation that wrote it.
    () => authored && authored.session !== context.session.id && inheritLevel(context, [authored.session]),
    () => authored?.isScheduled && new Recall(context.session).setWishes(NO_WISHES),
  );
  const name = authored?.isScheduled
    ? 'scheduled-prompt'
    : isNotification
      ? 'task-notification'
      : 'model-written-prompt';
  const from = provenance(context, authored?.isScheduled ? 'scheduler' : 'subagent', name, name);
  return joinRemarks([noteContent(context, from, text), aboutFault(unread ?? fault)]);
}

export function recordPrompt(event: PromptEvent, context: SessionContext): Remarks {
  const { text, attached = [], files = [], unhooked } = event;
  const from = provenance(context, 'user-upload', '@file', 'attachment');
  return joinRemarks([
    unhooked ? noteWebTool(context, unhooked) : {},
    ...attached.map((part) => noteContent(context, from, part)),
    ...[...files, ...mentionedFiles(context, text)].map((path) => noteFile(context, path, 'mention')),
    noteWords(event, context),
  ]);
}
