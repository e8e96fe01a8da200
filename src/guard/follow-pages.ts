import type { ToolCall } from '../effects/effect.js';
import { matchFor } from '../effects/rows/match.js';
import { pagesAfter, pagesDuring } from '../effects/rows/pages.js';
import { useOf } from '../effects/rows/use.js';
import { isOneOf, PAGE_KINDS } from '../effects/tools.js';
import { replyOf, unwrapped } from '../intent/replies.js';
import { changePages } from '../state/pages.js';
import type { SessionContext } from './context.js';
import type { OutputEvent } from './events.js';

export function notePageCall({ world, session }: SessionContext, call: ToolCall): void {
  const match = matchFor(world, call);
  if (match && isOneOf(PAGE_KINDS, match.row.does))
    changePages(session, match.server, (pages) => pagesDuring(useOf(world, call, match), pages));
}

export function notePageReply({ world, session }: SessionContext, event: OutputEvent): void {
  const { call, text, result = text, mayNotHaveRun = false } = event;
  const match = matchFor(world, call);
  if (!match || !isOneOf(PAGE_KINDS, match.row.does)) return;
  const { texts, isError } = replyOf(result);
  const reply = unwrapped(texts.filter(Boolean).join('\n') || text);
  changePages(session, match.server, (pages) =>
    pagesAfter(useOf(world, call, match), pages, reply, isError || mayNotHaveRun),
  );
}
