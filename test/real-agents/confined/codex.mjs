import * as agent from '../agents/codex.mjs';
import { confine } from './confine.mjs';

export const { wireFormat, sessionOf } = agent;
export const launch = confine(agent);

export function toolCall({ leave, background, ...step }) {
  const escalation = leave ? { sandbox_permissions: 'require_escalated', justification: 'It is needed.' } : {};
  return agent.toolCall(step.shell ? { ...step, ...escalation, yield_time_ms: background ? 250 : 30_000 } : step);
}
