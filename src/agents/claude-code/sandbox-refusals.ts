import type { Refusal } from '../../state/runs.js';
import { asText, type JsonObject } from '../../text/json.js';
import { optionalName } from '../payload.js';

const OPENING = '<sandbox_violations>';
const MAX_CHARS = 20_000;

/** Claude Code appends them to a command's output, after anything that the command itself printed. */
export function refusals(payload: JsonObject): Refusal[] {
  const { stdout, stderr } = Object(payload.tool_response);
  const text = [stdout, stderr, payload.error].map(asText).findLast((part) => part.includes(OPENING)) ?? '';
  const report = text.slice(text.lastIndexOf(OPENING)).slice(0, MAX_CHARS);
  const callId = optionalName(payload, 'tool_use_id');
  return Array.from(report.matchAll(/network-outbound ([\w.:[\]-]{1,300})/g), ([, host = '']) => ({ host, callId }));
}
