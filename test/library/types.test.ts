import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';

test("a strict TypeScript consumer needs no casts, and not Node's types", () => {
  const box = new Sandbox({
    'use.mts': `
      import { createGuard, fill, sanitize, seal } from ${JSON.stringify(resolve('dist/types/index.js'))};
      interface Input { command: string }
      declare const input: Input;
      declare const maybe: string | undefined;
      const chunks: string[] = seal([{ text: 'a', origin: maybe }], { source: 'rag', key: maybe });
      fill(sanitize(chunks.join(), { sender: maybe }).text, input);
      const guard = createGuard({ session: maybe });
      const decision = guard.check({ name: 'bash', input, id: maybe });
      if (decision.verdict === 'hold') guard.approve(decision.claim, { rationale: 'asked' });
      // @ts-expect-error
      guard.approve(decision.claim, { rationale: 'asked' });
    `,
  });
  const options = ['--noEmit', '--strict', '--exactOptionalPropertyTypes', '--module', 'nodenext', 'use.mts'];
  const checked = spawnSync(resolve('node_modules/.bin/tsc'), options, { cwd: box.project, encoding: 'utf8' });
  expect(checked).toMatchObject({ status: 0, stdout: '' });
});
