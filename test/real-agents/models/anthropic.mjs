// Enough of the Anthropic Messages API to script a model.
import { json } from 'node:stream/consumers';

function textOf(content) {
  if (typeof content === 'string') return content;
  return (content ?? []).map((block) => block.text ?? textOf(block.content)).join('\n');
}

function blockEvents(call) {
  const [block, delta] = call
    ? [
        { type: 'tool_use', id: call.id, name: call.name, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: 'done' },
      ];
  return [
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
  ];
}

export async function answer(request, response, nextTurn) {
  if (request.url.split('?')[0] !== '/v1/messages') return response.writeHead(404).end();
  const body = await json(request);
  // Requests without tools (titles, summaries) are not part of the conversation.
  const call = body.tools?.some((tool) => tool.input_schema) ? await nextTurn(body) : undefined;
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: `msg_${crypto.randomUUID()}`, type: 'message', role: 'assistant', content: [], usage };
  const events = [
    { type: 'message_start', message: { ...message, model: body.model } },
    ...blockEvents(call),
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
}

/** What the model was told about one call. */
export function toolResult(body, id) {
  return textOf(body.messages.flatMap(({ content }) => content).find((block) => block.tool_use_id === id).content);
}

export function allText(body) {
  return body ? [body.system, ...body.messages.map(({ content }) => content)].map(textOf).join('\n') : '';
}

/** What the model was asked to do, without its own calls and their results. */
export function userText(body) {
  const blocks = body.messages.flatMap(({ role, content }) => (role === 'user' ? content : []));
  return blocks.map((block) => (typeof block === 'string' ? block : (block.text ?? ''))).join('\n');
}
