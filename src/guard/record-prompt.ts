import { locate } from '../effects/paths.js';
import { addressesNamedBy } from '../intent/addresses.js';
import { ordersIn } from '../intent/orders.js';
import { isModelWritten, readRequest, typedPart } from '../intent/request.js';
import { findModelPrompt } from '../state/model-prompts.js';
import { NO_REQUEST, Recall } from '../state/recall.js';
import { attempt, type SessionContext } from './context.js';
import type { Remarks } from './inspect-output.js';
import { joinRemarks, noteContent, noteFile } from './read-unhooked.js';
import { NO_PUSH } from './shortcuts.js';
import { provenance } from './source.js';
import { inheritLevel } from './start-session.js';

/** Each way to read a mention: agents allow quotes, a line range and punctuation after the name. */
function mentionedFiles({ world }: SessionContext, cwd: string, prompt: string): string[] {
  const mentions = Array.from(prompt.matchAll(/(?<![\w@])@(?:"([^"\n]{1,1024})"|((?:\\ |\S){1,1024}))/g));
  const readings = mentions.flatMap(([, quoted, plain]) => {
    const typed = quoted ?? plain?.replaceAll('\\ ', ' ') ?? '';
    return [typed, typed.replace(/[.,;:!?)\]'"`]{1,8}$/, '').replace(/#L?\d+(?:-L?\d+)?$/, '')];
  });
  return [...new Set([...new Set(readings)].filter(Boolean).map((typed) => locate(world, cwd, typed).real))];
}

function noteUsersWords({ session }: SessionContext, words: string): void {
  const recall = new Recall(session);
  const request = readRequest(words);
  if (!request.continues) recall.setRequest({ ...request, orders: ordersIn(words) });
  if (request.forbidsPush) recall.remember(NO_PUSH);
  else if (request.push) recall.forget(NO_PUSH);
  for (const address of addressesNamedBy(words)) recall.noteNamed(address);
}

/** What the user types is trusted, but not all that arrives as a prompt was typed. */
export function recordPrompt(context: SessionContext, cwd: string, prompt: string, isFromModel: boolean): Remarks {
  const remarks = mentionedFiles(context, cwd, prompt).map((path) => noteFile(context, cwd, path, 'mention'));
  const authored = attempt(context, () => findModelPrompt(context.store, prompt));
  const isNotification =
    prompt.trimStart().startsWith('<task-notification>') || prompt.includes('</task-notification>');
  if (!authored && !isFromModel && !isNotification && !isModelWritten(prompt)) {
    attempt(context, () => noteUsersWords(context, typedPart(prompt)));
    return joinRemarks(remarks);
  }
  // A plan or a subagent's task carries the level of the conversation that wrote it.
  if (authored && authored.session !== context.session.id)
    attempt(context, () => inheritLevel(context, [authored.session]));
  if (authored?.isScheduled) attempt(context, () => new Recall(context.session).setRequest(NO_REQUEST));
  const name = authored?.isScheduled
    ? 'scheduled-prompt'
    : isNotification
      ? 'task-notification'
      : 'model-written-prompt';
  return joinRemarks([
    ...remarks,
    noteContent(context, provenance(context, authored?.isScheduled ? 'scheduler' : 'subagent', name, name), prompt),
  ]);
}
