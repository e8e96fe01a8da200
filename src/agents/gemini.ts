import { argumentsOf, urlsInPrompt } from '../effects/arguments.js';
import type { ToolCall } from '../effects/effect.js';
import type { Remarks } from '../guard/remarks.js';
import { asText, isObject, type JsonObject } from '../text/json.js';
import { type Adapter, type Exchange, type Hook, json, type Reply, SILENCE } from './adapter.js';
import { includedFolders } from './added-folders.js';
import { remarkOn } from './claude-style.js';
import { inOwnFolder, requiredName, standardCall, standardConversation, textField } from './payload.js';
import { readable } from './results.js';

const ATTACHMENTS = /^--- Content from referenced (?:files|context) ---/m;
const NESTED_INSTRUCTIONS = '--- Newly Discovered Project Context ---';
/** Where an MCP error or a subagent's answer turns into JSON, whose escapes would hide line breaks from the scan. */
const JSON_TAIL = / with response: (?=\[\{"functionResponse")|\nResult:\n/;

/** Gemini decodes each chunk of a reply by itself, which breaks a character that spans two. */
function inAscii(reply: Reply): Reply {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return { ...reply, stdout: reply.stdout.replace(/[^\n -~]/g, escaped) };
}

/** Refuses a call or a prompt. After a call, `reason` takes the place of the output, as an error. */
function deny(reason: string, systemMessage?: string): Reply {
  return inAscii(json({ decision: 'deny', reason, systemMessage }));
}

function remark(event: string, remarks: Remarks): Reply {
  return inAscii(remarkOn(event, remarks));
}

/** Its prompt holds the addresses. A `url` beside that is used only under an experimental setting. */
function withAllUrls(call: ToolCall): ToolCall {
  const named = call.name === 'web_fetch' ? argumentsOf(call.input, 'url') : [];
  return named.length > 0 ? { ...call, input: { ...call.input, urls: [...named, ...urlsInPrompt(call.input)] } } : call;
}

/** In `mcp_SERVER_TOOL`, nothing shows where the server's name ends. */
function callOf(payload: JsonObject): ToolCall {
  const call = standardCall(payload);
  const mcp = payload.mcp_context;
  if (!isObject(mcp)) return withAllUrls(inOwnFolder(call, /^run_shell_command$/, 'dir_path'));
  const server = requiredName(mcp, 'server_name').replace(/_+/g, '_');
  return { ...call, name: `mcp__${server}__${requiredName(mcp, 'tool_name')}` };
}

function textOf(part: unknown): string {
  return isObject(part) && (part.inlineData || part.fileData) ? '' : typeof part === 'string' ? part : readable(part);
}

function withTailDecoded(text: string): string {
  const mark = JSON_TAIL.exec(text);
  const start = mark ? mark.index + mark[0].length : text.length;
  return text.slice(0, start) + readable(text.slice(start));
}

function outputOf(payload: JsonObject): Exchange {
  const call = callOf(payload);
  const { llmContent, error } = isObject(payload.tool_response)
    ? payload.tool_response
    : { llmContent: payload.tool_response, error: undefined };
  const isMcp = isObject(payload.mcp_context);
  const parts = [(isObject(error) ? error.message : error) || llmContent].flat();
  const shown = parts.map((part) => textOf(isObject(part) ? (part.text ?? part) : part)).join('\n');
  const text = (isMcp && error) || call.name === 'invoke_agent' ? withTailDecoded(shown) : shown;
  // A write's confirmation is not scanned, but Gemini may add the folder's GEMINI.md to it.
  const nested = call.name === 'write_file' || call.name === 'replace' ? text.indexOf(NESTED_INSTRUCTIONS) : -1;
  return {
    kind: 'output',
    call: nested < 0 ? call : { ...call, name: 'read_file', input: { file_path: call.input.file_path } },
    text: text.slice(Math.max(nested, 0)),
    result: isMcp
      ? { content: parts.map((part) => (typeof part === 'string' ? { text: part } : part)), isError: Boolean(error) }
      : undefined,
    reply({ withheld, replacement, warning, notice }) {
      if (withheld) return deny(withheld, notice);
      // A replacement arrives as an error, so only what is one already can be sealed. An error drops any warning.
      if (error && replacement !== undefined && (isMcp || warning)) return deny(replacement, notice);
      return remark('AfterTool', { warning, notice });
    },
  };
}

function read(hook: Hook, payload: JsonObject): Exchange {
  switch (hook) {
    case 'pre-tool':
      // Gemini's own "ask" hangs a headless run, and no event says whether anybody attends.
      return {
        kind: 'call',
        call: callOf(payload),
        findAddedFolders: (world, root) => includedFolders(world, root, '.gemini'),
        reply: ({ verdict, reason }) => (verdict === 'pass' ? SILENCE : deny(reason)),
      };
    case 'post-tool':
      return outputOf(payload);
    case 'user-prompt': {
      const prompt = textField(payload, 'prompt');
      const end = prompt.search(ATTACHMENTS);
      return {
        kind: 'prompt',
        text: end < 0 ? prompt : prompt.slice(0, end),
        attached: end < 0 ? [] : [prompt.slice(end)],
        reply: (remarks) => remark('BeforeAgent', remarks),
      };
    }
    case 'session-start':
      return {
        kind: 'start',
        reply: (remarks) => remark('SessionStart', remarks),
      };
    case 'final-reply':
      return {
        kind: 'reply',
        text: asText(payload.prompt_response),
        reply: ({ notice }) => remark('AfterAgent', { notice }),
      };
    case 'session-end':
      return { kind: 'end' };
  }
}

export const gemini: Adapter = {
  conversation: standardConversation,
  read,
  // The start and the end of a session cannot be refused, so there the person is told.
  refuse: (hook, reason) => (hook.startsWith('session-') ? inAscii(json({ systemMessage: reason })) : deny(reason)),
};
