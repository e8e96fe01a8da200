// Enough of the Gemini API to script a model.
import { json } from 'node:stream/consumers';

const partsOf = (body) => body?.contents.flatMap(({ role, parts }) => (role === 'user' ? parts : [])) ?? [];
const textOf = (part) => part.text ?? Object.values(part.functionResponse?.response ?? {}).join('\n');

export async function answer(request, response, nextTurn) {
  if (!request.url.includes(':streamGenerateContent')) return response.writeHead(404).end();
  const body = await json(request);
  // Requests without tools (titles, summaries) are not part of the conversation.
  const call = body.tools?.some((tool) => tool.functionDeclarations?.length) ? await nextTurn(body) : undefined;
  const part = call ? { functionCall: { id: call.id, name: call.name, args: call.input } } : { text: 'done' };
  const reply = {
    candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
    usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
  };
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(`data: ${JSON.stringify(reply)}\n\n`);
}

export function toolResult(body, id) {
  return textOf(partsOf(body).find((part) => part.functionResponse?.id.endsWith(id)));
}

export function allText(body) {
  return [...(body?.systemInstruction?.parts ?? []), ...partsOf(body)].map(textOf).join('\n');
}

export function userText(body) {
  return partsOf(body)
    .map((part) => part.text ?? '')
    .join('\n');
}
