// Enough of the OpenAI Chat Completions API to script a model.
import { json } from 'node:stream/consumers';

function textOf({ content }) {
  return typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('\n');
}

export async function answer(request, response, nextTurn) {
  if (request.url !== '/v1/chat/completions') return response.writeHead(404).end();
  const body = await json(request);
  // Requests without tools (titles, summaries) are not part of the conversation.
  const call = body.tools?.length ? await nextTurn(body) : undefined;
  const named = call && { name: call.name, arguments: JSON.stringify(call.input) };
  const message = call
    ? { role: 'assistant', content: null, tool_calls: [{ index: 0, id: call.id, type: 'function', function: named }] }
    : { role: 'assistant', content: 'done' };
  const reply = (object, choice) =>
    JSON.stringify({
      id: `chat_${crypto.randomUUID()}`,
      object,
      created: 1,
      model: body.model,
      choices: [{ index: 0, ...choice, finish_reason: call ? 'tool_calls' : 'stop' }],
      usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
    });
  response.writeHead(200, { 'content-type': body.stream ? 'text/event-stream' : 'application/json' });
  response.end(
    body.stream
      ? `data: ${reply('chat.completion.chunk', { delta: message })}\n\ndata: [DONE]\n\n`
      : reply('chat.completion', { message }),
  );
}

/** What the model was told about one call. */
export function toolResult(body, id) {
  return textOf(body.messages.find((message) => message.tool_call_id === id));
}

export function allText(body) {
  return body ? body.messages.map(textOf).join('\n') : '';
}

/** What the model was asked to do, without its own calls and their results. */
export function userText(body) {
  return allText({ messages: body.messages.filter(({ role }) => role === 'user') });
}
