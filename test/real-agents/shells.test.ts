import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';
import { inTerminal } from '../support/terminal.js';

test.each([
  ['bash', '--norc', 'eval "$(devops completion bash)"'],
  ['zsh', '-f', 'autoload compinit; compinit -u; eval "$(devops completion zsh)"'],
  ['fish', '--no-config', 'devops completion fish | source'],
])('Tab completes in %s', async (shell, bare, setUp) => {
  const box = new Sandbox({ 'my notes.md': 'Hello.' });
  box.poison();
  const { claim } = box.write();
  const terminal = inTerminal(box, [shell, bare, '-i'], { TERM: 'vt100' });
  terminal.type(`${setUp}; printf 'is %s' ready\r`);
  await terminal.until('is ready');
  terminal.type('devops sca\tmy\t\r');
  await terminal.until('my notes.md: low');
  terminal.type('devops appro\t--rat\tfine c-\t\r');
  await terminal.until('Approved once');
  expect(box.status().approvals).toMatchObject([{ claim_id: claim }]);
});
