import { createGuard } from '../../src/library/guard.js';
import { useHomeOf } from './shop.js';

/** A tainted conversation in this process, on a sandbox's real files. */
export async function conversationIn(box, prompt = 'Fix the cart.') {
  useHomeOf(box);
  const guard = createGuard({ cwd: box.project });
  guard.prompt(prompt);
  await guard.inspect({ name: 'Read', input: { file_path: 'README.md' } }, '# shop');
  const check = (name, input = {}) => guard.check({ name, input });
  return {
    guard,
    check,
    passes: (name, input) => check(name, input).verdict === 'pass',
    /** Runs a call, approving it once if need be. */
    async run(name, input, output: unknown = 'ok') {
      const { claim } = check(name, input);
      if (claim) {
        guard.approve(claim, { rationale: 'expected by the test' });
        check(name, input);
      }
      await guard.inspect({ name, input }, output);
    },
  };
}
