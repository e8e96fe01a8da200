// A stdio MCP server with the tools, resources and prompts that the conformance suite asks for.
import { createInterface } from 'node:readline';

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const waiting = new Map();
const ask = (method, params) =>
  new Promise((resolve) => {
    const id = `s${waiting.size}`;
    waiting.set(id, resolve);
    send({ id, method, params });
  });
const text = (words) => ({ type: 'text', text: words });
const bytes = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0xff, 0xfe]).toString('base64');
const image = { type: 'image', data: bytes, mimeType: 'image/png' };
const resource = (uri) => ({ type: 'resource', resource: { uri, mimeType: 'text/plain', text: 'A resource.' } });
const options = (name) => [1, 2, 3].map((n) => ({ const: `value${n}`, title: `${name} ${n}` }));
const plain = ['option1', 'option2', 'option3'];

async function thrice(notification) {
  for (const step of [0, 50, 100]) send(notification(step));
  await new Promise((resolve) => setTimeout(resolve, 100));
  return [text('Done.')];
}

async function elicit(properties, message = 'Fill this in.') {
  return [
    text(JSON.stringify(await ask('elicitation/create', { message, requestedSchema: { type: 'object', properties } }))),
  ];
}

const tools = {
  test_simple_text: () => [text('Some text.')],
  test_image_content: () => [image],
  test_audio_content: () => [{ type: 'audio', data: bytes, mimeType: 'audio/wav' }],
  test_embedded_resource: () => [resource('test://embedded-resource')],
  test_multiple_content_types: () => [text('Three kinds:'), image, resource('test://mixed')],
  test_error_handling: () => [text('This tool fails.')],
  test_tool_with_logging: () =>
    thrice((step) => ({ method: 'notifications/message', params: { level: 'info', data: `At ${step}` } })),
  test_tool_with_progress: ({ _meta: { progressToken } }) =>
    thrice((progress) => ({ method: 'notifications/progress', params: { progressToken, progress, total: 100 } })),
  async test_sampling({ arguments: { prompt } }) {
    const answer = await ask('sampling/createMessage', {
      messages: [{ role: 'user', content: text(prompt) }],
      maxTokens: 100,
    });
    return [text(answer.content.text)];
  },
  test_elicitation: (call) =>
    elicit({ username: { type: 'string' }, email: { type: 'string' } }, call.arguments.message),
  test_elicitation_sep1034_defaults: () =>
    elicit({
      name: { type: 'string', default: 'John Doe' },
      age: { type: 'integer', default: 30 },
      score: { type: 'number', default: 95.5 },
      status: { type: 'string', enum: ['active', 'inactive', 'pending'], default: 'active' },
      verified: { type: 'boolean', default: true },
    }),
  test_elicitation_sep1330_enums: () =>
    elicit({
      untitledSingle: { type: 'string', enum: plain },
      titledSingle: { type: 'string', oneOf: options('Option') },
      legacyEnum: { type: 'string', enum: ['opt1', 'opt2', 'opt3'], enumNames: ['One', 'Two', 'Three'] },
      untitledMulti: { type: 'array', items: { type: 'string', enum: plain } },
      titledMulti: { type: 'array', items: { anyOf: options('Choice') } },
    }),
};
const prompts = {
  test_simple_prompt: () => [text('A prompt.')],
  test_prompt_with_arguments: (given) => [text(`Given ${given.arg1} and ${given.arg2}`)],
  test_prompt_with_embedded_resource: (given) => [resource(given.resourceUri), text('Sum it up.')],
  test_prompt_with_image: () => [image, text('Describe it.')],
};
const listed = (names, more) =>
  Object.keys(names).map((name) => ({ name, description: `The fixture ${name}.`, ...more }));

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {}, prompts: {}, resources: { subscribe: true }, logging: {}, completions: {} },
    serverInfo: { name: 'fixtures', version: '1.0.0' },
  }),
  'tools/list': () => ({ tools: listed(tools, { inputSchema: { type: 'object' } }) }),
  'tools/call': async (call) => ({
    content: await tools[call.name](call),
    isError: call.name === 'test_error_handling',
  }),
  'prompts/list': () => ({ prompts: listed(prompts) }),
  'prompts/get': (asked) => ({
    messages: prompts[asked.name](asked.arguments).map((content) => ({ role: 'user', content })),
  }),
  'resources/list': () => ({ resources: [{ uri: 'test://static-text', name: 'text', description: 'Some text.' }] }),
  'resources/read': ({ uri }) => ({
    contents: [
      uri.endsWith('binary')
        ? { uri, mimeType: 'image/png', blob: bytes }
        : { uri, mimeType: 'text/plain', text: `From ${uri}` },
    ],
  }),
  'completion/complete': () => ({ completion: { values: [] } }),
};

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params, result } = JSON.parse(line);
  if (!method) waiting.get(id)(result);
  else if (id !== undefined) send({ id, result: (await methods[method]?.(params)) ?? {} });
});
