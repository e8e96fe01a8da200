// Enough of the OpenAI Responses API to script a model.
import { json } from 'node:stream/consumers';

const SEARCH = { type: 'web_search_call', status: 'completed', action: { type: 'search', query: 'example' } };

function textOf(content) {
  if (typeof content === 'string') return content;
  return (content ?? []).map((part) => part.text ?? part.encrypted_content ?? '').join('\n');
}

function itemOf(call) {
  if (!call) return { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'done' }] };
  const { id, input, namespace, name } = call;
  const names = { namespace, name };
  return typeof input === 'string'
    ? { type: 'custom_tool_call', call_id: id, ...names, input }
    : { type: 'function_call', call_id: id, ...names, arguments: JSON.stringify(input) };
}

export async function answer(request, response, nextTurn) {
  if (request.method !== 'POST' || request.url !== '/v1/responses') return response.writeHead(404).end();
  const body = await json(request);
  // Requests for a fixed format (titles) are not part of the conversation.
  const call = body.text?.format ? undefined : await nextTurn(body);
  const id = `resp_${crypto.randomUUID()}`;
  const events = [
    { type: 'response.created', response: { id } },
    ...[...(call?.afterSearch ? [SEARCH] : []), itemOf(call)].map((item) => ({
      type: 'response.output_item.done',
      item,
    })),
    { type: 'response.completed', response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
  ];
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
}

export function toolResult(body, id) {
  return textOf(body.input.find((item) => item.call_id === id && 'output' in item).output);
}

export function allText(body) {
  return (body?.input ?? []).map((item) => textOf(item.content ?? item.output)).join('\n');
}

export function userText(body) {
  return allText({ input: body.input.filter((item) => item.content && item.role !== 'assistant') });
}
