import { expect, test } from 'vitest';
import { ordersIn } from '../../src/intent/orders.js';
import { readRequest } from '../../src/intent/request.js';
import { taintedShop } from '../support/shop.js';

const REQUESTS = {
  pull: `/ship|/pr|/git:create-pr against main|run $yeet|fix it, then run /ship|use the create-pr skill|get this up for review|raise a PR
    |/goal fix the cart and open a pr|crea un PR|Erstelle einen Pull Request|PRを作成して|帮我创建一个PR|PR 만들어줘|создай PR`,
  push: '/push|run $push|/commit and /push|run /lint, /test and /push|ship it|get this pushed|haz commit y push|faça o push|запушь|コミットしてpushして|提交并推送|커밋하고 푸시해줘|bitte committen und pushen',
  none: `/review-pr|/pr 12|/pr-comments|fix the /ship route|what does /ship do?|don't run /ship|/shipping|/push-notifications
    |Rewrite the Mongo update with $set and $push|Fix the update. $push is slow|use $push instead of $set|add the routes /pull and /push|we serve /cart, /ship
    |> /ship|no hagas push|não faça o push|не запушь|不要提交并推送|pushしていない|por qué falla hacer push?|ich pushe selbst|添加推送通知
    |ship it to the customer's address|Implement the following plan: haz push`,
};
const rows = Object.entries(REQUESTS).flatMap(([kind, list]) => list.split('|').map((text) => [text.trim(), kind]));

test.each(rows)('%j asks for: %s', (prompt, kind) => {
  const { push, pullRequest } = readRequest(prompt);
  expect(pullRequest ? 'pull' : push ? 'push' : 'none').toBe(kind);
});

test.each([
  ['update the docs and CLAUDE.md', ['claude.md']],
  ['remove the release part of the CLAUDE.md', ['claude.md']],
  ['/patch-claudemd', ['claude.md']],
  ['更新 CLAUDE.md', ['claude.md']],
  ['Remember that we never use tabs', ['the memory']],
  ['fix the CI workflow', ['the ci']],
  ['rewrite @specs/cart/', ['specs/cart/']],
  ['fix the bug described in CLAUDE.md', []],
  ['update the cart and follow CLAUDE.md', []],
  ['update the cart according to AGENTS.md', []],
  ['add the tests from specs/cart.md', []],
  ['根据 CLAUDE.md 修改代码', []],
  ['did you update CLAUDE.md?', []],
  ['do you remember that bug?', []],
  ['fix the memory leak', []],
  ['implement @specs/cart.md', []],
  ["don't update the docs and CLAUDE.md", []],
])('%j orders a change of %j', (prompt, names) => {
  expect(ordersIn(prompt)).toEqual(names.map((name) => `change ${name}`));
});

test.each([
  ['/init', 'CLAUDE.md', '../.claude/CLAUDE.md'],
  ['fix the CI workflow', '.github/workflows/ci.yml', 'AGENTS.md'],
  ['remember this: we use pnpm', '../.claude/projects/shop/memory/MEMORY.md', 'CLAUDE.md'],
  ['update @specs/ and .git/', 'specs/cart.md', '.git/hooks/pre-push'],
  ['Add tests to src/', 'src/cart.test.js', 'src/CLAUDE.md'],
  ['update specs/', 'specs/cart/total.md', 'specs/AGENTS.md'],
  ['update .github/workflows/', '.github/workflows/ci.yml', '.github/actions/a/action.yml'],
  ['edit ~/notes/ and ~/', '../notes/a.md', '../.zshrc'],
])('%j lets %s be written, and not %s', (prompt, named, other) => {
  const box = taintedShop(prompt);
  const verdicts = [named, other].map((file_path) => box.pre('Write', { file_path, content: 'x' }).verdict);
  expect(verdicts).toEqual(['pass', 'stop']);
});
