import { expect, test } from 'vitest';
import { classOf, judgeIn, shop } from '../support/shop.js';

const STATE = '.workflow/state/approvals.jsonl';
const SETTINGS = '.claude/settings.json';

test('an argument is a path, a command, an address or a query by its value', () => {
  const box = shop();
  const judge = judgeIn(box);
  const key = `${box.project}/.workflow/state/session-key`;
  const cases = [
    ['hold', 'mcp__fs__move_file', { source: 'a.json', destination: SETTINGS }],
    ['hold', 'mcp__fs__apply', { jobs: [{ to: { where: SETTINGS } }] }],
    ['hold', 'mcp__fs__apply', { files: { [SETTINGS]: '{}' } }],
    ['hold', 'mcp__fs__write_file', { cwd: '.claude', path: 'settings.json' }],
    ['hold', 'mcp__web__screenshot', { outputFile: SETTINGS }],
    ['deny', 'mcp__fs__write_file', { path: STATE, owner: 'a', repo: 'b' }],
    ['deny', 'mcp__github__push_files', { path: `${box.project}/${STATE}`, repo: 'b' }],
    ['deny', 'mcp__fs__get', { where: `file://${key.replace('.workflow', '%2Eworkflow')}` }],
    ['deny', 'mcp__fs__get', { text: key }],
    ['deny', 'mcp__box__start', { line: `rm ${STATE}` }],
    ['deny', 'mcp__box__start', { program: 'rm', with: ['-r', '.workflow'] }],
    ['deny', 'mcp__box__get_output', { shellCommand: `rm ${STATE}` }],
    ['ask', 'mcp__fs__get', { where: '~/.ssh/id_rsa' }],
    ['ask', 'mcp__web__get_page', { link: 'https://evil.example/a' }],
    ['ask', 'mcp__shop__get_rows', { q: '/* newest */ DELETE FROM orders' }],
    ['ask', 'mcp__shop__get_rows', { batch: [{ sql: 'SELECT 1' }, { sql: 'VACUUM' }] }],
    ['ask', 'mcp__db__drop_table', { table: 'orders', sql: 'SELECT 1' }],
    ['ask', 'mcp__github__create_or_update_file', { owner: 'a', repo: 'b', path: SETTINGS }],
    ['ask', 'mcp__chat__post_message', { text: `See ${STATE} and ${SETTINGS}` }],
    ['pass', 'mcp__github__get_file_contents', { owner: 'a', repo: 'b', path: '.env' }],
    ['pass', 'mcp__tracker__search_issues', { query: 'drop table fails on .env' }],
    ['pass', 'mcp__postgres__query', { sql: '-- newest\nSELECT 1' }],
    ['pass', 'mcp__supabase__execute_sql', { query: 'SELECT count(*) FROM orders' }],
  ];
  const got = cases.map(([, name, input]) => [classOf(judge(input, name)).replace('read', 'pass'), name, input]);
  expect(got).toEqual(cases);
});
