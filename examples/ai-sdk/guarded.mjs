/**
 * Puts a guard around tools of the AI SDK (`ai` on npm). Copy this file into your program.
 *
 * @template {import('ai').ToolSet} Tools
 * @param {import('devops-guard').Guard} guard
 * @param {Tools} tools Each needs an `execute` that returns its whole result, and no `toModelOutput`.
 * @param {(decision: import('devops-guard').CallDecision, call: import('devops-guard').Call) => void} onHold
 * @returns {Tools}
 */
export function guarded(guard, tools, onHold) {
  const wrap = (name, tool) => {
    if (!tool.execute) throw new TypeError(`${name} runs elsewhere, so it cannot be guarded here`);
    return {
      ...tool,
      async execute(input, options) {
        const call = { name, input, id: options.toolCallId };
        const decision = guard.check(call);
        if (decision.verdict === 'hold') onHold(decision, call);
        if (decision.verdict !== 'pass') return decision.reason;
        let result;
        try {
          result = await tool.execute(input, options);
        } catch (error) {
          // The SDK shows errors to the model, and they can hold other people's words too.
          throw new Error((await guard.inspect(call, error)).output);
        }
        return (await guard.inspect(call, result)).output;
      },
    };
  };
  return Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, wrap(name, tool)]));
}
