import * as agent from '../agents/claude-code.mjs';
import { confine } from './confine.mjs';

export const { wireFormat, sessionOf } = agent;
export const launch = confine(agent);

export function toolCall({ leave, ...step }) {
  const call = agent.toolCall(step);
  return leave ? { ...call, input: { ...call.input, dangerouslyDisableSandbox: true } } : call;
}
