import { type Halt, haltOf, takeMessages } from '../state/orders.js';
import { pinned } from '../state/store.js';
import { visible } from '../text/display.js';
import { attempt, type SessionContext } from './context.js';

export const STOP_RULE = 'owner-stop';

const HALTS: Record<Halt, { rule: string; summary: string; advice: string }> = {
  stop: {
    rule: STOP_RULE,
    summary: 'the owner has stopped this session',
    advice: 'Make no more calls. Say what is done and what is left, and end your turn.',
  },
  pause: {
    rule: 'owner-pause',
    summary: 'the owner has paused this session',
    advice: 'Say where you are and wait. Repeat this call once the session is resumed.',
  },
};

const MESSAGE = {
  rule: 'owner-message',
  summary: 'the owner has a message for you first',
  advice: 'The call did not run. Repeat it, unless the message changes your plan.',
};

/**
 * Why an owner's command keeps this call from running. A message travels as a refusal, because that is the one text
 * which every agent shows its model as ours, and it arrives before the call that it may be meant to prevent.
 */
export function steering(context: SessionContext): { rule: string; summary: string; reason: string } | undefined {
  const operators = pinned(context.store);
  if (!operators) return undefined;
  const halt = attempt(context, () => haltOf(operators, context.session.id));
  const messages = attempt(context, () => takeMessages(operators, context.session)) ?? [];
  if (!halt && messages.length === 0) return undefined;
  const { rule, summary, advice } = halt ? HALTS[halt] : MESSAGE;
  const lines = [
    `devops refused this call: ${summary}. [rule: ${rule}]`,
    ...messages.map((text) => `Signed by the owner:\n${visible(text).replace(/^/gm, '  | ')}`),
    advice,
    ...(halt ? ['No approval lifts this. The owner can type: devops control resume'] : []),
  ];
  return { rule, summary, reason: lines.join('\n') };
}
