import { resolve } from 'node:path';
import type { ToolCall } from '../../effects/effect.js';
import type { Remarks } from '../../guard/remarks.js';
import { asText, isObject, type JsonObject } from '../../text/json.js';
import { type Adapter, blocking, type Exchange, type Hook, json, type Reply, SILENCE } from '../adapter.js';
import { standardMcpName } from '../mcp-name.js';
import { inOwnFolder, objectField, optionalName, requiredName } from '../payload.js';
import { type Output, outputInHistory, outputOf } from './outputs.js';

// The events are those of hooks/opencode/plugin.js: a handler's two arguments, and whose they are.

const SNIPPET = /!`[^`]+`/g;
const FORK = / \(fork #\d+\)$/;

function objectsIn(list: unknown): JsonObject[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}

function directoryOf(payload: JsonObject): string {
  return resolve(requiredName(payload, 'directory'));
}

function callOf(payload: JsonObject, named: JsonObject, input: JsonObject): ToolCall {
  const servers = Array.isArray(payload.servers) ? payload.servers.map(asText) : [];
  const name = standardMcpName(requiredName(named, 'tool'), servers, '_');
  return inOwnFolder(
    { name, input, id: optionalName(named, 'callID'), cwd: directoryOf(payload) },
    /^bash$/,
    'workdir',
  );
}

function remark({ warning, notice }: Remarks): Reply {
  return json({ context: warning, notice });
}

function sealing(call: ToolCall, { text, room, replace }: Output, mayNotHaveRun: boolean, result?: unknown): Exchange {
  return {
    kind: 'output',
    call,
    text,
    result,
    room,
    mayNotHaveRun,
    reply: ({ replacement, notice }) =>
      json({ set: replacement === undefined ? undefined : replace(replacement), notice }),
  };
}

function output(payload: JsonObject): Exchange {
  if (isObject(payload.part)) {
    const state = objectField(payload.part, 'state');
    const call = callOf(payload, payload.part, isObject(state.input) ? state.input : {});
    return sealing(call, outputInHistory(state), true);
  }
  const input = objectField(payload, 'input');
  const call = callOf(payload, input, objectField(input, 'args'));
  const result = objectField(payload, 'output');
  return sealing(call, outputOf(call.name, result), false, Array.isArray(result.content) ? result : undefined);
}

/** `opencode run` puts quotes around an argument that has a space in it. */
function unquoted(typed: string): string {
  return /^"[^"]*"$/.test(typed.replaceAll('\\"', '')) ? typed.slice(1, -1).replaceAll('\\"', '"') : typed;
}

/**
 * A custom command arrives with the output of its shell snippets, or an MCP server's text, in the place of typed words.
 * For such a command, this is the part of it that the user did write.
 */
function ownWordsOf(command: unknown): string | undefined {
  if (!isObject(command)) return undefined;
  const { template, source } = command;
  const typed = unquoted(asText(command.arguments));
  if (typeof template !== 'string' || source === 'mcp') return typed;
  const written = template.includes('$ARGUMENTS')
    ? template.replaceAll('$ARGUMENTS', () => typed)
    : `${template}\n\n${typed}`;
  const own = written.replaceAll(SNIPPET, '');
  return own === written ? undefined : own;
}

function prompt(payload: JsonObject): Exchange {
  const parts = objectsIn(objectField(payload, 'output').parts).filter(({ type }) => type === 'text');
  const texts = (areAttached: boolean): string[] =>
    parts.filter(({ synthetic }) => Boolean(synthetic) === areAttached).map(({ text }) => asText(text));
  const ownWords = ownWordsOf(payload.command);
  return {
    kind: 'prompt',
    text: ownWords ?? unquoted(texts(false).join('\n')),
    attached: [...texts(true), ...(ownWords === undefined ? [] : texts(false))],
    isFromModel: optionalName(payload, 'parentID') !== undefined,
    reply: remark,
  };
}

/** All that ties a fork to its parent is the title that it was given. */
function parentsOfFork({ title, others }: JsonObject): string[] | undefined {
  if (!FORK.test(asText(title))) return undefined;
  const stem = (text: unknown): string => asText(text).replace(FORK, '');
  return objectsIn(others).flatMap((other) => (stem(other.title) === stem(title) ? [asText(other.id)] : []));
}

function read(hook: Hook, payload: JsonObject): Exchange {
  switch (hook) {
    case 'pre-tool':
      return {
        kind: 'call',
        call: callOf(payload, objectField(payload, 'input'), objectField(objectField(payload, 'output'), 'args')),
        // One copy of the plugin works at a time, and some providers number their calls from 1 in every turn.
        repeatsShareId: true,
        // A copy of the plugin from an older version would ignore the answer, and the real file would be read.
        redirects: payload.redirects === true ? { read: 'filePath' } : undefined,
        reply({ verdict, reason, redirect }) {
          if (redirect) return json({ set: { filePath: redirect.filePath } });
          return verdict === 'pass' ? SILENCE : blocking(reason);
        },
      };
    case 'post-tool':
      return output(payload);
    case 'user-prompt':
      return prompt(payload);
    case 'session-start':
      if ('path' in payload) return { kind: 'instructions', paths: [requiredName(payload, 'path')], reply: remark };
      return {
        kind: 'start',
        parents: parentsOfFork(payload),
        reply: remark,
      };
    case 'session-end':
      return { kind: optionalName(payload, 'parentID') ? 'other' : 'end' };
    case 'final-reply':
      return { kind: 'other' };
  }
}

export const opencode: Adapter = {
  conversation: (payload) => ({
    id: requiredName(payload, 'sessionID'),
    parent: optionalName(payload, 'parentID'),
    cwd: directoryOf(payload),
  }),
  read,
  refuse: (_hook, reason) => blocking(reason),
};
