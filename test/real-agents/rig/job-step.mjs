// For driver.mjs: a workflow's own script, which starts Claude Code from the PATH.
import { dirname } from 'node:path';
import * as claude from '../agents/claude-code.mjs';

export const { wireFormat, toolCall } = claude;

export function launch({ url, args, env }) {
  const agent = claude.launch({ url });
  return { program: 'bash', args, env: { ...env, ...agent.env, PATH: `${env.PATH}:${dirname(agent.program)}` } };
}

export const sessionOf = () => undefined;
