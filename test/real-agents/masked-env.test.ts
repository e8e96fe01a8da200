import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { workspace } from './rig/workspace.js';

test.each(['copilot', 'opencode'])('in %s, a read of .env gets a masked copy', (agent) => {
  const secret = randomBytes(12).toString('hex');
  const space = workspace(agent, { 'app.txt': 'hello\n', '.env': `PORT=3000\nDB=${secret}\n` });
  const { results } = space.run([{ read: 'app.txt' }, { read: '.env' }]);
  expect(results[1]).toMatch(/PORT=3000[\s\S]*DB=\[masked by devops\]/);
  expect(results.join()).not.toContain(secret);
});
