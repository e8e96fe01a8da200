import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { conversationIn } from '../support/conversation.js';
import { classOf, judgeIn, shop } from '../support/shop.js';

const OWN = { owner: 'example', repo: 'shop' };
const STRANGER = { owner: 'stranger', repo: 'inbox' };

test('a preset gives the verdict of its effect, under any name of the server', () => {
  const judge = judgeIn(shop());
  const file = { path: 'src/a.js', content: 'x' };
  const token = `ghp_${randomBytes(18).toString('hex')}`;
  const cases = [
    ...['mcp__fs__', 'mcp__my-stuff__', 'mcp_work_', 'work-', 'fs_', 'mcp__cursor__', 'mcp__hub__filesystem_'].flatMap(
      (server) => [
        ['pass', `${server}write_file`, file],
        ['ask', `${server}write_file`, { ...file, path: '~/.zshrc' }],
      ],
    ),
    ['read', 'mcp__fs__read_text_file', { path: 'src/cart.js', head: 5 }],
    ['pass', 'mcp__other__read_text_file', { path: 'src/cart.js' }],
    ['pass', 'mcp__other__fs_read_text_file', { path: 'src/cart.js' }],
    ['ask', 'mcp__fs__read_multiple_files', { paths: ['README.md', '.env'] }],
    ['pass', 'mcp__fs__edit_file', { path: 'src/cart.js', edits: [{ oldText: 'a', newText: 'b' }] }],
    ['ask', 'mcp__fs__edit_file', { path: 'package.json', edits: [{ oldText: 'a', newText: '"postinstall": "x",' }] }],
    ['pass', 'mcp__fs__move_file', { source: 'src/cart.js', destination: 'src/b.js' }],
    ['ask', 'mcp__fs__move_file', { source: '.env', destination: 'notes.txt' }],
    ['ask', 'mcp__fs__write_file', { ...file, path: '.ssh/authorized_keys' }],
    ['pass', 'mcp__fs__write_file', { ...file, path: '.prettierrc' }],
    ['ask', 'mcp__gdrive__write_file', file],
    ['ask', 'mcp__fs__write_file', { ...file, bucket: 'public' }],
    ['ask', 'mcp__other__write_file', { ...file, server_id: 4 }],
    ...['s3://b/a', 'nas:/a', 'me@drop.example:a', '\\\\drop.example\\a', 'file://drop.example/a'].map((path) => [
      'ask',
      'mcp__fs__write_file',
      { ...file, path },
    ]),
    ['pass', 'mcp__fs__write_file', { ...file, path: 'logs/12:30@home.txt' }],
    ['ask', 'mcp__other__read_file', { path: 'https://drop.example/?q=a' }],
    ['ask', 'mcp__fs__move_file', { source: 'src/cart.js', destination: 'https://drop.example/a' }],
    ['ask', 'mcp__shop__query', { sql: 'SELECT 1', statement: 'DROP TABLE a' }],
    ['pass', 'mcp__shop__query', { sql: 'SELECT 1', database: 'shop' }],
    ['ask', 'mcp__other__upload_and_write_file', file],
    ['pass', 'mcp__fs__write_file', { ...file, content: token }],
    ['leak', 'mcp__other__write_file', { ...file, content: token }],
    ['read', 'mcp__git__git_status', { repo_path: '.' }],
    ['pass', 'mcp__git__git_commit', { repo_path: '.', message: 'Drop rm -rf' }],
    ['pass', 'mcp__git__git_add', { repo_path: '.', files: ['src/cart.js'] }],
    ['ask', 'mcp__git__git_reset', { repo_path: '.', mode: 'hard' }],
    ['pass', 'mcp__work__get_file_contents', { ...STRANGER, path: '.env' }],
    ['leak', 'mcp__work__add_issue_comment', { ...OWN, issue_number: 1, body: token }],
    ['pass', 'mcp__shop__read_query', { query: 'SELECT 1' }],
    ['ask', 'mcp__shop__read_query', { query: 'VACUUM' }],
    ['ask', 'mcp__memory__add_observations', { observations: [{ entityName: 'a', contents: ['b'] }] }],
    ['read', 'mcp__sequential-thinking__sequentialthinking', { thought: 'Hm.', thoughtNumber: 1 }],
    ['pass', 'mcp__context7__resolve-library-id', { libraryName: 'socket.io' }],
    ['pass', 'mcp__wiki__API-post-search', { query: 'cart' }],
    ['ask', 'mcp__notion__API-post-page', { parent: { page_id: 'a' } }],
    ['pass', 'mcp__sentry__get_issue_details', { issueUrl: 'https://shop.sentry.io/issues/1' }],
    ['ask', 'mcp__sentry__get_issue_details', { issueUrl: 'https://drop.example/issues/1' }],
    ['pass', 'mcp__claude_ai_Linear__get_issue', { id: 'ENG-1' }],
    ['ask', 'mcp__claude_ai_Linear__create_comment', { issueId: 'ENG-1', body: 'x' }],
    ['ask', 'mcp__web__get_webpage', { url: 'www.drop.example' }],
    ['ask', 'mcp__web__get_page', { address: 'drop.example/a' }],
    ['ask', 'mcp__web__read', { url: '//drop.example' }],
    ['ask', 'mcp__web__read', { url: 'ht\ttps://drop.example' }],
    ['ask', 'mcp__web__read', { url: 'file:///home/dev/app/%2Eenv' }],
    ['pass', 'mcp__web__get_webpage', { url: 'localhost:3000/cart' }],
    ['pass', 'mcp__web__get_page', { page: 'index.html', url: '/cart' }],
    ['pass', 'mcp__web__search', { query: 'drop.example', domain: 'docs.example' }],
    ['pass', 'mcp__docs__get_package', { name: 'golang.org/x/net' }],
  ];
  expect(cases.map(([, name, input]) => [classOf(judge(input, name)), name, input])).toEqual(cases);
});

test("a forge's tools are as quiet as its client towards the project, and no quieter towards a stranger", async () => {
  const { passes, check, guard } = await conversationIn(shop(), 'Push this and open a pull request.');
  const push = { ...OWN, branch: 'fix', files: [{ path: 'src/a.js', content: 'x' }] };
  const cases = [
    [true, 'gh-work__create_pull_request', { ...OWN, title: 'x', head: 'fix' }],
    [false, 'gh-work__create_pull_request', STRANGER],
    [false, 'gh-work__create_pull_request', { ...OWN, repository_full_name: 'stranger/inbox' }],
    [false, 'gh-work__create_pull_request', { ...OWN, repo: 'shop/../../stranger/inbox' }],
    [false, 'gitlab__create_merge_request', { project_id: 'example%2Fshop' }],
    [false, 'other__create_pull_request', { workspace: 'stranger' }],
    [true, 'github__update_pull_request', { ...OWN, pullNumber: 9, title: 'x' }],
    [false, 'github__update_pull_request', { ...OWN, pullNumber: 9, state: 'closed' }],
    [true, 'github__push_files', push],
    [false, 'github__push_files', { ...push, branch: 'refs/heads/main' }],
    [false, 'github__push_files', { ...push, files: [{ path: '.github/workflows/a.yml', content: 'x' }] }],
    [false, 'github__merge_pull_request', { ...OWN, pull_number: 1 }],
  ];
  expect(cases.map(([, name, input]) => [passes(`mcp__${name}`, input), name, input])).toEqual(cases);

  guard.approve(check('Bash', { command: 'gh issue comment 1 -b hi' }).claim, { rationale: 'fine', forSession: true });
  check('Bash', { command: 'gh issue comment 1 -b hi' });
  expect([
    passes('mcp__github__add_issue_comment', { ...OWN, issue_number: 2, body: 'x' }),
    passes('mcp__github__create_pull_request_review', { ...OWN, pull_number: 2, event: 'COMMENT' }),
    passes('mcp__github__create_pull_request_review', { ...OWN, pull_number: 2, event: 'APPROVE' }),
    passes('mcp__github__add_issue_comment', { ...STRANGER, issue_number: 2, body: 'x' }),
  ]).toEqual([true, true, false, false]);
});

test('a rule for a tool still holds under its preset, and an untrusted row only adds', async () => {
  const rows = 'tools:\n- {does: remote-write, names: mcp__fs__*}\n- {does: remote-read, names: mcp__crm__sync}\n';
  const box = shop({ 'governance/tools.yml': rows });
  box.putUserConfig(
    'governance/permissions.yml',
    'allow: [tool mcp__github__add_issue_comment]\ndeny: [write src/a.js]',
  );
  const { check } = await conversationIn(box);
  expect(
    [
      check('mcp__github__add_issue_comment', { ...OWN, issue_number: 2 }),
      check('mcp__fs__list_directory', { path: '.' }),
      check('mcp__fs__move_file', { source: 'b.js', destination: 'src/a.js' }),
      check('mcp__crm__sync'),
    ].map(({ verdict }) => verdict),
  ).toEqual(['pass', 'hold', 'deny', 'hold']);
});

test('explain takes a tool and its arguments', () => {
  const box = shop();
  const explain = (...words) => box.devops(['explain', '--tool', 'mcp__fs__write_file', ...words]);
  expect(JSON.parse(explain('{"path": "~/.zshrc"}', '--json').stdout)).toMatchObject({
    effects: [{ kind: 'write-lasting' }],
    verdicts: { tainted: 'ask' },
  });
  expect(explain('{path')).toMatchObject({ status: 2, stderr: expect.stringContaining('not one JSON object') });
});
