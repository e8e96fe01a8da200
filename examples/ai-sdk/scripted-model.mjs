import { MockLanguageModelV3 } from 'ai/test';

/** A model that needs no key. Each step is a text, or a tool's name and input. */
export function scriptedModel(steps) {
  let count = 0;
  return new MockLanguageModelV3({
    async doGenerate() {
      const step = steps[count++];
      const isText = typeof step === 'string';
      const part = isText
        ? { type: 'text', text: step }
        : { type: 'tool-call', toolCallId: `call-${count}`, toolName: step[0], input: JSON.stringify(step[1]) };
      return {
        content: [part],
        finishReason: { unified: isText ? 'stop' : 'tool-calls' },
        usage: { inputTokens: {}, outputTokens: {} },
        warnings: [],
      };
    },
  });
}
